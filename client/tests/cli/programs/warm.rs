//! Warm interpreters: they are used, they leak nothing, and they are not trusted with a failure.

use super::{has_java, has_python, source};
use crate::support::*;
use std::collections::BTreeMap;

const BOARDS: usize = 40;

/// Passes a source that appends one line to `log` in each run. Returns how often the commonest came.
fn most_runs_in_one_interpreter(judge: &str, name: &str, text: &str) -> usize {
    let sandbox = Sandbox::new();
    sandbox
        .write(name, text)
        .run(&format!("stress {judge} {name} -n {BOARDS} -t 600 --trust"))
        .code(0);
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
        assert!(most_runs_in_one_interpreter("snakes", "a.py", &text) > BOARDS / 2);
    }
}

#[test]
fn java_runs_in_one_jvm_despite_static_fields_and_exit() {
    if has_java() {
        let logging = r#"try (Writer log = new FileWriter("log", true)) {
            log.write(ProcessHandle.current().pid() + "\n");
        }
        System.exit(0);"#;
        let text = source("snakes.java").replace("System.exit(0);", logging);
        assert!(most_runs_in_one_interpreter("snakes", "a.java", &text) > BOARDS / 2);
    }
}

#[test]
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
