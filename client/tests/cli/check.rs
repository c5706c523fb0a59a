use crate::support::*;
use serde_json::json;

#[test]
fn answer_files_and_notes_are_graded() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.in", SNAKES.repeat(3))
        .write("a.out", "4\r\n5\r\nfour")
        .write("b.txt", format!("{SNAKES}답: 4\n{SNAKES}=> 3\n"));
    sandbox.write("input1.txt", SNAKES).write("output1.txt", "4\n1 1 1 2\n");
    assert_eq!(
        sandbox.run("check snakes . --json").code(1).verdicts(),
        ["optimal", "wrong", "unreadable", "optimal", "wrong", "optimal"]
    );
    sandbox.write("a.out", "4\n4\n").run("check snakes a.in").code(2).says("for the 3 instances");
    sandbox.pipe("check snakes", SNAKES).code(2).says("no stored answer");
    sandbox.pipe("check snakes --strict", SNAKES).code(0);
    sandbox.pipe("check snakes --strict", "0 0\n").code(2).says("1 to 15");
}

#[test]
fn every_reply_gets_a_verdict_and_the_batch_goes_on() {
    let replies = [
        (json!({"moves": "1 1 1 2"}), "optimal"),
        (json!({"answer": 4, "moves": [1, 1, 1, 2]}), "optimal"),
        (json!({"moves": "1 1 1 1 1"}), "longer"),
        (json!({"moves": "1 1 1 6"}), "illegal"),
        (json!({"moves": "1"}), "stops_short"),
        (json!({"answer": "-1"}), "wrong"),
        (json!({"answer": null, "moves": null}), "unreadable"),
        (json!({"answer": ""}), "unreadable"),
        (json!({"answer": {"a": []}, "moves": "\u{1b}[2J"}), "unreadable"),
    ];
    let line = |mut reply: serde_json::Value| {
        reply["input"] = SNAKES.into();
        format!("{reply}\n")
    };
    let lines: String = replies.iter().map(|(reply, _)| line(reply.clone())).collect();
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.pipe("check snakes --json", &lines).code(1).verdicts(),
        replies.map(|(_, verdict)| verdict)
    );
    let garbled = sandbox.pipe("check snakes", format!("garbled\n{lines}"));
    assert_eq!(garbled.code(2).out.lines().count(), 10);
    let broken = format!("{{\"input\": {}\nnonsense\n{lines}", "[".repeat(100_000));
    let ran = sandbox.pipe("check snakes", broken).code(2).says("<stdin>:2: error");
    assert!(ran.out.lines().count() == 11 && !ran.out.contains('\x1b'), "{ran:?}");
}
