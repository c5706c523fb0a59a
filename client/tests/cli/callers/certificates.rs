//! Certificates and keys that cannot work get an error that says why.

use crate::support::*;
use std::net::{TcpListener, TcpStream};

#[test]
fn a_ca_file_with_no_certificate_is_named_for_what_it_is() {
    let block = |label: &str| format!("-----BEGIN {label}-----\nAAAA\n-----END {label}-----\n");
    // The file is refused before any connection is made.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let arguments = format!("solve snakes --server {} --ca ca.pem", listener.local_addr().unwrap());
    for (contents, words) in [
        (block("ENCRYPTED PRIVATE KEY").into_bytes(), "it holds an encrypted private key"),
        (block("PRIVATE KEY").into_bytes(), "it holds a private key"),
        (vec![0x30, 0x82, 0xff], "it has no PEM block"),
    ] {
        Sandbox::new().write("ca.pem", contents).pipe(&arguments, SNAKES).code(2).says(words);
    }
}

#[test]
fn a_version_1_certificate_is_called_that() {
    if !has("openssl", &["version"]) {
        return;
    }
    let sandbox = Sandbox::new();
    let openssl =
        |arguments: &str| sandbox.command("openssl").args(arguments.split(' ')).spawn().unwrap();
    let key = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem";
    Ran::of(openssl(&format!("req -new {key} -subj /CN=127.0.0.1 -out request.pem"))).code(0);
    // Newer releases make version 3 unless they are told, and older ones lack the flag.
    if Ran::of(openssl("req -x509v1 -in request.pem -key key.pem -out cert.pem")).code != 0 {
        Ran::of(openssl("x509 -req -in request.pem -signkey key.pem -out cert.pem")).code(0);
    }
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let _proxy = Running(openssl(&format!(
        "s_server -quiet -alpn h2 -cert cert.pem -key key.pem -accept {address}"
    )));
    wait_until("openssl listens", || TcpStream::connect(address).is_ok());
    let arguments = format!("solve snakes --server {address} --ca cert.pem");
    sandbox.pipe(&arguments, SNAKES).code(2).says("its certificate is X.509 v1");
}
