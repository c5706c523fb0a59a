//! Unix sockets, and the limit on open files.

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};
use std::{fs, io};
use tokio::net::{UnixListener, UnixStream};

/// A Unix socket, whose file is removed when it is dropped.
#[derive(Debug)]
pub struct LocalListener {
    listener: UnixListener,
    path: PathBuf,
}

impl LocalListener {
    pub fn bind(path: &Path) -> io::Result<Self> {
        // A daemon that was killed leaves its socket behind.
        let is_socket = fs::symlink_metadata(path).is_ok_and(|file| file.file_type().is_socket());
        if is_socket
            && std::os::unix::net::UnixStream::connect(path)
                .is_err_and(|error| error.kind() == io::ErrorKind::ConnectionRefused)
        {
            fs::remove_file(path)?;
        }
        Ok(Self { listener: UnixListener::bind(path)?, path: path.into() })
    }

    pub async fn accept(&self) -> io::Result<UnixStream> {
        Ok(self.listener.accept().await?.0)
    }

    /// A connection that is already waiting to be accepted.
    pub fn accept_waiting(&self) -> io::Result<UnixStream> {
        let (socket, _) = socket2::SockRef::from(&self.listener).accept()?;
        socket.set_nonblocking(true)?;
        UnixStream::from_std(socket.into())
    }
}

impl Drop for LocalListener {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
    }
}

/// Raises the process's limit on open files towards `wanted`. Returns the limit, if there is one.
pub fn raise_file_limit(wanted: u64) -> Option<u64> {
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    if current.is_some_and(|current| current < wanted) {
        let current = Some(wanted.min(maximum.unwrap_or(wanted)));
        _ = setrlimit(Resource::Nofile, Rlimit { current, maximum });
    }
    getrlimit(Resource::Nofile).current
}
