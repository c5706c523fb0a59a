//! Performs tasks on several threads, and gives back their outputs in order.

use crate::exit::Outcome;
use parking_lot::Mutex;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

/// How many finished tasks may wait for an earlier one, beyond one for each thread.
const SPARE_OUTPUTS: usize = 16;

/// Where a task's output will arrive. `None` comes after the last.
type Slot<T> = Receiver<Option<T>>;

/// The tasks that are left, and the line in which the slots of those that were taken wait.
type Queue<I, T> = Mutex<(I, Sender<Slot<T>>)>;

/// Each thread performs its tasks with a function from `new_worker`, and this one calls `write`.
///
/// A thread that only wrote would have to be woken for each output, so this one takes tasks too,
/// unless they `may_wait` for a pipe or a daemon while others have outputs for it. After an error
/// it returns at once: threads that wait for a pipe are left behind.
pub(super) fn map<I, T, W>(
    mut tasks: I,
    (threads, may_wait): (usize, bool),
    new_worker: impl Fn() -> W,
    mut write: impl FnMut(T) -> Outcome,
) -> Outcome
where
    I: Iterator<Item: Send> + Send + 'static,
    T: Send + 'static,
    W: FnMut(I::Item) -> T + Send + 'static,
{
    let first = tasks.next();
    let others = match tasks.size_hint() {
        (_, Some(0)) => 0,
        _ => threads - usize::from(!may_wait || threads == 1),
    };
    let (line, slots) = mpsc::channel();
    let queue = Arc::new(Mutex::new((first.into_iter().chain(tasks), line)));
    let (tickets, used_tickets) = mpsc::sync_channel(threads + SPARE_OUTPUTS);
    let start = |_: &usize| {
        let (queue, tickets, mut worker) = (queue.clone(), tickets.clone(), new_worker());
        let work = move || while tickets.send(()).is_ok() && perform(&queue, &mut worker) {};
        std::thread::Builder::new().spawn(work).is_ok()
    };
    // If the system refuses a thread, the others do its share.
    let mut helps = (0..others).filter(start).count() == 0 || !may_wait;
    let mut worker = new_worker();
    let mut help = || {
        let has_room = helps && tickets.try_send(()).is_ok();
        helps &= !has_room || perform(&queue, &mut worker);
        has_room
    };
    while let Some(output) = receive(&receive(&slots, &mut help), &mut help) {
        _ = used_tickets.recv();
        write(output)?;
    }
    Ok(())
}

/// Performs the next task. False if there is none.
fn perform<I: Iterator, T>(queue: &Queue<I, T>, worker: impl FnMut(I::Item) -> T) -> bool {
    let (sender, slot) = mpsc::sync_channel(1);
    let mut queue = queue.lock();
    let task = queue.1.send(slot).ok().and_then(|()| queue.0.next());
    drop(queue);
    let was_there = task.is_some();
    sender.send(task.map(worker)).is_ok() && was_there
}

/// Calls `help` in place of waiting, for as long as that finds work.
fn receive<T>(receiver: &Receiver<T>, mut help: impl FnMut() -> bool) -> T {
    loop {
        match receiver.try_recv() {
            Ok(value) => return value,
            Err(_) if help() => {}
            Err(_) => return receiver.recv().expect("another thread has panicked"),
        }
    }
}
