//! The median time of each call on an idle daemon, for a small board and a large one.

use crate::latency::{percentile, small_board, timed};
use crate::report::print;
use crate::support::*;
use puzzled_wire::v1;
use tokio_stream::iter;
use tonic_health::pb::{HealthCheckRequest, health_client::HealthClient};

/// The boards in a call that takes many.
const BOARDS: usize = 100;

async fn median<T>(name: &str, calls: usize, mut call: impl AsyncFnMut() -> T) {
    let mut times = Vec::new();
    for _ in 0..calls {
        times.push(timed(call()).await);
    }
    print(name, 1e3 * percentile(&mut times, 50), "µs");
}

pub async fn measure(is_quick: bool) {
    let daemon = Daemon::start(&[]).await;
    let channel = daemon.channel().await;
    let (client, mut health) = (&mut Client::new(channel.clone()), HealthClient::new(channel));
    let [many, few] = if is_quick { [3, 3] } else { [2000, 20] };
    let check = async || health.check(HealthCheckRequest::default()).await.unwrap();
    median("A health check, the floor", many, check).await;
    let info = async || client.get_info(v1::GetInfoRequest::default()).await.unwrap();
    median("`GetInfo`", many, info).await;

    for (size, board, calls) in [("4x4", small_board(), many), ("199x199 maze", winding(199), few)]
    {
        let name = |call: &str| format!("{call}, monkey {size}");
        let request = unary(board.clone()).with_options(moves());
        let solved = client.solve(request).await.unwrap().into_inner().result.unwrap();
        let (answer, route) = (&solved.answer, solved.moves().unwrap());
        median(&name("`Solve`"), calls, async || {
            assert_eq!(&solve(client, board.clone()).await.answer, answer);
        })
        .await;
        let packed = pack(&board);
        median(&name("`SolvePack`"), calls, async || {
            solve_pack(client, packed.clone()).await.unwrap()
        })
        .await;
        let claim = v1::VerifyRequest::new(board.clone()).with_moves(route);
        median(&name("`Verify` of a route"), calls, async || {
            let grade = client.verify(claim.clone()).await.unwrap().into_inner();
            assert_eq!(grade.verdict(), v1::Verdict::Optimal);
        })
        .await;
        let picture = v1::DrawRequest::new(board.clone()).with_shortest_route();
        median(&name("`Draw`"), calls, async || {
            assert_eq!(client.draw(picture.clone()).await.unwrap().into_inner().failure, None);
        })
        .await;
        let game = v1::PlayRequest::new(board.clone());
        median(&name("`Play`"), calls, async || {
            let position = client.play(game.clone()).await.unwrap().into_inner();
            assert_eq!(position.steps_left, solved.steps());
        })
        .await;
        let boards = vec![board.clone(); BOARDS];
        median(&name(&format!("`SolveBatch` of {BOARDS}")), calls, async || {
            assert_eq!(solve_batch(client, batch(boards.clone())).await.unwrap().len(), BOARDS);
        })
        .await;
        median(&name(&format!("`SolveStream` of {BOARDS}")), calls, async || {
            let results = solve_stream(client, iter([chunk(boards.clone())])).await;
            assert_eq!(results.unwrap().len(), BOARDS);
        })
        .await;
    }

    for (count, calls) in [(1, many), (BOARDS, few)] {
        median(&format!("`Generate` of {count}, monkey"), calls, async || {
            let reply = client.generate(v1::GenerateRequest::new("monkey", count as u64)).await;
            assert_eq!(gather(reply.unwrap(), |part| part.boards).await.unwrap().len(), count);
        })
        .await;
    }
}
