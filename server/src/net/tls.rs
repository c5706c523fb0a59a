//! The daemon's certificate and key.

use parking_lot::Mutex;
use std::path::Path;
use std::sync::Arc;
use std::{fmt::Display, io};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::pki_types::pem::{self, PemObject};
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::{Error, ServerConfig, crypto::ring};

const NO_KEY: &str = "it has no BEGIN PRIVATE KEY section, or it is encrypted; remove a passphrase \
                      with `openssl pkey -in OLD -out NEW`";
const OTHER_KEY: &str = "the key belongs to another certificate";
const VERSION_1: &str = "it is X.509 version 1, and version 3 is needed; issue it again with \
                         `openssl req -x509 -addext subjectAltName=DNS:NAME`";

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
        let certificates = CertificateDer::pem_file_iter(chain).and_then(Iterator::collect);
        let certificates = certificates.map_err(|error| unusable(chain, error))?;
        let key = PrivateKeyDer::from_pem_file(key).map_err(|error| match error {
            pem::Error::Io(error) => unusable(key, error),
            _ => unusable(key, NO_KEY),
        })?;
        #[allow(deprecated, reason = "ring lacks post-quantum keys, but needs no build tools")]
        let provider = ring::default_provider();
        let mut config = ServerConfig::builder_with_provider(provider.into())
            .with_safe_default_protocol_versions()
            .and_then(|config| config.with_no_client_auth().with_single_cert(certificates, key))
            .map_err(|error| match error {
                Error::NoCertificatesPresented => unusable(chain, "no BEGIN CERTIFICATE section"),
                Error::InconsistentKeys(_) => unusable(chain, OTHER_KEY),
                // rustls passes this cause on only as text.
                _ if format!("{error:?}").contains("UnsupportedCertVersion") => {
                    unusable(chain, VERSION_1)
                }
                _ => unusable(chain, error),
            })?;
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

fn unusable(path: &Path, cause: impl Display) -> io::Error {
    io::Error::other(format!("cannot use {}: {cause}", path.display()))
}
