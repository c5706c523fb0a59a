//! The daemon's certificate and key.

use parking_lot::Mutex;
use std::path::Path;
use std::sync::Arc;
use std::{fs, io};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::{Error, ServerConfig, crypto::ring};

/// A certificate chain and its private key.
#[derive(Clone, Debug)]
pub struct Tls(Arc<Mutex<Arc<ServerConfig>>>);

impl Tls {
    /// Reads both from PEM files.
    ///
    /// # Errors
    ///
    /// If a file cannot be read, the key is encrypted or is not the certificate's, or the
    /// certificate is not X.509 version 3. The message says what to do.
    pub fn from_pem_files(chain: &Path, key: &Path) -> io::Result<Self> {
        let certificates = read_pem("certificate", chain, parse_chain)?;
        let key = read_pem("key", key, parse_key)?;
        #[allow(deprecated, reason = "ring lacks post-quantum keys, but needs no build tools")]
        let provider = ring::default_provider();
        let unusable = |error| format!("cannot use {}: {}", chain.display(), explain(&error));
        let mut config = ServerConfig::builder_with_provider(provider.into())
            .with_safe_default_protocol_versions()
            .and_then(|config| config.with_no_client_auth().with_single_cert(certificates, key))
            .map_err(|error| io::Error::other(unusable(error)))?;
        config.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
        Ok(Self(Arc::new(Mutex::new(config.into()))))
    }

    /// Serves another certificate to new connections, wherever a clone of this is in use.
    pub fn replace(&self, new: &Self) {
        *self.0.lock() = new.acceptor().config().clone();
    }

    pub(super) fn acceptor(&self) -> TlsAcceptor {
        self.0.lock().clone().into()
    }
}

fn read_pem<T>(what: &str, path: &Path, parse: fn(&[u8]) -> Result<T, String>) -> io::Result<T> {
    let parsed = fs::read(path).map_err(|error| error.to_string()).and_then(|pem| parse(&pem));
    let name = path.display();
    parsed.map_err(|cause| io::Error::other(format!("cannot read the {what} in {name}: {cause}")))
}

fn parse_chain(pem: &[u8]) -> Result<Vec<CertificateDer<'static>>, String> {
    match CertificateDer::pem_slice_iter(pem).collect::<Result<Vec<_>, _>>() {
        Ok(chain) if chain.is_empty() => Err("it has no BEGIN CERTIFICATE section".into()),
        chain => chain.map_err(|error| error.to_string()),
    }
}

fn parse_key(pem: &[u8]) -> Result<PrivateKeyDer<'static>, String> {
    let text = String::from_utf8_lossy(pem);
    if text.contains("BEGIN ENCRYPTED PRIVATE KEY") || text.contains("Proc-Type: 4,ENCRYPTED") {
        Err("it is encrypted; remove the passphrase with `openssl pkey -in OLD -out NEW`".into())
    } else if !text.contains("PRIVATE KEY") {
        Err("it has no BEGIN PRIVATE KEY section".into())
    } else {
        PrivateKeyDer::from_pem_slice(pem).map_err(|error| error.to_string())
    }
}

fn explain(error: &Error) -> String {
    match error {
        Error::InconsistentKeys(_) => "the key belongs to another certificate".into(),
        // rustls passes this cause on only as text.
        _ if format!("{error:?}").contains("UnsupportedCertVersion") => {
            "it is X.509 version 1, and version 3 is needed; issue it again with a subjectAltName, \
             as with `openssl req -x509 -addext subjectAltName=DNS:NAME`"
                .into()
        }
        _ => error.to_string(),
    }
}
