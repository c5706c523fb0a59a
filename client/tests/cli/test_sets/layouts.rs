use super::packing::*;
use crate::support::*;

#[test]
fn every_layout_pairs_in_a_folder_and_in_an_archive() {
    let pairs = [
        ("a/input/input00.txt", "a/output/output00.txt"),
        ("b/in/1.txt", "b/out/1.txt"),
        ("c/in1.txt", "c/ans1.txt"),
        ("c/in2.txt", "c/out2.txt"),
        ("d/01", "d/01.a"),
        ("d/sample", "d/sample.a"),
        ("e/in/1.in", "e/out/1.out"),
        ("f/1.in.txt", "f/1.out.txt"),
        ("g/1.txt", "g/1.ans.txt"),
        ("h/1.in", "h/1.ans.txt"),
        ("h/input1.txt", "h/result1.txt"),
        ("h/m.in.1", "h/m.out.1"),
        ("i/Case.IN", "i/case.Out"),
    ];
    let tree: Vec<_> =
        pairs.iter().flat_map(|&(input, answer)| [(input, SNAKES), (answer, "4\n")]).collect();
    let sandbox = Sandbox::new();
    unpack(&sandbox, "set", &files(&tree));
    sandbox.write("set.zip", zip(&files(&tree)));
    for path in ["set", "set.zip"] {
        let ran =
            sandbox.run(&format!("check snakes {path} --summary")).code(0).says("0 files skipped");
        let expected: String =
            pairs.iter().map(|(input, _)| format!("{path}/{input}:1: optimal\n")).collect();
        assert_eq!(with_slashes(&ran.out), expected);
    }
    sandbox.run("check snakes set/a/input set/b/in/1.txt").code(0).says("2 optimal");
}

#[test]
fn stored_answers_that_disagree_get_no_verdict() {
    let sandbox = Sandbox::new();
    sandbox.write("1.in", SNAKES).write("1.out", "7\n").write("1.ans", "4\n");
    let ran = sandbox.run("check 1.in").code(2).says("1.out says `7`, but 1.ans says `4`");
    assert_eq!(ran.out, "1.in:1: error\n");
    sandbox.write("1.ans", "7 \r\n").run("check 1.in").code(1).says("1 wrong");

    sandbox.write("1.ans", "7\r\n\x1A").run("check 1.in").code(1).says("1 wrong");

    sandbox.write("r.in", "3 5\n#####\n#ROB#\n#####\n").write("r.out", "1\nR\n");
    sandbox.write("r.ans", "1\n").run("check 15644 r.in").code(0);
    sandbox.write("r.ans", "1\nL\n").run("check 15644 r.in").code(2).says("disagree");

    sandbox.write("2.in", format!("{SNAKES}ans: 7\n")).write("2.out", "4\n");
    let ran = sandbox.run("check 2.in --json").code(2).says("the note says `7`, but 2.out says");
    assert_eq!(ran.verdicts(), ["none"]);

    let record = |output| serde_json::json!({"input": SNAKES, "answer": 4, "output": output});
    let ran = sandbox.pipe("check snakes --json", format!("{}\n{}\n", record("9"), record("4\n")));
    assert_eq!(ran.code(2).says("`output` says `9`").verdicts(), ["none", "optimal"]);

    let noted = |note| serde_json::json!({"input": format!("{SNAKES}ans: {note}\n"), "answer": 4});
    let ran = sandbox.pipe("check snakes --json", format!("{}\n{}\n", noted(7), noted(4)));
    assert_eq!(ran.code(2).says("the note says `7`").verdicts(), ["none", "optimal"]);
    let only_noted = serde_json::json!({"input": format!("{SNAKES}ans: 7\n")});
    let problem = serde_json::json!({"tests": [only_noted]});
    let ran = sandbox.pipe("check snakes --json", format!("{only_noted}\n{problem}\n"));
    assert_eq!(ran.code(1).verdicts(), ["wrong", "wrong"]);
}

#[test]
fn a_large_file_is_checked_alike_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    let half = format!("{SNAKES}{}", "0 0\n".repeat(3)).repeat(10_000);
    let answers = "4\n17\n17\n17\n".repeat(10_000);
    sandbox.write("a.in", format!("{half}\n1 0\n5 x\n\n{half}"));
    sandbox.write("a.out", format!("{answers}error\n5{}", &answers[1..]));
    let ran =
        sandbox.run("check snakes a.in -j 1").code(2).says("79999 optimal, 1 ungraded, 1 wrong");
    assert!(ran.out.contains("a.in:70005: wrong: the answer is 4, not 5\n"));
    assert!(sandbox.run("check snakes a.in -j 4") == ran);

    sandbox.write("b.in", format!("{SNAKES}ans: 4\n0 0\n=> 17\n").repeat(10_000));
    sandbox.run("check snakes b.in -j 4").code(0).says("20000 optimal");
}

#[test]
fn as_judge_wants_the_route_that_the_judge_wants() {
    let sandbox = Sandbox::new();
    sandbox.write("1.in", "4 5\n#####\n#R.O#\n#B###\n#####\n").write("1.out", "1\n");
    sandbox.run("check 15644 1.in").code(0);
    assert_eq!(
        sandbox.run("check 15644 1.in --as-judge").code(1).out,
        "1.in:1: unreadable: no route\n"
    );
    sandbox.write("1.out", "1\nR\n").run("check 15644 1.in --as-judge").code(0);
    sandbox.run("check 13460 1.in --as-judge").code(1);
}

#[test]
fn strict_warns_of_a_repeated_board() {
    let sandbox = Sandbox::new();
    sandbox.write("1.in", SNAKES).write("2.in", "1 1\n7 99\n50 3\n").write("3.in", SNAKES);
    let ran = sandbox.run("check snakes 1.in 2.in 3.in --strict").code(0).says("3 valid");
    assert_eq!(
        ran.says("3.in:1: warning: this board repeats 1.in:1").err.matches("warning").count(),
        1
    );
}

#[test]
fn a_byte_order_mark_changes_nothing_at_any_size() {
    let sandbox = Sandbox::new();
    let encodings: [fn(String) -> Vec<u8>; 3] = [
        String::into_bytes,
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for (boards, encode) in
        [1, 15_000].into_iter().flat_map(|boards| encodings.map(|own| (boards, own)))
    {
        let [input, answers] =
            [SNAKES, "4\r\n"].map(|text| encode(format!("\u{FEFF}{}", text.repeat(boards))));
        sandbox.write("a.in", &input).write("a.out", answers);
        sandbox.run("check a.in -j 2").code(0).says(&format!("{boards} optimal"));
        assert!(sandbox.pipe("solve auto", &input).code(0).out == "4\n".repeat(boards));
    }
    sandbox.run("check snakes a.in --strict").code(2).says("byte-order mark");
}

#[test]
fn a_text_is_a_document_by_its_name_or_by_the_flag() {
    let sandbox = Sandbox::new();
    let commented: String = SNAKES.lines().map(|line| format!("// {line}\n")).collect();
    sandbox.write("a.cpp", &commented).write("a.txt", &commented);
    for arguments in ["a.cpp", "a.txt --document"] {
        assert_eq!(sandbox.run(&format!("solve {arguments}")).code(0).out, "4\n");
    }
    assert_eq!(sandbox.pipe("solve snakes --document", &commented).code(0).out, "4\n");
    for arguments in ["a.txt", "snakes a.txt"] {
        sandbox.run(&format!("solve {arguments}")).code(2).says("--document");
    }
}
