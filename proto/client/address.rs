//! From an address as a person writes it to an endpoint.

use super::error::{Error, ErrorKind, root_cause};
use std::time::Duration;
use tonic::transport::{Certificate, ClientTlsConfig, Endpoint};

const CONNECT_TIME: Duration = Duration::from_secs(3);
/// A daemon that is silent for this long is pinged, and given as long again to reply.
const PING_AFTER: Duration = Duration::from_secs(5);

/// `ca` is a PEM certificate to trust in place of the system's. It implies TLS.
pub(super) fn endpoint(address: &str, ca: Option<&[u8]>) -> Result<Endpoint, Error> {
    let summary = || format!("cannot use the server address {address}");
    let bad = |reason: &str| Error::new(ErrorKind::BadAddress, summary(), reason);
    let uri = uri(address, ca.is_some()).map_err(bad)?;
    let is_tls = uri.starts_with("https:");
    if ca.is_some() && !is_tls {
        let reason = "a CA certificate asks for TLS, which this address rules out";
        return Err(Error::new(ErrorKind::AddressWithoutTls, summary(), reason));
    }
    let mut endpoint = Endpoint::from_shared(uri).map_err(|error| bad(&root_cause(&error)))?;
    if is_tls {
        let tls = match ca {
            Some(pem) => ClientTlsConfig::new().ca_certificate(authority(pem)?),
            None => ClientTlsConfig::new().with_native_roots(),
        };
        endpoint = endpoint.tls_config(tls).map_err(|error| bad(&root_cause(&error)))?;
    }
    Ok(endpoint
        .connect_timeout(CONNECT_TIME)
        .http2_keep_alive_interval(PING_AFTER)
        .keep_alive_timeout(PING_AFTER))
}

/// rustls would skip whatever is no certificate, and later blame the daemon's.
fn authority(pem: &[u8]) -> Result<Certificate, Error> {
    let text = String::from_utf8_lossy(pem);
    if text.contains("-----BEGIN CERTIFICATE-----") {
        return Ok(Certificate::from_pem(pem));
    }
    let reason = if text.contains("PRIVATE KEY-----") {
        let kind = if text.contains("ENCRYPTED") { "an encrypted" } else { "a" };
        format!("it holds {kind} private key; a caller needs only the authority's certificate")
    } else {
        "it has no PEM block that starts with -----BEGIN CERTIFICATE-----".into()
    };
    Err(Error::new(ErrorKind::BadAuthority, "cannot use the CA certificate".into(), reason))
}

fn uri(address: &str, has_ca: bool) -> Result<String, &'static str> {
    match address.split_once("://") {
        _ if address.starts_with("unix:") && cfg!(unix) => Ok(address.into()),
        _ if address.starts_with("unix:") => {
            Err("Unix sockets are not supported on Windows; use HOST:PORT")
        }
        None if has_ca => Ok(format!("https://{address}")),
        None => Ok(format!("http://{address}")),
        Some(("http" | "https", _)) => Ok(address.into()),
        Some(_) => Err("expected HOST:PORT, https://HOST:PORT or unix:PATH"),
    }
}
