//! Solving on a daemon: the library's retrying client, for threads that block, with errors that
//! name the flag to change.

use crate::exit::{Fatal, Outcome};
use puzzled_puzzles::{Answers, Batch, Detail};
use std::path::PathBuf;
use std::time::Duration;
#[cfg(feature = "grpc")]
use {
    crate::exit::Exit,
    puzzled_wire::client::{Client, Error, ErrorKind},
};

#[cfg_attr(not(feature = "grpc"), expect(dead_code, reason = "no daemon is called"))]
pub struct RemoteOptions<'a> {
    pub address: &'a String,
    pub token_file: &'a Option<PathBuf>,
    pub ca: &'a Option<PathBuf>,
    pub retry_time: Duration,
}

type Call = dyn Fn(&Batch, Detail) -> Outcome<Answers> + Send + Sync;

pub(super) struct Remote {
    pub calls_in_flight: usize,
    pub solve: Box<Call>,
}

impl RemoteOptions<'_> {
    #[cfg(not(feature = "grpc"))]
    pub(super) fn connect(self, _search_memory: usize) -> Outcome<Remote> {
        Err(Fatal::bad(format!(
            "cannot solve on {}: this puzzle was built without its grpc feature; install it with \
             the default features, or leave out --server and PUZZLE_SERVER",
            self.address
        )))
    }

    #[cfg(feature = "grpc")]
    pub(super) fn connect(self, search_memory: usize) -> Outcome<Remote> {
        let read = |path: &PathBuf| {
            std::fs::read(path)
                .map_err(|error| Fatal::bad(format!("cannot read {}: {error}", path.display())))
        };
        let mut builder = Client::builder(self.address).retry_time(self.retry_time);
        if let Some(path) = self.ca {
            builder = builder.ca_certificate(read(path)?);
        }
        let token = match self.token_file {
            Some(path) => String::from_utf8_lossy(&read(path)?).into(),
            None => std::env::var("PUZZLE_TOKEN").unwrap_or_default(),
        };
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()
            .map_err(|error| Fatal::bad(format!("cannot start a runtime: {error}")))?;
        let client = runtime.block_on(builder.token(token).connect()).map_err(fatal)?;
        let calls_in_flight = client.concurrency();
        let solve = move |batch: &Batch, detail| {
            let call = client.solve_pack(batch, 0..batch.len(), detail, Some(search_memory));
            runtime.block_on(call).map_err(fatal)
        };
        Ok(Remote { calls_in_flight, solve: Box::new(solve) })
    }
}

#[cfg(feature = "grpc")]
fn fatal(error: Error) -> Fatal {
    let hint = match error.kind() {
        ErrorKind::AddressWithoutTls | ErrorKind::BadAuthority | ErrorKind::Untrusted => {
            " (see --ca)"
        }
        ErrorKind::TokenRejected => " (see --token-file and PUZZLE_TOKEN)",
        _ if error.may_need_tls() => " (if it uses TLS, give --ca or an https address)",
        _ => "",
    };
    let exit = if error.kind() == ErrorKind::Unavailable { Exit::Unavailable } else { Exit::Bad };
    Fatal::Error(exit, format!("{error}{hint}"))
}
