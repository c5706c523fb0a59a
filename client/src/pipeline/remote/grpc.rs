//! Solving on a daemon: the library's retrying client, for threads that block, with errors that
//! name the flag to change.

use super::options::RemoteOptions;
use crate::exit::{Exit, Fatal, Outcome};
use puzzled_puzzles::{Answers, Batch, Detail};
use puzzled_wire::client::{Client, Error, ErrorKind};
use std::ops::Range;
use std::path::Path;
use std::{env, fs, io};
use tokio::runtime::{self, Runtime};

pub struct Remote {
    runtime: Runtime,
    client: Client,
    search_memory: usize,
}

impl Remote {
    pub fn connect(options: &RemoteOptions, search_memory: usize) -> Outcome<Self> {
        let mut builder = Client::builder(&options.address).retry_time(options.retry_time);
        if let Some(path) = &options.ca {
            builder = builder.ca_certificate(fs::read(path).map_err(cannot_read(path))?);
        }
        let token = match &options.token_file {
            Some(path) => fs::read_to_string(path).map_err(cannot_read(path))?,
            None => env::var("PUZZLE_TOKEN").unwrap_or_default(),
        };
        let runtime = runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()
            .map_err(|error| Fatal::bad(format!("cannot start a runtime: {error}")))?;
        let client = runtime.block_on(builder.token(token).connect()).map_err(fatal)?;
        Ok(Self { runtime, client, search_memory })
    }

    /// How many calls to keep in flight.
    pub fn lanes(&self) -> usize {
        self.client.concurrency()
    }

    pub fn solve(
        &self,
        batch: &Batch,
        positions: Range<usize>,
        detail: Detail,
    ) -> Outcome<Answers> {
        let call = self.client.solve_pack(batch, positions, detail, Some(self.search_memory));
        self.runtime.block_on(call).map_err(fatal)
    }
}

fn cannot_read(path: &Path) -> impl Fn(io::Error) -> Fatal {
    move |error| Fatal::bad(format!("cannot read {}: {error}", path.display()))
}

fn fatal(error: Error) -> Fatal {
    let summary = error.summary();
    let reason = error.reason();
    let message = match error.kind() {
        ErrorKind::AddressWithoutTls => {
            format!("{summary}: --ca asks for TLS, which this address rules out")
        }
        ErrorKind::BadAuthority => format!("cannot use the file given to --ca: {reason}"),
        ErrorKind::BadToken => reason.into(),
        ErrorKind::TokenRejected => {
            format!("{summary} (see --token-file and PUZZLE_TOKEN): {reason}")
        }
        ErrorKind::Untrusted => format!("{summary} (see --ca): {reason}"),
        _ if error.may_need_tls() => {
            format!("{error} (if it uses TLS, give --ca or an https address)")
        }
        _ => error.to_string(),
    };
    let exit = if error.kind() == ErrorKind::Unavailable { Exit::Unavailable } else { Exit::Bad };
    Fatal::Error(exit, message)
}
