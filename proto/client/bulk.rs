//! Any number of instances or claims, split into calls that run at once. After a fault, only the
//! items that have no result are sent again.

use super::calls::Client;
use super::error::Error;
use crate::v1::{Instance, Limits, Options, SolveResult, VerifyRequest, VerifyResponse};
use prost::Message;
use puzzled_puzzles::{Failure, FailureCode};
use std::iter::Peekable;
use tokio::task::JoinSet;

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
        self.send(instances.into_iter(), options).await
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
        self.send(claims.into_iter(), options).await
    }

    async fn send<T: Item>(&self, items: impl Iterator<Item = T>, options: Options) -> Replies<T> {
        let mut items = items.peekable();
        // Dropping the set, as an error or a cancel does, ends the other calls.
        let mut calls = JoinSet::new();
        let mut replies = Vec::new();
        loop {
            while calls.len() < self.concurrency() && items.peek().is_some() {
                let group = next_group(&mut items, &self.info().limits.unwrap_or_default());
                let (client, first) = (self.clone(), replies.len());
                replies.resize(first + group.len(), T::Reply::default());
                calls.spawn(async move { (first, client.send_group(group, options).await) });
            }
            let Some(joined) = calls.join_next().await else { return Ok(replies) };
            let (first, outcome) = joined.expect("a call neither panics nor is aborted");
            for (index, mut reply) in (first..).zip(outcome?) {
                T::result(&mut reply).index = index as u64;
                replies[index] = reply;
            }
        }
    }

    async fn send_group<T: Item>(&self, group: Vec<T>, options: Options) -> Replies<T> {
        let mut replies = vec![T::Reply::default(); group.len()];
        if group[0].encoded_len() > largest_payload(&self.info().limits.unwrap_or_default()) {
            *T::result(&mut replies[0]) =
                SolveResult { id: group[0].id().into(), ..too_large().into() };
        }
        let (mut retry, mut unanswered) = (self.retry(T::METHOD), Vec::from_iter(0..group.len()));
        loop {
            unanswered.retain(|&at| T::result(&mut replies[at]).outcome.is_none());
            if unanswered.is_empty() {
                return Ok(replies);
            }
            let items = unanswered.iter().map(|&at| group[at].clone()).collect();
            let take = |List { items, .. }: List<T::Reply>| {
                let count = items.len();
                for mut reply in items {
                    let SolveResult { index, outcome, .. } = T::result(&mut reply);
                    let place = &mut replies[*unanswered.get(*index as usize)?];
                    let is_new = outcome.is_some() && T::result(place).outcome.is_none();
                    *place = is_new.then_some(reply)?;
                }
                Some(count)
            };
            retry.attempt(List { items, options: Some(options) }, unanswered.len(), take).await?;
        }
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
    let (mut count, mut bytes) = (0, 0);
    let mut fits = |next: &T| {
        (count, bytes) = (count + 1, bytes + next.encoded_len() + ITEM_HEADER);
        count == 1 || count <= most_items && bytes <= most_bytes
    };
    std::iter::from_fn(|| items.next_if(&mut fits)).collect()
}

/// The shape of the requests and the responses of both `SolveBatch` and `VerifyStream`.
#[derive(Message)]
#[prost(skip_debug)]
struct List<T: Message + Default> {
    #[prost(message, repeated, tag = "1")]
    items: Vec<T>,
    #[prost(message, optional, tag = "2")]
    options: Option<Options>,
}

type Replies<T> = Result<Vec<<T as Item>::Reply>, Error>;

/// What a call takes many of, and answers one by one.
trait Item: Message + Default + Clone + 'static {
    const METHOD: &str;
    type Reply: Message + Default + Clone + 'static;

    fn id(&self) -> &str;
    fn result(reply: &mut Self::Reply) -> &mut SolveResult;
}

impl Item for Instance {
    const METHOD: &str = "SolveBatch";
    type Reply = SolveResult;

    fn id(&self) -> &str {
        &self.id
    }

    fn result(reply: &mut Self::Reply) -> &mut SolveResult {
        reply
    }
}

impl Item for VerifyRequest {
    const METHOD: &str = "VerifyStream";
    type Reply = VerifyResponse;

    fn id(&self) -> &str {
        self.instance.as_ref().map_or("", |instance| &instance.id)
    }

    fn result(reply: &mut Self::Reply) -> &mut SolveResult {
        reply.result.get_or_insert_default()
    }
}
