use crate::support::*;
use puzzled_puzzles::Judge;
use serde_json::{Value, json};

#[test]
fn what_generate_writes_is_read_back_as_lines_and_as_an_array() {
    let sandbox = Sandbox::new();
    let generate =
        |judge| sandbox.run(&format!("generate {judge} -n 2 --seed 2 --json")).code(0).out;
    let lines: String = Judge::all().map(generate).collect();
    let records: Vec<Value> =
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let pretty_objects: String = records.iter().map(|record| format!("{record:#}\n")).collect();
    let utf16: Vec<u8> =
        format!("\u{FEFF}{lines}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let array = json!(records);
    for text in [
        lines.into(),
        format!("{array}").into(),
        format!("{array:#}").into(),
        pretty_objects.into(),
        utf16,
        format!("// All judges\n```json\n{array:#}\n```\n").into(),
    ] {
        sandbox.write("boards", text);
        let solved = sandbox.run("solve boards --json").code(0).json();
        assert_eq!(solved.len(), records.len());
        for (index, (ours, stored)) in solved.iter().zip(&records).enumerate() {
            assert_eq!(ours["index"], index);
            assert!(
                ["judge", "answer", "steps"].iter().all(|field| ours[field] == stored[field]),
                "{ours}"
            );
        }
        sandbox.run("check boards --as-judge").code(0).says("22 optimal");
    }
}

#[test]
fn the_tests_of_a_problem_are_graded_case_by_case() {
    let case = "1\n7 99\n1\n50 3\n";
    let tests = json!([
        {"input": format!("2\n{case}{case}"), "output": "2\n3\n"},
        {"input": format!("1\n{case}"), "output": ""},
    ]);
    let problem = json!({"tests": tests, "url": "https://www.hackerrank.com/challenges/x"});
    let sandbox = Sandbox::new();
    let ran = sandbox.write("a.prob", format!("{problem:#}")).run("check a.prob --json");
    let ran = ran.code(2).says("a.prob:7: error: no stored answer");
    assert_eq!(ran.verdicts(), ["optimal", "wrong", "none"]);
    assert_eq!(ran.json()[0]["judge"], "hackerrank-snakes");
}

#[test]
fn a_bad_record_costs_only_itself() {
    let good = json!({"input": SNAKES, "answer": 4.0});
    let sandbox = Sandbox::new();
    sandbox.write("a.json", format!("[\n{good},\n7,\n{{\"input\": \"5 x\"}},\n{{\"judge\": \"x\", \"input\": \"0 0\"}},\n{good}\n"));
    let ran =
        sandbox.run("check a.json --json").code(2).says("a.json:3: error").says("never closed");
    let ran = ran.says("a.json:5: error: in `judge`");
    assert_eq!(
        ran.verdicts(),
        ["optimal", "unreadable", "unreadable", "unreadable", "optimal", "unreadable"]
    );
}

#[test]
fn check_takes_for_boards_what_solve_does() {
    let sandbox = Sandbox::new();
    for text in
        ["{\"board\": [[-1,-1],[-1,3]]}\n", "{\n \"board\": [\n  [-1,-1],\n  [-1,3]\n ]\n}\n"]
    {
        sandbox.write("1.in", text).write("1.out", "1\n").run("check leetcode-909 1.in").code(0);
    }
    sandbox.write("a.cpp", format!("int main()\n{{\n}}\n/*\n{MONKEY}ans: 6\n*/\n"));
    sandbox.run("check monkey a.cpp").code(0).says("1 optimal");
}

#[test]
fn a_matrix_is_found_under_any_key() {
    let board = json!([[-1, -1], [-1, 3]]);
    let lines =
        [json!({"input": board}), json!({"cases": [{"input": board}]}), json!({"board": board})];
    let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
    assert_eq!(Sandbox::new().pipe("solve leetcode-909", text).code(0).out, "1\n1\n1\n");
}

#[test]
fn a_walk_reads_json_that_holds_boards() {
    let record = json!({"input": SNAKES, "answer": "4"}).to_string();
    let sandbox = Sandbox::new();
    sandbox
        .write("set/a/1.in", SNAKES)
        .write("set/a/1.out", "4")
        .write("set/a/list.jsonl", &record);
    sandbox.write("set/b/replies.jsonl", &record).write("set/package.json", "{\"name\": \"x\"}");
    sandbox.run("check set --summary").code(0).says("3 optimal").says("1 file skipped");
}

#[test]
fn a_daemon_gets_many_records_or_files_in_one_call() {
    let (sandbox, daemon) = (Sandbox::new(), Daemon::start(&[]));
    let good = json!({"input": SNAKES, "moves": "1 1 1 2"});
    sandbox.write("a.jsonl", format!("{good}\n{good}\n{{\"input\": \"x\"}}\n").repeat(300));
    for number in 0..200 {
        sandbox.write(&format!("set/{number}.in"), SNAKES);
    }
    for command in ["check snakes a.jsonl --json", "solve set --moves"] {
        let remote = sandbox.run(&format!("{command} -j 2 --server {}", daemon.address));
        assert!(remote == sandbox.run(command) && remote.out.lines().count() >= 400);
    }
    wait_until("the daemon logs a call", || daemon.log().contains("SolvePack"));
    assert!(daemon.log().matches("SolvePack").count() < 60, "{}", daemon.log());
}
