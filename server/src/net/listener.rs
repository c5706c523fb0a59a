//! TCP and Unix sockets. Windows has no Unix sockets that tokio can use.

use socket2::{SockRef, TcpKeepalive};
use std::io;
use std::time::Duration;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
#[cfg(unix)]
use tokio::net::{UnixListener, UnixStream};

/// Finds a peer that has vanished without closing its connection.
const KEEP_ALIVE: TcpKeepalive =
    TcpKeepalive::new().with_time(Duration::from_secs(60)).with_interval(Duration::from_secs(10));

pub trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Stream for T {}

pub type Socket = Box<dyn Stream>;
/// A connection, and the address of its peer.
pub type Accepted = (Socket, String);

/// A socket that a [`Server`](crate::Server) accepts connections on.
#[derive(Debug)]
pub struct Listener {
    kind: Kind,
    address: String,
    /// Whether other machines can reach it.
    pub(crate) is_public: bool,
}

#[derive(Debug)]
enum Kind {
    Tcp(TcpListener),
    /// With the path that is removed when this is dropped.
    #[cfg(unix)]
    Unix {
        listener: UnixListener,
        _file: tempfile::TempPath,
    },
}

impl Listener {
    /// Listens on `HOST:PORT` or `unix:PATH`.
    ///
    /// # Errors
    ///
    /// If the address is invalid or in use, or is a `unix:` one on Windows.
    pub async fn bind(address: &str) -> io::Result<Self> {
        match address.strip_prefix("unix://").or(address.strip_prefix("unix:")) {
            None => TcpListener::bind(address).await?.try_into(),
            #[cfg(not(unix))]
            Some(_) => {
                Err(io::Error::other("unix: addresses do not work on Windows; use HOST:PORT"))
            }
            #[cfg(unix)]
            Some(path) => {
                use std::os::unix::fs::FileTypeExt;
                // A daemon that was killed leaves its socket behind.
                let is_dead = |error: io::Error| error.kind() == io::ErrorKind::ConnectionRefused;
                if std::fs::symlink_metadata(path).is_ok_and(|it| it.file_type().is_socket())
                    && UnixStream::connect(path).await.is_err_and(is_dead)
                {
                    std::fs::remove_file(path)?;
                }
                let listener = UnixListener::bind(path)?;
                let kind = Kind::Unix { listener, _file: tempfile::TempPath::try_from_path(path)? };
                Ok(Self { kind, address: format!("unix:{path}"), is_public: false })
            }
        }
    }

    /// The address that was bound, with the real port if 0 was asked for.
    pub fn address(&self) -> &str {
        &self.address
    }

    pub(crate) async fn accept(&self) -> io::Result<Accepted> {
        Ok(match &self.kind {
            Kind::Tcp(listener) => over_tcp(listener.accept().await?.0),
            #[cfg(unix)]
            Kind::Unix { listener, .. } => (Box::new(listener.accept().await?.0), "unix".into()),
        })
    }

    /// A connection that the system has completed, even if the runtime has not yet heard of it.
    pub(crate) fn accept_waiting(&self) -> io::Result<Accepted> {
        let accept = |listener: SockRef| {
            let (socket, _) = listener.accept()?;
            socket.set_nonblocking(true).map(|()| socket)
        };
        Ok(match &self.kind {
            Kind::Tcp(listener) => over_tcp(TcpStream::from_std(accept(listener.into())?.into())?),
            #[cfg(unix)]
            Kind::Unix { listener, .. } => {
                (Box::new(UnixStream::from_std(accept(listener.into())?.into())?), "unix".into())
            }
        })
    }
}

impl TryFrom<TcpListener> for Listener {
    type Error = io::Error;

    fn try_from(listener: TcpListener) -> io::Result<Self> {
        let address = listener.local_addr()?;
        let is_public = !address.ip().to_canonical().is_loopback();
        Ok(Self { kind: Kind::Tcp(listener), address: address.to_string(), is_public })
    }
}

fn over_tcp(stream: TcpStream) -> Accepted {
    // These fail only on a connection that is already broken, which the first read finds out.
    _ = stream.set_nodelay(true);
    _ = SockRef::from(&stream).set_tcp_keepalive(&KEEP_ALIVE);
    let peer = stream.peer_addr().map(|peer| peer.to_string()).unwrap_or_default();
    (Box::new(stream), peer)
}
