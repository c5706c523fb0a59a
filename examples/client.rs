//! Solves a batch on a daemon: `cargo run --example client -- 127.0.0.1:50051`.

use puzzled_wire::v1::solve_result::Outcome;
use puzzled_wire::v1::solver_service_client::SolverServiceClient;
use puzzled_wire::v1::{Instance, Monkey, SolveBatchRequest, instance};

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let address = std::env::args().nth(1).unwrap_or("127.0.0.1:50051".into());
    let mut client = SolverServiceClient::connect(format!("http://{address}")).await?;

    let mut monkey = Monkey::default();
    (monkey.max_jumps, monkey.width, monkey.height) = (1, 3, 2);
    monkey.cells = vec![0, 1, 0, 0, 1, 0].into();
    let mut typed = Instance::default();
    typed.puzzle = Some(instance::Puzzle::Monkey(monkey));

    let mut request = SolveBatchRequest::default();
    request.instances = vec![typed, Instance::from_text("16174", "2\n0 1\n1 -1\n")];
    let options = request.options.get_or_insert_default();
    (options.moves, options.ordered) = (true, true);

    let mut responses = client.solve_batch(request).await?.into_inner();
    while let Some(response) = responses.message().await? {
        for result in response.results {
            let detail = match result.outcome {
                Some(Outcome::Solved(solved)) => solved.moves.unwrap_or_default().text,
                Some(Outcome::Failure(failure)) => failure.message,
                _ => "no route".into(),
            };
            println!("{}: {} ({detail})", result.index, result.answer);
        }
    }
    Ok(())
}
