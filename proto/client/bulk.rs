//! Any number of instances or claims, split into calls that run at once. After a fault, only the
//! items that have no result are sent again.

use super::calls::Client;
use super::connection::Stub;
use super::error::Error;
use super::retry::{Retry, ended_early, mismatch};
use crate::v1::{
    Instance, Limits, Options, SolveBatchRequest, SolveBatchResponse, SolveResult, VerifyRequest,
    VerifyResponse, VerifyStreamRequest, VerifyStreamResponse,
};
use prost::Message;
use puzzled_puzzles::{Failure, FailureCode};
use std::iter::Peekable;
use tokio::task::JoinSet;
use tonic::codegen::tokio_stream::once;
use tonic::{Status, Streaming};

/// The size of one call: large enough to hide its cost, small enough to spread over daemons.
const CALL_ITEMS: usize = 4096;
const CALL_BYTES: usize = 400_000;
/// Room in a request for the fields beside the boards.
const ENVELOPE: usize = 256;
/// The most bytes that an item's tag and length add to it.
const ITEM_HEADER: usize = 6;

impl Client {
    /// Solves boards of any mix of puzzles, and returns their results in order.
    ///
    /// ```no_run
    /// use puzzled_wire::v1::{Instance, Options};
    ///
    /// # async fn run(client: puzzled_wire::client::Client) -> Result<(), Box<dyn std::error::Error>> {
    /// let boards = (0..100_000).map(|index| Instance::jelly(2, [index % 2, 1, 1, -1]));
    /// for result in client.solve_all(boards, Options::new()).await? {
    ///     println!("{}: {}", result.index, result.answer);
    /// }
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    /// If the daemon refuses a call, or stays away for the retry time.
    pub async fn solve_all(
        &self,
        instances: impl IntoIterator<Item = Instance>,
        options: Options,
    ) -> Result<Vec<SolveResult>, Error> {
        self.send_all(instances.into_iter(), options).await
    }

    /// Grades claims of any mix of puzzles, and returns their grades in order.
    ///
    /// # Errors
    /// If the daemon refuses a call, or stays away for the retry time.
    pub async fn verify_all(
        &self,
        claims: impl IntoIterator<Item = VerifyRequest>,
        options: Options,
    ) -> Result<Vec<VerifyResponse>, Error> {
        self.send_all(claims.into_iter(), options).await
    }

    async fn send_all<T: Item>(
        &self,
        items: impl Iterator<Item = T>,
        options: Options,
    ) -> Result<Vec<T::Reply>, Error> {
        let mut items = items.peekable();
        // Dropping the set, as an error or a cancel does, ends the other calls.
        let mut calls = JoinSet::new();
        let mut replies = Vec::new();
        loop {
            while calls.len() < self.concurrency() && items.peek().is_some() {
                let group = next_group(&mut items, &self.limits());
                let position = replies.len();
                replies.push(Vec::new());
                let client = self.clone();
                calls.spawn(async move { (position, client.send_group(group, options).await) });
            }
            let Some(joined) = calls.join_next().await else { break };
            let (position, outcome) = joined.expect("a call neither panics nor is aborted");
            replies[position] = outcome?;
        }
        let mut replies: Vec<_> = replies.into_iter().flatten().collect();
        for (index, reply) in replies.iter_mut().enumerate() {
            T::result(reply).index = index as u64;
        }
        Ok(replies)
    }

    async fn send_group<T: Item>(
        &self,
        group: Vec<T>,
        options: Options,
    ) -> Result<Vec<T::Reply>, Error> {
        if let [only] = &group[..]
            && only.encoded_len() > largest_payload(&self.limits())
        {
            let mut reply = T::Reply::default();
            *T::result(&mut reply) = SolveResult { id: only.id().into(), ..too_large().into() };
            return Ok(vec![reply]);
        }
        let mut replies = vec![None; group.len()];
        let mut retry = self.retry();
        while let Err(status) = attempt(&group, options, &mut replies, &mut retry).await {
            if replies.iter().all(Option::is_some) {
                break;
            }
            retry.pause_after(status).await?;
        }
        Ok(replies.into_iter().flatten().collect())
    }
}

/// The most bytes of boards that the daemon takes in one request.
pub(super) fn largest_payload(limits: &Limits) -> usize {
    (limits.max_message_bytes.min(limits.max_queued_bytes) as usize).saturating_sub(ENVELOPE)
}

pub(super) fn too_large() -> Failure {
    Failure::new(FailureCode::TooLarge, "the board is past the daemon's limit on message size")
}

/// The items of the next call: at least one, and a large one alone.
fn next_group<T: Item>(items: &mut Peekable<impl Iterator<Item = T>>, limits: &Limits) -> Vec<T> {
    let most_items = CALL_ITEMS.min(limits.max_instances as usize);
    let most_bytes = CALL_BYTES.min(largest_payload(limits));
    let mut group = Vec::new();
    let mut bytes = 0;
    while let Some(next) = items.peek() {
        bytes += next.encoded_len() + ITEM_HEADER;
        if !group.is_empty() && (group.len() >= most_items || bytes > most_bytes) {
            break;
        }
        group.extend(items.next());
    }
    group
}

/// Sends the items that have no reply yet, and stores each reply as it arrives.
async fn attempt<T: Item>(
    group: &[T],
    options: Options,
    replies: &mut [Option<T::Reply>],
    retry: &mut Retry<'_>,
) -> Result<(), Status> {
    let sent: Vec<usize> = (0..group.len()).filter(|&at| replies[at].is_none()).collect();
    let items = sent.iter().map(|&at| group[at].clone()).collect();
    let mut responses = T::call(retry.stub(), items, options).await?;
    retry.accepted();
    while let Some(response) = responses.message().await? {
        for mut reply in T::replies(response) {
            let result = T::result(&mut reply);
            let &at = sent.get(result.index as usize).ok_or_else(mismatch)?;
            if result.outcome.is_none() || replies[at].is_some() {
                return Err(mismatch());
            }
            replies[at] = Some(reply);
            retry.progressed();
        }
    }
    if replies.iter().all(Option::is_some) { Ok(()) } else { Err(ended_early()) }
}

/// What a call takes many of, and answers one by one.
trait Item: Message + Clone + 'static {
    type Response: Send;
    type Reply: Clone + Default + Send + 'static;

    fn id(&self) -> &str;
    fn call(
        stub: Stub,
        items: Vec<Self>,
        options: Options,
    ) -> impl Future<Output = Result<Streaming<Self::Response>, Status>> + Send;
    fn replies(response: Self::Response) -> Vec<Self::Reply>;
    fn result(reply: &mut Self::Reply) -> &mut SolveResult;
}

impl Item for Instance {
    type Response = SolveBatchResponse;
    type Reply = SolveResult;

    fn id(&self) -> &str {
        &self.id
    }

    async fn call(
        mut stub: Stub,
        items: Vec<Self>,
        options: Options,
    ) -> Result<Streaming<Self::Response>, Status> {
        let request = SolveBatchRequest::new(items).with_options(options);
        Ok(stub.solve_batch(request).await?.into_inner())
    }

    fn replies(response: Self::Response) -> Vec<Self::Reply> {
        response.results
    }

    fn result(reply: &mut Self::Reply) -> &mut SolveResult {
        reply
    }
}

impl Item for VerifyRequest {
    type Response = VerifyStreamResponse;
    type Reply = VerifyResponse;

    fn id(&self) -> &str {
        self.instance.as_ref().map_or("", |instance| &instance.id)
    }

    async fn call(
        mut stub: Stub,
        items: Vec<Self>,
        options: Options,
    ) -> Result<Streaming<Self::Response>, Status> {
        let request = VerifyStreamRequest::new(items).with_options(options);
        Ok(stub.verify_stream(once(request)).await?.into_inner())
    }

    fn replies(response: Self::Response) -> Vec<Self::Reply> {
        response.results
    }

    fn result(reply: &mut Self::Reply) -> &mut SolveResult {
        reply.result.get_or_insert_default()
    }
}
