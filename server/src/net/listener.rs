//! TCP and Unix sockets.

use crate::sys::platform::LocalListener;
use socket2::{SockRef, TcpKeepalive};
use std::io;
use std::net::SocketAddr;
use std::path::Path;
use std::time::Duration;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};

/// Finds a peer that has vanished without closing its connection.
const KEEP_ALIVE: TcpKeepalive =
    TcpKeepalive::new().with_time(Duration::from_secs(60)).with_interval(Duration::from_secs(10));

pub trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Stream for T {}

/// A connection that has been accepted.
pub struct Accepted {
    pub stream: Box<dyn Stream>,
    pub peer: String,
}

/// A socket that a [`Server`](crate::Server) accepts connections on.
#[derive(Debug)]
pub struct Listener {
    socket: Socket,
    address: String,
    /// Whether other machines can reach it.
    pub(crate) is_public: bool,
}

#[derive(Debug)]
enum Socket {
    Tcp(TcpListener),
    Local(LocalListener),
}

impl Listener {
    /// Listens on `HOST:PORT` or `unix:PATH`.
    ///
    /// # Errors
    ///
    /// If the address is invalid or in use, or is a `unix:` one on Windows.
    pub async fn bind(address: &str) -> io::Result<Self> {
        let Some(path) = address.strip_prefix("unix:") else {
            return TcpListener::bind(address).await?.try_into();
        };
        let path = path.strip_prefix("//").unwrap_or(path);
        let socket = Socket::Local(LocalListener::bind(Path::new(path))?);
        Ok(Self { socket, address: format!("unix:{path}"), is_public: false })
    }

    /// The address that was bound, with the real port if 0 was asked for.
    pub fn address(&self) -> &str {
        &self.address
    }

    pub(crate) async fn accept(&self) -> io::Result<Accepted> {
        match &self.socket {
            Socket::Tcp(listener) => {
                let (stream, peer) = listener.accept().await?;
                Ok(over_tcp(stream, Some(peer)))
            }
            Socket::Local(listener) => listener.accept().await.map(over_local),
        }
    }

    /// A connection that the system has completed, even if the runtime has not yet heard of it.
    pub(crate) fn accept_waiting(&self) -> io::Result<Accepted> {
        match &self.socket {
            Socket::Tcp(listener) => {
                let (socket, peer) = SockRef::from(listener).accept()?;
                socket.set_nonblocking(true)?;
                Ok(over_tcp(TcpStream::from_std(socket.into())?, peer.as_socket()))
            }
            Socket::Local(listener) => listener.accept_waiting().map(over_local),
        }
    }
}

impl TryFrom<TcpListener> for Listener {
    type Error = io::Error;

    fn try_from(listener: TcpListener) -> io::Result<Self> {
        let address = listener.local_addr()?;
        let is_public = !address.ip().to_canonical().is_loopback();
        Ok(Self { socket: Socket::Tcp(listener), address: address.to_string(), is_public })
    }
}

fn over_tcp(stream: TcpStream, peer: Option<SocketAddr>) -> Accepted {
    // These fail only on a connection that is already broken, which the first read finds out.
    _ = stream.set_nodelay(true);
    _ = SockRef::from(&stream).set_tcp_keepalive(&KEEP_ALIVE);
    Accepted {
        stream: Box::new(stream),
        peer: peer.map(|peer| peer.to_string()).unwrap_or_default(),
    }
}

fn over_local(stream: impl Stream + 'static) -> Accepted {
    Accepted { stream: Box::new(stream), peer: "unix".into() }
}
