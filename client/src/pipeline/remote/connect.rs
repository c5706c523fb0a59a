//! The daemon's address, TLS and token.

use crate::exit::{Fatal, Outcome};
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;
use tonic::metadata::AsciiMetadataValue;
use tonic::transport::{Certificate, ClientTlsConfig, Endpoint};

const CONNECT_TIME: Duration = Duration::from_secs(3);
/// A daemon that is silent for this long is pinged, and given as long again to reply.
const SILENCE: Duration = Duration::from_secs(5);

/// How to reach a daemon.
pub struct RemoteOptions {
    pub address: String,
    pub token_file: Option<PathBuf>,
    pub ca: Option<PathBuf>,
    pub retry_time: Duration,
}

/// The innermost cause of an error.
pub fn root_cause(error: &(dyn Error + 'static)) -> String {
    std::iter::successors(Some(error), |&error| error.source())
        .last()
        .map_or(String::new(), ToString::to_string)
}

fn read(path: &Path) -> Outcome<String> {
    fs::read_to_string(path)
        .map_err(|error| Fatal::bad(format!("cannot read {}: {error}", path.display())))
}

pub fn endpoint(address: &str, options: &RemoteOptions) -> Outcome<Endpoint> {
    let unusable =
        |cause: String| Fatal::bad(format!("cannot use the server address {address}: {cause}"));
    let uri = match address.split_once("://") {
        _ if address.starts_with("unix:") => address.into(),
        None => format!("{}://{address}", if options.ca.is_some() { "https" } else { "http" }),
        Some(("http" | "https", _)) => address.into(),
        Some(_) => {
            return Err(unusable("expected HOST:PORT, https://HOST:PORT or unix:PATH".into()));
        }
    };
    let is_tls = uri.starts_with("https:");
    let endpoint = Endpoint::from_shared(uri).map_err(|error| unusable(root_cause(&error)))?;
    let tls = match &options.ca {
        Some(_) if !is_tls => {
            return Err(unusable("--ca asks for TLS, which this address rules out".into()));
        }
        Some(path) => {
            Some(ClientTlsConfig::new().ca_certificate(Certificate::from_pem(read(path)?)))
        }
        None => is_tls.then(|| ClientTlsConfig::new().with_native_roots()),
    };
    let endpoint = match tls {
        Some(tls) => endpoint.tls_config(tls).map_err(|error| unusable(root_cause(&error)))?,
        None => endpoint,
    };
    Ok(endpoint
        .connect_timeout(CONNECT_TIME)
        .http2_keep_alive_interval(SILENCE)
        .keep_alive_timeout(SILENCE))
}

/// The value of the `authorization` header, if there is a token.
pub fn authorization(options: &RemoteOptions) -> Outcome<Option<AsciiMetadataValue>> {
    let token = match &options.token_file {
        Some(path) => read(path)?,
        None => std::env::var("PUZZLE_TOKEN").unwrap_or_default(),
    };
    let token = token.trim_start_matches('\u{FEFF}').trim();
    let header =
        (!token.is_empty()).then(|| format!("Bearer {token}").parse::<AsciiMetadataValue>());
    let mut header = header
        .transpose()
        .map_err(|_| Fatal::bad("the token must be one line of printable ASCII"))?;
    header.iter_mut().for_each(|header| header.set_sensitive(true));
    Ok(header)
}
