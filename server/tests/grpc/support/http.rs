//! A bare HTTP/1 client.

use std::io::{Read, Write};

#[derive(Debug)]
pub struct HttpReply {
    pub status: u16,
    head: String,
    pub body: Vec<u8>,
}

impl HttpReply {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into()
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_slice(&self.body).unwrap_or_else(|_| panic!("{}", self.text()))
    }
}

/// `start` is the method and the path. HTTP/1.0 keeps the reply free of chunks.
pub fn http(address: &str, start: &str, headers: &[&str], body: &[u8]) -> HttpReply {
    let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
    let head = format!("{start} HTTP/1.0\r\n{headers}content-length: {}\r\n\r\n", body.len());
    let mut socket = std::net::TcpStream::connect(address).unwrap();
    socket.write_all(&[head.as_bytes(), body].concat()).unwrap();
    let mut reply = Vec::new();
    socket.read_to_end(&mut reply).unwrap();
    let body = reply.split_off(reply.windows(4).position(|it| it == b"\r\n\r\n").unwrap() + 4);
    let head = String::from_utf8(reply).unwrap();
    HttpReply { status: head[9..12].parse().unwrap(), head, body }
}

/// Calls a method of the solver.
pub fn post(address: &str, method: &str, headers: &[&str], body: &[u8]) -> HttpReply {
    http(address, &format!("POST /puzzle.v1.SolverService/{method}"), headers, body)
}

pub fn post_json(address: &str, method: &str, headers: &[&str], json: &str) -> HttpReply {
    post(address, method, &[&["content-type: application/json"], headers].concat(), json.as_bytes())
}
