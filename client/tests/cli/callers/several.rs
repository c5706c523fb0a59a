//! Several daemons with no proxy.

use super::mock::{Mock, Reply};
use crate::support::*;
use puzzled_wire::client::{Client, ErrorKind};
use puzzled_wire::v1::{Instance, Options, PlayRequest, PlayStatus};
use std::io::Write;
use tonic::Status;

fn both(daemons: &[Daemon; 2]) -> String {
    format!("{},{}", daemons[0].address, daemons[1].address)
}

#[test]
fn a_job_is_spread_and_goes_on_when_a_daemon_is_killed() {
    let sandbox = Sandbox::new();
    let boards = sandbox.run("generate marbles -n 50 --seed 3").code(0).out;
    let expected = sandbox.pipe("solve 15653", &boards).code(0).out;
    let mut daemons = [(); 2].map(|()| Daemon::start(&["-j", "1"]));
    let mut child = sandbox.start(&format!("solve 15653 --server {}", both(&daemons)));
    let mut stdin = child.stdin.take().unwrap();
    let reader = std::thread::spawn(move || Ran::of(child));
    let mut copies = 0;
    let mut feed_until = |what: &str, is_done: &dyn Fn() -> bool| {
        wait_until(what, || {
            stdin.write_all(boards.as_bytes()).unwrap();
            copies += 1;
            is_done()
        });
    };
    let packs = |daemon: &Daemon| daemon.log().matches("SolvePack").count();
    feed_until("both have work", &|| daemons.iter().all(|daemon| packs(daemon) > 2));
    daemons[0].process.0.kill().unwrap();
    let before = packs(&daemons[1]);
    feed_until("the other goes on", &|| packs(&daemons[1]) > before + 5);
    let address = daemons[0].address.clone();
    daemons[0].process.0.wait().unwrap();
    daemons[0] = Daemon::at(&address, &[]);
    feed_until("the first is used again", &|| packs(&daemons[0]) > 0);
    drop(stdin);
    let ran = reader.join().unwrap();
    assert_eq!((ran.code, ran.err.as_str()), (0, ""));
    assert!(ran.out == expected.repeat(copies), "the output differs");
}

#[tokio::test]
async fn calls_fit_the_smallest_limits_and_a_refused_token_is_not_hidden() {
    let daemons = [Daemon::start(&["--max-instances", "7"]), Daemon::start(&[])];
    let client = Client::connect(both(&daemons)).await.unwrap();
    let board = Instance::snakes(13, []);
    let results = client.solve_all(vec![board.clone(); 100], Options::new()).await.unwrap();
    assert_eq!(results.iter().filter(|result| result.steps() == Some(2)).count(), 100);
    let play = client.play(PlayRequest::new(board).with_moves("6")).await.unwrap();
    assert_eq!((play.status(), play.steps_left), (PlayStatus::Playing, Some(1)));

    let guarded = Mock::start(|_| Reply::error(Status::unauthenticated("no")));
    let error = Client::connect(format!("{},{}", daemons[0].address, guarded.address)).await;
    assert_eq!(error.unwrap_err().kind(), ErrorKind::TokenRejected);
}

#[test]
fn a_job_needs_only_one_daemon_and_fails_with_none() {
    let mut daemons = [(); 2].map(|()| Daemon::start(&[]));
    let command = format!("solve snakes --retry-time 0.2 --server {}", both(&daemons));
    let mut kill = |which: usize| {
        daemons[which].process.0.kill().unwrap();
        daemons[which].process.0.wait().unwrap();
        Sandbox::new().pipe(&command, SNAKES)
    };
    assert_eq!(kill(0).code(0).out, "4\n");
    kill(1).code(4).says("is unavailable, after trying again for 0.2 s, like the others");
}
