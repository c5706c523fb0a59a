//! A client's settings.

use super::address::{authority, endpoint};
use super::calls::Client;
use super::daemons::{Daemon, Daemons};
use super::error::{Error, ErrorKind};
use std::{fmt, time::Duration};
use tonic::codegen::http::HeaderValue;

const DEFAULT_RETRY_TIME: Duration = Duration::from_secs(10);

/// The settings of a [`Client`].
///
/// ```no_run
/// use puzzled_wire::client::Client;
/// use std::time::Duration;
///
/// # async fn run() -> Result<(), Box<dyn std::error::Error>> {
/// let client = Client::builder("solver.internal:50051")
///     .ca_certificate(std::fs::read("ca.pem")?)
///     .token(std::fs::read_to_string("token")?)
///     .retry_time(Duration::from_secs(60))
///     .connect()
///     .await?;
/// # Ok(()) }
/// ```
#[derive(Clone)]
#[must_use]
pub struct Builder {
    address: String,
    ca: Option<Vec<u8>>,
    token: Option<String>,
    retry_time: Duration,
}

impl Client {
    /// Connects with the default settings to `HOST:PORT`, `https://HOST:PORT` or `unix:PATH`, or to
    /// several of them with commas between.
    ///
    /// # Errors
    /// As for [`Builder::connect`].
    ///
    /// # Panics
    /// As for [`Builder::connect`].
    pub async fn connect(address: impl Into<String>) -> Result<Self, Error> {
        Self::builder(address).connect().await
    }

    /// The default settings for an address as in [`Client::connect`].
    pub fn builder(address: impl Into<String>) -> Builder {
        Builder { address: address.into(), ca: None, token: None, retry_time: DEFAULT_RETRY_TIME }
    }
}

impl Builder {
    /// Uses TLS, and trusts this authority (PEM) in place of the system's.
    pub fn ca_certificate(self, pem: impl Into<Vec<u8>>) -> Self {
        Self { ca: Some(pem.into()), ..self }
    }

    /// Sends a bearer token with every call. White space around it is dropped, so a file's
    /// contents will do. An empty token is not sent.
    pub fn token(self, token: impl Into<String>) -> Self {
        Self { token: Some(token.into()), ..self }
    }

    /// How long to keep trying while no result arrives. The default is 10 s, and zero means that
    /// nothing is repeated.
    pub fn retry_time(self, retry_time: Duration) -> Self {
        Self { retry_time, ..self }
    }

    /// Connects, and asks the daemon for its limits. Of several daemons, one must be up.
    ///
    /// # Errors
    /// If the address or the token cannot be used, the daemon is not trusted or refuses the call,
    /// or it does not answer within the retry time. Windows has no `unix:` addresses.
    ///
    /// # Panics
    /// Outside a Tokio runtime that has I/O and time enabled. So does every call of the client.
    pub async fn connect(self) -> Result<Client, Error> {
        let token = self.token.as_ref().map(|it| it.trim_start_matches('\u{FEFF}').trim());
        let token = token.filter(|it| !it.is_empty()).map(authorization).transpose()?;
        let ca = self.ca.map(authority).transpose()?;
        let addresses = || self.address.split(',').map(str::trim);
        let daemon = |it| Ok(Daemon::new(it, endpoint(it, ca.as_ref())?, token.clone()));
        let all = addresses().map(daemon).collect::<Result<_, Error>>()?;
        let daemons = Daemons { all, retry_time: self.retry_time, turn: 0.into() };
        Client::over(daemons).await.map_err(|mut error| {
            let is_plain = |it: &str| !it.starts_with("https:") && !it.starts_with("unix:");
            // A daemon or a proxy that is only busy says so in the details.
            error.may_need_tls = error.kind == ErrorKind::Unavailable
                && error.status().is_some_and(|status| status.details().is_empty())
                && !error.reason.contains("refused")
                && ca.is_none()
                && addresses().any(is_plain);
            error
        })
    }
}

fn authorization(token: &str) -> Result<HeaderValue, Error> {
    let reason = "the token must be one line of printable ASCII";
    let bad = |_| Error::new(ErrorKind::BadToken, "cannot use the token".into(), reason);
    let mut value = HeaderValue::try_from(format!("Bearer {token}")).map_err(bad)?;
    value.set_sensitive(true);
    Ok(value)
}

/// Leaves out the token.
impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Builder").field("address", &self.address).finish_non_exhaustive()
    }
}
