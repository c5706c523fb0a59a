//! Solving on a daemon. Each pack is a call of its own, so that a balancer can spread them, and
//! after a fault only the unanswered boards are sent again.

use super::connect::{authorization, describe, endpoint};
use crate::cli::Common;
use crate::exit::{Exit, Fatal, Outcome};
use puzzled_puzzles::{Answers, Batch, Detail, Failure, FailureCode};
use puzzled_wire::v1::solver_service_client::SolverServiceClient;
use puzzled_wire::v1::{GetInfoRequest, GetInfoResponse, SolvePackRequest};
use std::error::Error;
use std::ops::Range;
use std::time::{Duration, Instant};
use tokio::runtime::{self, Runtime};
use tonic::metadata::AsciiMetadataValue;
use tonic::transport::Channel;
use tonic::{Code, Request, Status};

const FIRST_PAUSE: Duration = Duration::from_millis(20);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
/// How long a daemon may take to describe itself, even when it is busy.
const INFO_TIME: Duration = Duration::from_secs(5);
/// A daemon that takes up a call was not away. But a board may be what brings it down.
const MOST_FRUITLESS_CALLS: usize = 5;
/// Room in a request for the fields beside the boards.
const ENVELOPE: usize = 256;
const LARGEST_RESPONSE: usize = 256 << 20;

type Client = SolverServiceClient<Channel>;

pub struct Remote {
    runtime: Runtime,
    address: String,
    /// One connection for all lanes, so that the daemon sees one caller. It reconnects by itself.
    client: Client,
    authorization: Option<AsciiMetadataValue>,
    retry_time: Duration,
    search_memory: usize,
    info: GetInfoResponse,
}

pub struct Connection<'a> {
    remote: &'a Remote,
    client: Client,
    /// The calls that a daemon has taken up since the last answer.
    accepted_calls: usize,
}

/// Counts the time since a daemon last made progress.
struct Retry {
    since: Instant,
    pause: Duration,
}

impl Remote {
    pub fn connect(address: &str, common: &Common) -> Outcome<Self> {
        let runtime = runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build();
        let runtime =
            runtime.map_err(|error| Fatal::bad(format!("cannot start a runtime: {error}")))?;
        let endpoint = endpoint(address, common)?;
        let channel = runtime.block_on(async { endpoint.connect_lazy() });
        let mut remote = Self {
            runtime,
            address: address.into(),
            client: SolverServiceClient::new(channel).max_decoding_message_size(LARGEST_RESPONSE),
            authorization: authorization(common)?,
            retry_time: common.retry_time,
            search_memory: common.search_memory,
            info: GetInfoResponse::default(),
        };
        let (mut client, mut retry) =
            (remote.client.clone(), Some(Retry { since: Instant::now(), pause: FIRST_PAUSE }));
        remote.info = loop {
            let call = client.get_info(remote.request(GetInfoRequest::default()));
            let reply =
                remote.runtime.block_on(async { tokio::time::timeout(INFO_TIME, call).await });
            match reply.unwrap_or_else(|_| Err(Status::unavailable("it does not answer"))) {
                Ok(info) => break info.into_inner(),
                Err(status) => remote.pause_after(&status, &mut retry)?,
            }
        };
        Ok(remote)
    }

    /// Enough to keep a daemon busy, and a few more for those behind the same balancer.
    pub fn lanes(&self) -> usize {
        (2 * self.info.workers as usize).clamp(8, 64)
    }

    pub fn connection(&self) -> Connection<'_> {
        Connection { remote: self, client: self.client.clone(), accepted_calls: 0 }
    }

    fn request<T>(&self, message: T) -> Request<T> {
        let mut request = Request::new(message);
        if let Some(header) = &self.authorization {
            request.metadata_mut().insert("authorization", header.clone());
        }
        request
    }

    /// Waits before the next try, or fails if trying again cannot help or has gone on too long.
    fn pause_after(&self, status: &Status, retry: &mut Option<Retry>) -> Outcome {
        let cause = status.source().map_or_else(|| status.message().to_owned(), describe);
        let daemon = format!("the daemon at {}", self.address);
        match status.code() {
            Code::Unauthenticated | Code::PermissionDenied => {
                return Err(Fatal::bad(format!(
                    "{daemon} rejected the token (see --token-file and PUZZLE_TOKEN): {cause}"
                )));
            }
            Code::InvalidArgument | Code::Unimplemented => {
                return Err(Fatal::bad(format!(
                    "{daemon} refused the request ({:?}): {cause}",
                    status.code()
                )));
            }
            _ if cause.contains("invalid peer certificate") => {
                return Err(Fatal::bad(format!("{daemon} is not trusted (see --ca): {cause}")));
            }
            _ if cause.contains("InvalidContentType") => {
                return Err(Fatal::bad(format!("{daemon} does not speak TLS: {cause}")));
            }
            _ => {}
        }
        let retry =
            retry.get_or_insert_with(|| Retry { since: Instant::now(), pause: FIRST_PAUSE });
        let Some(left) = self.retry_time.checked_sub(retry.since.elapsed()) else {
            let hint = if self.info.version.is_empty()
                && !cause.contains("refused")
                && !self.address.starts_with("unix:")
            {
                " (if it uses TLS, give --ca or an https address)"
            } else {
                ""
            };
            let seconds = self.retry_time.as_secs_f64();
            return Err(Fatal::Error(
                Exit::Unavailable,
                format!("{daemon} is unavailable, after trying for {seconds} s: {cause}{hint}"),
            ));
        };
        std::thread::sleep(retry.pause.min(left));
        retry.pause = (2 * retry.pause).min(LONGEST_PAUSE);
        Ok(())
    }
}

impl Connection<'_> {
    pub fn solve(
        &mut self,
        batch: &Batch,
        positions: Range<usize>,
        detail: Detail,
    ) -> Outcome<Answers> {
        let (remote, mut answers, mut retry) = (self.remote, Answers::default(), None);
        let limits = remote.info.limits.unwrap_or_default();
        let largest = (limits.max_message_bytes.min(limits.max_queued_bytes) as usize)
            .saturating_sub(ENVELOPE);
        while let done = answers.steps.len()
            && done < positions.len()
        {
            let most_boards = (positions.len() - done).min(limits.max_instances as usize);
            let (boards, count) = batch.pack(
                positions.start + done,
                most_boards,
                largest.min(limits.max_pack_bytes as usize),
            );
            if boards.len() > largest {
                answers.steps.push(Answers::FAILED);
                answers.failures.push(Failure::new(
                    FailureCode::TooLarge,
                    "the board is past the daemon's limit on message size",
                ));
                continue;
            }
            let mut request = SolvePackRequest::default();
            (request.judge, request.count, request.boards) =
                (batch.judge().name().into(), count as u32, boards.into());
            request.answers_only = detail == Detail::Answer;
            let options = request.options.get_or_insert_default();
            (options.moves, options.search_memory_bytes) =
                (detail == Detail::Route, remote.search_memory as u64);
            let accepted_before = self.accepted_calls;
            let outcome = remote.runtime.block_on(self.call(request, &mut answers));
            let was_accepted =
                (accepted_before + 1..=MOST_FRUITLESS_CALLS).contains(&self.accepted_calls);
            retry.take_if(|_| answers.steps.len() > done || was_accepted);
            if let Err(status) = outcome {
                remote.pause_after(&status, &mut retry)?;
            }
        }
        Ok(answers)
    }

    /// Adds each response to `answers` as it arrives.
    async fn call(
        &mut self,
        request: SolvePackRequest,
        answers: &mut Answers,
    ) -> Result<(), Status> {
        let (mut missing, has_routes) =
            (request.count as usize, request.options.is_some_and(|options| options.moves));
        let mut responses =
            self.client.solve_pack(self.remote.request(request)).await?.into_inner();
        self.accepted_calls += 1;
        while let Some(response) = responses.message().await? {
            let next = Answers::from(response);
            if next.steps.len() > missing || !next.is_whole(has_routes) {
                return Err(Status::data_loss("its response does not fit the request"));
            }
            self.accepted_calls = 0;
            missing -= next.steps.len();
            answers.append(next);
        }
        if missing == 0 { Ok(()) } else { Err(Status::unavailable("its response ended early")) }
    }
}
