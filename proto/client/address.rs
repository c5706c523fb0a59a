//! From an address as a person writes it to an endpoint.

use super::error::{Error, ErrorKind, root_cause};
use std::time::Duration;
use tonic::transport::{Certificate, ClientTlsConfig, Endpoint};

const CONNECT_TIME: Duration = Duration::from_secs(3);
/// A daemon that is silent for this long is pinged, and given as long again to reply.
const PING_AFTER: Duration = Duration::from_secs(5);

/// `ca` is a PEM certificate to trust in place of the system's. It implies TLS.
pub(super) fn endpoint(address: &str, ca: Option<&Certificate>) -> Result<Endpoint, Error> {
    let summary = || format!("cannot use the server address {address}");
    let bad = |reason: &str| Error::new(ErrorKind::BadAddress, summary(), reason);
    let uri = match address.split_once("://") {
        _ if address.starts_with("unix:") && cfg!(unix) => address.into(),
        _ if address.starts_with("unix:") => return Err(bad("Windows has no Unix sockets")),
        None if ca.is_some() => format!("https://{address}"),
        None => format!("http://{address}"),
        Some(("http" | "https", _)) => address.into(),
        Some(_) => return Err(bad("expected HOST:PORT, https://HOST:PORT or unix:PATH")),
    };
    let (is_tls, tls) = (uri.starts_with("https:"), ClientTlsConfig::new());
    let endpoint = match (Endpoint::from_shared(uri), ca) {
        (Ok(endpoint), Some(ca)) if is_tls => endpoint.tls_config(tls.ca_certificate(ca.clone())),
        (Ok(endpoint), None) if is_tls => endpoint.tls_config(tls.with_native_roots()),
        (Ok(_), Some(_)) => {
            let reason = "a CA certificate asks for TLS, which this address rules out";
            return Err(Error::new(ErrorKind::AddressWithoutTls, summary(), reason));
        }
        (endpoint, _) => endpoint,
    };
    let endpoint =
        endpoint.map_err(|error| bad(&root_cause(&error)))?.connect_timeout(CONNECT_TIME);
    Ok(endpoint.http2_keep_alive_interval(PING_AFTER).keep_alive_timeout(PING_AFTER))
}

/// rustls would skip whatever is no certificate, and later blame the daemon's.
pub(super) fn authority(pem: Vec<u8>) -> Result<Certificate, Error> {
    let has = |words| String::from_utf8_lossy(&pem).contains(words);
    let reason = match (has("PRIVATE KEY-----"), has("ENCRYPTED")) {
        _ if has("-----BEGIN CERTIFICATE-----") => return Ok(Certificate::from_pem(&pem)),
        (true, true) => "it holds an encrypted private key, and no certificate",
        (true, false) => "it holds a private key, and no certificate",
        (false, _) => "it has no PEM block that starts with -----BEGIN CERTIFICATE-----",
    };
    Err(Error::new(ErrorKind::BadAuthority, "cannot use the CA certificate".into(), reason))
}
