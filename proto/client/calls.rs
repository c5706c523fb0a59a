//! The client, and its calls that have one request.

use super::daemons::{Daemon, Daemons};
use super::error::Error;
use super::retry::{Retry, least_wait};
use crate::v1::{self, GeneratedBoard, GetInfoResponse, SolveRequest, SolveResult};
use prost::Message;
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
        if infos.is_empty() {
            let retry = Retry::new(&daemons, "GetInfo").first_contact(INFO_TIME);
            infos = retry.gather(v1::GetInfoRequest {}).await?;
        }
        let mut info = infos.swap_remove(0);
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
        (2 * self.info.workers as usize).clamp(4, 64) * self.daemons.all.len()
    }

    /// Solves one board, given as a [`SolveRequest`] or a bare [`Instance`](crate::v1::Instance).
    ///
    /// # Errors
    /// If the daemon refuses the call, or stays away for the retry time.
    pub async fn solve(&self, request: impl Into<SolveRequest>) -> Result<SolveResult, Error> {
        let response: v1::SolveResponse = self.unary("Solve", request.into()).await?;
        Ok(response.result.unwrap_or_default())
    }

    /// Grades one claimed answer or route.
    ///
    /// # Errors
    /// If the daemon refuses the call, or stays away for the retry time.
    pub async fn verify(&self, claim: v1::VerifyRequest) -> Result<v1::VerifyResponse, Error> {
        self.unary("Verify", claim).await
    }

    /// Draws one board.
    ///
    /// # Errors
    /// If the daemon refuses the call, or stays away for the retry time.
    pub async fn draw(&self, request: v1::DrawRequest) -> Result<v1::DrawResponse, Error> {
        self.unary("Draw", request).await
    }

    /// Makes a player's moves, and rates each move that could come next.
    ///
    /// # Errors
    /// If the daemon refuses the call, or stays away for the retry time.
    pub async fn play(&self, request: v1::PlayRequest) -> Result<v1::PlayResponse, Error> {
        self.unary("Play", request).await
    }

    /// Generates boards. A call that breaks starts afresh, since the next daemon may have another
    /// version of the generator.
    ///
    /// # Errors
    /// If the daemon refuses the call, finds too few boards, or stays away for the retry time.
    pub async fn generate(&self, set: v1::GenerateRequest) -> Result<Vec<GeneratedBoard>, Error> {
        let responses = self.retry("Generate").gather::<v1::GenerateResponse>(set).await?;
        Ok(responses.into_iter().flat_map(|response| response.boards).collect())
    }

    async fn unary<R: Message + Default + 'static>(
        &self,
        method: &'static str,
        request: impl Message + Clone + 'static,
    ) -> Result<R, Error> {
        Ok(self.retry(method).gather(request).await?.swap_remove(0))
    }

    pub(super) fn retry(&self, method: &'static str) -> Retry<'_> {
        Retry::new(&self.daemons, method)
    }
}

/// Asks every daemon once, and sets aside those that are away. One that refuses is an error.
async fn survey(daemons: &Daemons) -> Result<Vec<GetInfoResponse>, Error> {
    let ask = |daemon: Arc<Daemon>| async move { (daemon.probe().await, daemon) };
    let (replies, mut infos) =
        (JoinSet::from_iter(daemons.all.iter().cloned().map(ask)), Vec::new());
    for (reply, daemon) in replies.join_all().await {
        match reply {
            Ok(info) => infos.push(info),
            Err(status) => _ = least_wait(&daemon, &status).map(|_| daemons.set_aside(&daemon))?,
        }
    }
    Ok(infos)
}
