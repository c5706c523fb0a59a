//! Solving on a daemon. Each pack is a call of its own, so that a balancer can spread them, and
//! after a fault only the unanswered boards are sent again.

mod connect;
mod retry;

pub use connect::RemoteOptions;

use crate::exit::{Fatal, Outcome};
use connect::{authorization, endpoint};
use puzzled_puzzles::{Answers, Batch, Detail, Failure, FailureCode};
use puzzled_wire::v1::solver_service_client::SolverServiceClient;
use puzzled_wire::v1::{GetInfoRequest, GetInfoResponse, SolvePackRequest};
use retry::Retry;
use std::ops::Range;
use std::time::Duration;
use tokio::runtime::{self, Runtime};
use tonic::metadata::AsciiMetadataValue;
use tonic::transport::Channel;
use tonic::{Request, Status};

/// How long a daemon may take to describe itself, even when it is busy.
const INFO_TIME: Duration = Duration::from_secs(5);
/// A live daemon answers a pack every second, if only with nothing. A proxy answers pings for one
/// that hangs, so this is how long a call may be silent.
const SILENCE: Duration = Duration::from_secs(12);
/// A call that a daemon takes up shows that it is back, even if the call then fails. But a board may
/// be what brings it down, so only this many in a row count.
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

impl Remote {
    pub fn connect(options: &RemoteOptions, search_memory: usize) -> Outcome<Self> {
        let address = &*options.address;
        let runtime = runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build();
        let runtime =
            runtime.map_err(|error| Fatal::bad(format!("cannot start a runtime: {error}")))?;
        let endpoint = endpoint(address, options)?;
        let channel = runtime.block_on(async { endpoint.connect_lazy() });
        let mut remote = Self {
            runtime,
            address: address.into(),
            client: SolverServiceClient::new(channel).max_decoding_message_size(LARGEST_RESPONSE),
            authorization: authorization(options)?,
            retry_time: options.retry_time,
            search_memory,
            info: GetInfoResponse::default(),
        };
        let (mut client, mut retry) =
            (remote.client.clone(), Retry::at_start(address, options.retry_time));
        remote.info = loop {
            let call = client.get_info(remote.request(GetInfoRequest::default()));
            match remote.runtime.block_on(within(INFO_TIME, call)) {
                Ok(info) => break info.into_inner(),
                Err(status) => retry.pause_after(&status)?,
            }
        };
        Ok(remote)
    }

    /// Enough to keep a daemon busy, and a few more for those behind the same balancer.
    pub fn lanes(&self) -> usize {
        (2 * self.info.workers as usize).clamp(8, 64)
    }

    fn request<T>(&self, message: T) -> Request<T> {
        let mut request = Request::new(message);
        if let Some(header) = &self.authorization {
            request.metadata_mut().insert("authorization", header.clone());
        }
        request
    }

    pub fn solve(
        &self,
        batch: &Batch,
        positions: Range<usize>,
        detail: Detail,
    ) -> Outcome<Answers> {
        let (mut answers, mut fruitless_calls) = (Answers::default(), 0);
        let mut retry = Retry::new(&self.address, self.retry_time);
        let limits = self.info.limits.unwrap_or_default();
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
                (detail == Detail::Route, self.search_memory as u64);
            let mut was_taken_up = false;
            let outcome =
                self.runtime.block_on(self.call(request, &mut was_taken_up, &mut answers));
            fruitless_calls = if answers.steps.len() > done {
                0
            } else {
                fruitless_calls + usize::from(was_taken_up)
            };
            if was_taken_up && fruitless_calls <= MOST_FRUITLESS_CALLS {
                retry.reset();
            }
            outcome.or_else(|status| retry.pause_after(&status))?;
        }
        Ok(answers)
    }

    /// Adds each response to `answers` as it arrives.
    async fn call(
        &self,
        request: SolvePackRequest,
        was_taken_up: &mut bool,
        answers: &mut Answers,
    ) -> Result<(), Status> {
        let (mut missing, has_routes) =
            (request.count as usize, request.options.is_some_and(|options| options.moves));
        // Every call may be sending as much, over a line of a megabyte a second.
        let sending = Duration::from_micros((request.boards.len() * self.lanes()) as u64);
        let mut client = self.client.clone();
        let call = client.solve_pack(self.request(request));
        let mut responses = within(SILENCE + sending, call).await?.into_inner();
        *was_taken_up = true;
        while let Some(response) = within(SILENCE, responses.message()).await? {
            let next = Answers::from(response);
            if next.steps.len() > missing || !next.is_whole(has_routes) {
                return Err(Status::data_loss("its response does not fit the request"));
            }
            missing -= next.steps.len();
            answers.append(next);
        }
        if missing == 0 { Ok(()) } else { Err(Status::unavailable("its response ended early")) }
    }
}

async fn within<T>(
    time: Duration,
    reply: impl Future<Output = Result<T, Status>>,
) -> Result<T, Status> {
    let reply = tokio::time::timeout(time, reply).await;
    reply.unwrap_or_else(|_| Err(Status::unavailable("it does not answer")))
}
