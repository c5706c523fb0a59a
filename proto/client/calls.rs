//! The client, and its calls that have one request.

use super::connection::Stub;
use super::daemons::{Daemons, PROBE_TIME};
use super::error::{Error, ErrorKind};
use super::retry::{Retry, mismatch, within};
use crate::v1::{
    DrawRequest, DrawResponse, GenerateRequest, GeneratedBoard, GetInfoRequest, GetInfoResponse,
    Limits, PlayRequest, PlayResponse, SolveRequest, SolveResult, VerifyRequest, VerifyResponse,
};
use std::sync::Arc;
use std::time::Duration;
use tokio::task::JoinSet;

/// How long a daemon may take to describe itself, even when it is busy.
const INFO_TIME: Duration = Duration::from_secs(5);

/// A connection to one daemon or several, or to a balancer in front of them. Clones share it.
///
/// Dropping a call's future cancels its work on the daemon, so a deadline is
/// `tokio::time::timeout`.
///
/// ```no_run
/// use puzzled_wire::client::Client;
/// use puzzled_wire::v1::{Instance, Options, SolveRequest};
///
/// # async fn run() -> Result<(), puzzled_wire::client::Error> {
/// let client = Client::connect("127.0.0.1:50051").await?;
/// let board = Instance::snakes(100, [(2, 60), (51, 98), (61, 50)]);
/// let request = SolveRequest::new(board).with_options(Options::new().with_moves());
/// let result = client.solve(request).await?;
/// assert_eq!((result.steps(), result.moves()), (Some(4), Some("1 1 1 2")));
/// # Ok(()) }
/// ```
#[derive(Clone, Debug)]
pub struct Client {
    daemons: Arc<Daemons>,
    info: Arc<GetInfoResponse>,
}

impl Client {
    pub(super) async fn over(daemons: Daemons) -> Result<Self, Error> {
        let mut infos = if daemons.all.len() > 1 { survey(&daemons).await? } else { Vec::new() };
        let mut info = match infos.pop() {
            Some(info) => info,
            None => ask_for_info(&daemons, INFO_TIME).await?,
        };
        let least = info.limits.get_or_insert_default();
        for other in infos.iter().filter_map(|other| other.limits) {
            least.max_message_bytes = least.max_message_bytes.min(other.max_message_bytes);
            least.max_queued_bytes = least.max_queued_bytes.min(other.max_queued_bytes);
            least.max_instances = least.max_instances.min(other.max_instances);
        }
        Ok(Self { daemons: Arc::new(daemons), info: Arc::new(info) })
    }

    /// What a daemon said of itself when the client connected. The limits on a request are those
    /// that all the daemons allow.
    pub fn info(&self) -> &GetInfoResponse {
        &self.info
    }

    /// How many calls to keep in flight: enough to keep every daemon busy, and a few more for
    /// others behind the same balancer.
    pub fn concurrency(&self) -> usize {
        (2 * self.info.workers as usize).clamp(8, 64) * self.daemons.all.len()
    }

    /// Solves one board, given as a [`SolveRequest`] or a bare [`Instance`](crate::v1::Instance).
    ///
    /// # Errors
    /// If the daemon refuses the call, or stays away for the retry time.
    pub async fn solve(&self, request: impl Into<SolveRequest>) -> Result<SolveResult, Error> {
        let request = &request.into();
        self.retry()
            .unary(|mut stub| async move {
                stub.solve(request.clone()).await?.into_inner().result.ok_or_else(mismatch)
            })
            .await
    }

    /// Grades one claimed answer or route.
    ///
    /// # Errors
    /// If the daemon refuses the call, or stays away for the retry time.
    pub async fn verify(&self, claim: VerifyRequest) -> Result<VerifyResponse, Error> {
        let claim = &claim;
        self.retry()
            .unary(|mut stub| async move { Ok(stub.verify(claim.clone()).await?.into_inner()) })
            .await
    }

    /// Draws one board.
    ///
    /// # Errors
    /// If the daemon refuses the call, or stays away for the retry time.
    pub async fn draw(&self, request: DrawRequest) -> Result<DrawResponse, Error> {
        let request = &request;
        self.retry()
            .unary(|mut stub| async move { Ok(stub.draw(request.clone()).await?.into_inner()) })
            .await
    }

    /// Makes a player's moves, and rates each move that could come next.
    ///
    /// # Errors
    /// If the daemon refuses the call, or stays away for the retry time.
    pub async fn play(&self, request: PlayRequest) -> Result<PlayResponse, Error> {
        let request = &request;
        self.retry()
            .unary(|mut stub| async move { Ok(stub.play(request.clone()).await?.into_inner()) })
            .await
    }

    /// Generates boards. A call that breaks starts afresh, since the next daemon may have another
    /// version of the generator.
    ///
    /// # Errors
    /// If the daemon refuses the call, finds too few boards, or stays away for the retry time.
    pub async fn generate(&self, request: GenerateRequest) -> Result<Vec<GeneratedBoard>, Error> {
        let request = &request;
        let generate = |mut stub: Stub| async move {
            let mut responses = stub.generate(request.clone()).await?.into_inner();
            let mut boards = Vec::new();
            while let Some(response) = responses.message().await? {
                boards.extend(response.boards);
            }
            Ok(boards)
        };
        self.retry().unary(generate).await
    }

    pub(super) fn limits(&self) -> Limits {
        self.info.limits.unwrap_or_default()
    }

    pub(super) fn retry(&self) -> Retry<'_> {
        Retry::new(&self.daemons)
    }
}

async fn ask_for_info(daemons: &Daemons, time: Duration) -> Result<GetInfoResponse, Error> {
    Retry::first_contact(daemons)
        .unary(|mut stub| async move {
            Ok(within(time, stub.get_info(GetInfoRequest {})).await?.into_inner())
        })
        .await
}

/// Asks every daemon once, and sets aside those that are away. One that refuses is an error.
async fn survey(daemons: &Daemons) -> Result<Vec<GetInfoResponse>, Error> {
    let ask = |daemon| async move {
        let alone = Daemons::new(vec![daemon], Duration::ZERO);
        (ask_for_info(&alone, PROBE_TIME).await, alone.pick())
    };
    let mut infos = Vec::new();
    for (reply, daemon) in JoinSet::from_iter(daemons.all.iter().cloned().map(ask)).join_all().await
    {
        match reply {
            Ok(info) => infos.push(info),
            Err(error) if error.kind() == ErrorKind::Unavailable => _ = daemons.set_aside(&daemon),
            Err(error) => return Err(error),
        }
    }
    Ok(infos)
}
