//! The example callers in other languages, against real daemons.

use crate::support::*;

const COUNTED: &str = "10001 instances: 5000 HaruHaru, 5001 Hing\n";

fn run(program: &str, script: &str, address: &str, token: &str) -> Ran {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(program);
    command.arg(root().join(script)).args([address, "10001"]).env("PUZZLE_TOKEN", token);
    Ran::of(command.spawn().unwrap())
}

#[test]
fn the_python_example_takes_a_list_of_addresses() {
    if has("python3", &["-c", "import grpc, grpc_tools"]) {
        let daemons = [Daemon::start(&[]), Daemon::start(&[])];
        let address = format!("ipv4:{},{}", daemons[0].address, daemons[1].address);
        assert_eq!(run("python3", "examples/client.py", &address, "").code(0).out, COUNTED);
    }
}

#[test]
fn the_node_example_counts_the_answers_and_reports_a_refusal() {
    if !has("node", &["--version"]) {
        return;
    }
    if !root().join("examples/node/node_modules").exists() {
        return skip("the Node example's packages (npm ci --prefix examples/node)");
    }
    let sandbox = Sandbox::new();
    sandbox.write("token", "s3cret");
    let daemon = Daemon::start(&["--token-file", sandbox.path("token").to_str().unwrap()]);
    let node = |token| run("node", "examples/node/client.mjs", &daemon.address, token);
    assert_eq!(node("s3cret").code(0).out, COUNTED);
    node("guess").code(1).says("UNAUTHENTICATED");
}
