//! The client against daemons that die, refuse it, or stand behind a proxy.

use crate::support::*;
#[cfg(unix)]
use rustix::process::Signal;
use std::io::Write;

#[cfg(unix)]
fn free_address() -> String {
    std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string()
}

/// Streams a job to `address`, calls `disturb` once a third of it is answered and more is in
/// flight, and compares the output with an embedded run's.
fn solve_despite(address: &str, disturb: impl FnOnce()) {
    let sandbox = Sandbox::new();
    let boards =
        sandbox.run("generate marbles -n 199 --size max --seed 3").code(0).out.repeat(1000);
    let expected = sandbox.pipe("solve 15653", &boards).code(0).out;
    let mut child = sandbox.start(&format!("solve 15653 --server {address} --retry-time 60"));
    let (mut stdin, mut answers) = (child.stdin.take().unwrap(), lines_of(&mut child));
    let (resume, paused) = std::sync::mpsc::channel::<()>();
    std::thread::spawn(move || {
        let (first, rest) = boards.as_bytes().split_at(boards.len() * 2 / 3);
        stdin.write_all(first).unwrap();
        _ = paused.recv();
        stdin.write_all(rest).unwrap();
    });
    let mut found: Vec<String> = answers.by_ref().take(66_000).collect();
    drop(resume);
    disturb();
    found.extend(answers);
    Ran::of(child).code(0);
    assert!(found.iter().eq(expected.lines()), "the output differs");
}

#[test]
fn a_daemon_that_is_killed_and_started_again_costs_no_result() {
    let (first, mut second) = (Daemon::start(&[]), None);
    let address = first.address.clone();
    solve_despite(&address, || {
        drop(first);
        second = Some(Daemon::at(&address, &[]));
    });
    assert!(second.unwrap().log().contains("SolvePack"));
}

#[test]
#[cfg(unix)]
fn two_daemons_behind_nginx_share_a_job_and_one_may_die() {
    solve_behind_nginx(Signal::KILL);
}

#[test]
#[cfg(unix)]
fn a_daemon_that_hangs_behind_nginx_costs_no_result() {
    solve_behind_nginx(Signal::STOP);
}

#[cfg(unix)]
fn solve_behind_nginx(fate: Signal) {
    if !has("nginx", &["-v"]) {
        return;
    }
    let (sandbox, front, daemons) =
        (Sandbox::new(), free_address(), [Daemon::start(&[]), Daemon::start(&[])]);
    let addresses = [
        ("127.0.0.1:50051", &front),
        ("127.0.0.1:50061", &daemons[0].address),
        ("127.0.0.1:50062", &daemons[1].address),
    ];
    let shipped = std::fs::read_to_string(root().join("deploy/nginx.conf")).unwrap();
    sandbox.write(
        "nginx.conf",
        addresses.into_iter().fold(shipped, |text, (old, new)| text.replace(old, new)),
    );
    let mut nginx = sandbox.command("nginx");
    nginx
        .args(["-e", "stderr", "-c", "nginx.conf", "-g", "daemon off; master_process off;", "-p"])
        .arg(sandbox.path(""));
    let _nginx = Running(nginx.stderr(std::process::Stdio::null()).spawn().unwrap());
    wait_until("nginx listens", || std::net::TcpStream::connect(&front).is_ok());
    let [doomed, survivor] = daemons;
    solve_despite(&front, || {
        assert!(
            [&doomed, &survivor].iter().all(|daemon| daemon.log().contains("SolvePack")),
            "a daemon got no work"
        );
        signal(&doomed.process.0, fate);
    });
}

#[test]
fn a_daemon_that_stays_away_is_exit_code_4_with_the_progress_so_far() {
    let (sandbox, daemon) = (Sandbox::new(), Daemon::start(&[]));
    let arguments = format!("solve snakes --server {} --retry-time 0.3", daemon.address);
    let mut child = sandbox.start(&arguments);
    let (mut stdin, mut answers) = (child.stdin.take().unwrap(), lines_of(&mut child));
    stdin.write_all(SNAKES.as_bytes()).unwrap();
    assert_eq!(answers.next().unwrap(), "4");
    drop(daemon);
    stdin.write_all(SNAKES.as_bytes()).unwrap();
    Ran::of(child).code(4).says("stopped after 1 result");
    assert_eq!(sandbox.pipe(&arguments, SNAKES).code(4).says("unavailable").out, "");
}

#[test]
fn tls_and_a_token_work() {
    let (sandbox, identity) =
        (Sandbox::new(), rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap());
    sandbox
        .write("cert.pem", identity.cert.pem())
        .write("key.pem", identity.signing_key.serialize_pem())
        .write("token", "s3cret\r\n")
        .write("a.in", SNAKES);
    let [cert, key, token] =
        ["cert.pem", "key.pem", "token"].map(|name| sandbox.path(name).display().to_string());
    let daemon = Daemon::start(&["--tls-cert", &cert, "--tls-key", &key, "--token-file", &token]);
    let solve = format!("solve snakes a.in --server {} --ca cert.pem", daemon.address);
    assert_eq!(sandbox.run(&format!("{solve} --token-file token")).code(0).out, "4\n");
    assert_eq!(sandbox.run_with("PUZZLE_TOKEN", "s3cret", &solve).code(0).out, "4\n");
    sandbox.run_with("PUZZLE_TOKEN", "guess", &solve).code(2).says("rejected the token");
    sandbox
        .write(
            "cert.pem",
            rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap().cert.pem(),
        )
        .run(&solve)
        .code(2)
        .says("not trusted");
    assert!(!daemon.log().contains("s3cret"));
}

#[test]
#[cfg(unix)]
fn a_unix_socket_works_again_after_its_daemon_was_killed() {
    let sandbox = Sandbox::new();
    sandbox.write("a.in", SNAKES);
    let socket = format!("unix:{}", sandbox.path("puzzled.sock").display());
    for _killed_and_started_again in 0..2 {
        let _daemon = Daemon::at(&socket, &[]);
        assert_eq!(sandbox.run(&format!("solve snakes a.in --server {socket}")).code(0).out, "4\n");
    }
}

#[test]
#[cfg(unix)]
fn the_python_example_works_over_a_unix_socket() {
    if !has("python3", &["-c", "import grpc, grpc_tools"]) {
        return;
    }
    let sandbox = Sandbox::new();
    let daemon = Daemon::at(&format!("unix:{}", sandbox.path("puzzled.sock").display()), &[]);
    let mut python = sandbox.command("python3");
    python.arg(root().join("examples/client.py")).args([&daemon.address, "2"]);
    assert_eq!(Ran::of(python.spawn().unwrap()).code(0).out, "2 instances: 1 HaruHaru, 1 Hing\n");
}

#[test]
fn a_python_client_gets_each_of_100000_results_from_a_busy_daemon() {
    if !has("python3", &["-c", "import grpc, grpc_tools"]) {
        return;
    }
    let (sandbox, daemon) = (Sandbox::new(), Daemon::start(&["-j", "1"]));
    let boards = sandbox.run("generate monkey -n 8 --size max --steps 500.. --seed 1").code(0).out;
    let mut flood = Running(
        sandbox
            .command("puzzle")
            .args(["solve", "monkey", "--server", &daemon.address])
            .stdout(std::process::Stdio::null())
            .spawn()
            .unwrap(),
    );
    let mut stdin = flood.0.stdin.take().unwrap();
    std::thread::spawn(move || while stdin.write_all(boards.as_bytes()).is_ok() {});
    let python = sandbox
        .command("python3")
        .arg(root().join("examples/client.py"))
        .args([&daemon.address, "100000"])
        .spawn()
        .unwrap();
    assert_eq!(Ran::of(python).code(0).out, "100000 instances: 50000 HaruHaru, 50000 Hing\n");
    assert_eq!(flood.0.try_wait().unwrap(), None, "the flood ended early");
}
