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

#[test]
fn the_files_of_competitive_companion_and_cph_are_read() {
    let url = "https://www.acmicpc.net/problem/15644";
    let (input, output) = ("4 5\n#####\n#R.O#\n#B###\n#####\n", "1\nR\n");
    let companion = json!({
        "name": "구슬 탈출 3", "group": "Baekjoon Online Judge", "url": url, "interactive": false,
        "memoryLimit": 512, "timeLimit": 2000, "tests": [{"input": input, "output": output}],
        "testType": "single", "input": {"type": "stdin"}, "output": {"type": "stdout"},
        "languages": {"java": {"mainClass": "Main", "taskClass": "Task"}},
    });
    let cph = json!({
        "name": "Local: main", "url": url, "interactive": false, "memoryLimit": 1024,
        "timeLimit": 3000, "group": "local", "srcPath": "main.py", "local": true,
        "tests": [{"id": 1_700_000_000_000_u64, "input": input, "output": output}],
    });
    let sandbox = Sandbox::new();
    sandbox.write("work/a.json", format!("{companion:#}")).write("work/main.py", "");
    // cph has named its files with and without the first dot.
    for name in [".main.py", "other.py"] {
        sandbox.write(
            &format!("work/.cph/{name}_0f13459c8b2e4d7a9c0b1e2f3a4b5c6d.prob"),
            cph.to_string(),
        );
    }
    let records = sandbox.run("check work --as-judge --json").code(0).json();
    assert!(records.len() == 3 && records.iter().all(|record| record["judge"] == "15644"));
    sandbox.run("test 15644 work -- puzzle solve 15644").code(0).says("3 AC");
}

#[test]
fn an_id_comes_back_as_it_was_written() {
    let ids = [json!(7), json!("7"), json!({"run": [1, 2]})];
    let records = json!(ids.clone().map(|id| json!({"id": id, "input": SNAKES, "answer": 4})));
    for command in ["solve", "check", "show"] {
        let ran = Sandbox::new().pipe(&format!("{command} snakes --json"), format!("{records:#}"));
        assert!(ran.code(0).json().iter().map(|record| &record["id"]).eq(&ids), "{command}");
    }
}

#[test]
fn many_records_are_numbered_and_answered_alike_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    let records =
        [json!({"input": SNAKES, "answer": 4}), json!({"input": "0 0\r\n", "answer": 17})];
    let all: Vec<_> = records.iter().cycle().take(12_000).collect();
    let lines: String = all.iter().map(|record| format!("{record}\n")).collect();
    for text in [lines, json!(all).to_string()] {
        let ran =
            sandbox.write("a.json", text).run("solve snakes a.json --json --write -j 3").code(0);
        assert!(ran.out.lines().last().unwrap().contains("\"index\":11999,"));
        assert!(sandbox.read("a.out") == "4\n17\n".repeat(6000));
        sandbox.run("check snakes a.json -j 3").code(0).says("12000 optimal");
    }
}
