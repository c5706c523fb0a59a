//! Windows has no Unix sockets that tokio can use, and no small limit on open sockets.

use std::io;
use std::path::Path;
use tokio::net::TcpStream;

/// No value of this type exists.
#[derive(Debug)]
pub enum LocalListener {}

impl LocalListener {
    pub fn bind(_: &Path) -> io::Result<Self> {
        let cause = "unix: addresses do not work on Windows; use HOST:PORT";
        Err(io::Error::new(io::ErrorKind::Unsupported, cause))
    }

    pub async fn accept(&self) -> io::Result<TcpStream> {
        match *self {}
    }

    pub fn accept_waiting(&self) -> io::Result<TcpStream> {
        match *self {}
    }
}

pub fn raise_file_limit(_: u64) -> Option<u64> {
    None
}
