//! `Generate` beside `puzzle generate`. Each reads its own filters and computes its own ids.

use crate::support::*;
use puzzled_puzzles::Judge;
use puzzled_wire::client::Client;
use puzzled_wire::v1::{GenerateRequest, Options};
use serde_json::json;

#[tokio::test]
async fn the_daemon_and_the_command_give_the_same_boards_ids_and_results() {
    let sandbox = Sandbox::new();
    let daemon = Daemon::start(&[]);
    let client = Client::connect(&daemon.address).await.unwrap();
    let mut even = GenerateRequest::new("marbles", 6).with_size(6, 7).with_steps(2..=5);
    even.even = true;
    let mut largest = GenerateRequest::new("jelly", 0);
    largest.largest_size = true;
    let filtered = [
        (
            "marbles -n 6 --size 6x7 --steps 2..5 --even --unsolvable 0.25",
            even.with_unsolvable(0.25),
        ),
        ("jelly --size max", largest),
        ("16173 --suite", GenerateRequest::suite("16173")),
    ];
    let plain =
        Judge::all().map(|judge| (format!("{judge} -n 2"), GenerateRequest::new(judge.name(), 2)));
    for (flags, request) in plain.chain(filtered.map(|(flags, request)| (flags.into(), request))) {
        let request = request.with_seed(7).with_options(Options::new().with_moves());
        let boards = client.generate(request).await.unwrap();
        let records = sandbox.run(&format!("generate {flags} --seed 7 --json")).code(0).json();
        assert_eq!(boards.len(), records.len(), "{flags}");
        for (board, record) in boards.into_iter().zip(records) {
            let result = board.result.unwrap();
            assert_eq!(
                json!([board.id, board.text, result.index, result.answer, result.moves()]),
                json!(["id", "input", "index", "answer", "moves"].map(|field| &record[field])),
                "{flags}"
            );
        }
    }
}
