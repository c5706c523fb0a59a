//! Why the engine does not serve a call.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// Too many bytes are held at the moment.
    QueueFull,
    /// One request is larger than the whole queue.
    LargerThanQueue,
    /// This many streams are open already.
    TooManyStreams(usize),
    /// The caller left its results unread for the stall time.
    ResultsUnread,
    CallerGone,
    /// A job panicked outside any one search, or no thread could be started for it.
    JobFailed,
}
