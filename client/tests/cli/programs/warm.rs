//! Warm interpreters: they are used, they leak nothing, and they are not trusted with a failure.

use super::{has_java, has_node, has_python, recent, run_with, source};
use crate::support::*;
use std::collections::BTreeMap;

const BOARDS: usize = 40;
const USUAL_TOOLS: (&str, &str) = ("UNUSED", "");

/// Passes a source that appends one line to `log` in each run. Returns how often the commonest came.
fn most_runs_in_one_interpreter(name: &str, text: &str, variable: (&str, &str)) -> usize {
    let sandbox = Sandbox::new();
    let command = format!("stress snakes {name} -n {BOARDS} -t 600 --trust");
    run_with(sandbox.write(name, text), variable, &command).code(0);
    let mut counts = BTreeMap::new();
    let log = sandbox.read("log");
    log.lines().for_each(|line| *counts.entry(line).or_default() += 1);
    counts.into_values().max().unwrap()
}

/// The hash of a string differs between interpreters, and not between forks.
#[cfg(unix)]
const PYTHON_THAT_LEAKS: &str = "
import builtins, collections, os
assert not hasattr(builtins, 'seen') and not hasattr(collections, 'seen') and 'SEEN' not in os.environ
builtins.seen = collections.seen = os.environ['SEEN'] = 'yes'
log = open('log', 'a')
log.write(f'{hash(\"interpreter\")}\\n')
";

#[cfg(unix)]
#[test]
fn python_runs_in_forks_of_one_interpreter() {
    if has_python() {
        let text = source("snakes.py") + PYTHON_THAT_LEAKS + "exit()";
        assert!(most_runs_in_one_interpreter("a.py", &text, USUAL_TOOLS) > BOARDS / 2);
    }
}

#[test]
#[ignore = "slow"]
fn java_runs_in_one_jvm_despite_static_fields_and_exit() {
    if has_java() {
        let logging = r#"try (Writer log = new FileWriter("log", true)) {
            log.write(ProcessHandle.current().pid() + "\n");
        }
        System.exit(0);"#;
        let text = source("snakes.java").replace("System.exit(0);", logging);
        assert!(most_runs_in_one_interpreter("a.java", &text, USUAL_TOOLS) > BOARDS / 2);
    }
}

#[test]
#[ignore = "slow"]
fn java_25_runs_an_instance_main_warm() {
    let Some(jdk) = recent("PUZZLE_TEST_NEW_JDK") else { return };
    let text = r#"int runs;
    void main() throws Exception {
        int[] to = new int[101], rolls = new int[101];
        for (int jumps = Arrays.stream(IO.readln().split(" ")).mapToInt(Integer::parseInt).sum(); jumps-- > 0; ) {
            var ends = IO.readln().split(" ");
            to[Integer.parseInt(ends[0])] = Integer.parseInt(ends[1]);
        }
        for (var queue = new ArrayDeque<>(List.of(1)); !queue.isEmpty(); queue.poll()) {
            for (int at = queue.peek(), next = at + 1; next <= Math.min(100, at + 6); next++) {
                int end = to[next] > 0 ? to[next] : next;
                if (end > 1 && rolls[end] == 0 && queue.add(end)) rolls[end] = rolls[at] + 1;
            }
        }
        IO.println(rolls[100] + runs++);
        try (var log = new FileWriter("log", true)) { log.write(ProcessHandle.current().pid() + "\n"); }
    }"#;
    assert!(most_runs_in_one_interpreter("a.java", text, ("JAVA_HOME", &jdk)) > BOARDS / 2);
}

#[test]
fn node_runs_in_contexts_of_one_process_however_it_reads() {
    let solve = "const solve = (text) => {
        const [, , ...ends] = text.trim().split(/\\s+/).map(Number), to = [], rolls = new Map([[1, 0]]);
        while (ends.length) to[ends.shift()] = ends.shift();
        for (const [at, n] of rolls) for (let next = at + 1; next <= at + 6 && next <= 100; next++)
            if (!rolls.has(to[next] ?? next)) rolls.set(to[next] ?? next, n + 1);
        if (globalThis.seen || [].seen) throw 'leaked';
        seen = Array.prototype.seen = true;
        require('fs').appendFileSync('log', `${process.pid}\\n`);
        console.log(rolls.get(100));
    };";
    if has_node() {
        for reads in [
            "solve(require('fs').readFileSync('dev/stdin').toString())",
            "let text = ''; require('readline').createInterface({ input: process.stdin })
                .on('line', (line) => text += line + ' ').on('close', () => { solve(text); process.exit(); console.log(0); })",
            "let text = ''; process.stdin.setEncoding('utf8').on('data', (part) => text += part); process.on('exit', () => solve(text))",
        ] {
            let runs = most_runs_in_one_interpreter("a.js", &format!("{solve}\n{reads}"), USUAL_TOOLS);
            assert!(runs > BOARDS / 2, "{reads}");
        }
    }
}

#[test]
#[ignore = "slow"]
fn a_failure_that_only_a_warm_interpreter_shows_is_not_reported() {
    if has_java() {
        let only_fresh =
            "if (뱀과사다리.class.getClassLoader() != ClassLoader.getSystemClassLoader()) {
            System.out.println(0);
        }";
        let sandbox = Sandbox::new();
        sandbox.write("a.java", source("snakes.java").replace("System.exit(0);", only_fresh));
        sandbox.run("stress snakes a.java -n 6 -t 600").code(0);
    }
}

#[test]
fn a_warm_run_that_crashes_after_the_right_answer_fails() {
    if has_python() {
        for ending in ["exit(3)", "1 / 0"] {
            let sandbox = Sandbox::new();
            sandbox.write("a.py", source("snakes.py") + ending);
            let ran = sandbox.run("stress snakes a.py -t 600 --shrink-time 0 --json").code(1);
            assert_eq!(ran.verdicts(), ["RE"]);
            assert_eq!(ran.json()[0]["boards"], 0);
        }
    }
}
