//! A rolling restart behind a balancer of connections, such as a Kubernetes Service.

use crate::support::*;
use rustix::process::Signal;
use std::io::{self, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

/// Gives each new connection to the first backend that accepts it, and returns its own address.
fn balance(backends: Arc<Mutex<Vec<String>>>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    thread::spawn(move || {
        for front in listener.incoming().map(Result::unwrap) {
            let backends = backends.lock().unwrap();
            let Some(back) = backends.iter().find_map(|at| TcpStream::connect(at).ok()) else {
                continue;
            };
            for (from, to) in [(&front, &back), (&back, &front)] {
                let mut from = from.try_clone().unwrap();
                let mut to = to.try_clone().unwrap();
                thread::spawn(move || {
                    _ = io::copy(&mut from, &mut to);
                    _ = to.shutdown(Shutdown::Write);
                });
            }
        }
    });
    address
}

#[test]
fn a_rolling_restart_costs_no_result() {
    let sandbox = Sandbox::new();
    let boards = sandbox.run("generate marbles -n 199 --size max --seed 3").code(0).out;
    let expected = sandbox.pipe("solve 15653", &boards).code(0).out;

    // A client that kept to a draining daemon would run out of retry time first.
    let start = || Daemon::start(&["-j", "1", "--drain-time", "600"]);
    let mut serving = start();
    let backends = Arc::new(Mutex::new(vec![serving.address.clone()]));
    let front = balance(backends.clone());
    let mut child = sandbox.start(&format!("solve 15653 --server {front} --retry-time 30"));
    let mut stdin = child.stdin.take().unwrap();
    let is_done = Arc::new(AtomicBool::new(false));
    let should_stop = is_done.clone();
    let writer = thread::spawn(move || {
        let mut copies = 0;
        while !should_stop.load(Ordering::Relaxed) && stdin.write_all(boards.as_bytes()).is_ok() {
            copies += 1;
        }
        copies
    });
    let reader = thread::spawn(move || Ran::of(child));

    for _ in 0..3 {
        wait_until("the daemon has work", || serving.log().contains("SolvePack"));
        let mut old = std::mem::replace(&mut serving, start());
        backends.lock().unwrap().push(serving.address.clone());
        signal(&old.process.0, Signal::TERM);
        wait_until("the old daemon exits", || old.process.0.try_wait().unwrap().is_some());
        backends.lock().unwrap().remove(0);
    }
    wait_until("the last daemon has work", || serving.log().contains("SolvePack"));
    is_done.store(true, Ordering::Relaxed);
    let copies = writer.join().unwrap();
    let ran = reader.join().unwrap();
    assert_eq!((ran.code, ran.err.as_str()), (0, ""));
    assert!(ran.out == expected.repeat(copies), "the output differs");
}
