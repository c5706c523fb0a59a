//! A child in a process group of its own, which ends with it.

use super::memory;
use super::pipes::Pipes;
use rustix::process::{
    Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions, getrlimit, kill_process_group, setrlimit,
    waitid,
};
use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};
use std::time::Duration;
use wait4::Wait4;

/// Held for reading while a child starts, so that a suspension misses none.
static STARTING: RwLock<()> = RwLock::new(());
static SUSPENSIONS: AtomicUsize = AtomicUsize::new(0);

/// The groups whose leaders are not reaped yet, so that their ids cannot have passed to strangers.
fn live_groups() -> MutexGuard<'static, Vec<Pid>> {
    static GROUPS: Mutex<Vec<Pid>> = Mutex::new(Vec::new());
    GROUPS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Stops every child for as long as `suspend` takes.
pub(super) fn with_children_stopped(suspend: impl FnOnce()) {
    let _starting = STARTING.write();
    let groups = live_groups();
    let signal_all = |signal| {
        SUSPENSIONS.fetch_add(1, Ordering::SeqCst);
        groups.iter().for_each(|&group| _ = kill_process_group(group, signal));
    };
    signal_all(Signal::STOP);
    suspend();
    signal_all(Signal::CONT);
}

/// A number that changes whenever Ctrl-Z stops the children, and whenever they continue.
pub fn suspensions() -> usize {
    SUSPENSIONS.load(Ordering::SeqCst)
}

/// Gives children a stack of this size and no core dumps, as far as the system allows.
pub fn set_inherited_limits(stack_bytes: usize) {
    let stack = getrlimit(Resource::Stack);
    let wanted = (stack_bytes as u64).min(stack.maximum.unwrap_or(u64::MAX));
    // macOS refuses a size that is not a whole number of pages.
    let wanted = wanted - wanted % rustix::param::page_size() as u64;
    let current = stack.current.map(|current| current.max(wanted));
    _ = setrlimit(Resource::Stack, Rlimit { current, ..stack });
    _ = setrlimit(Resource::Core, Rlimit { current: Some(0), ..getrlimit(Resource::Core) });
}

/// How a child ended, and what it used.
pub struct Usage {
    pub status: ExitStatus,
    pub cpu_time: Duration,
    /// In bytes.
    pub peak_memory: usize,
    /// Whether the peak is only an upper bound, because it is this process's own.
    pub is_peak_inherited: bool,
}

/// A child and its descendants. Dropping it kills them.
pub struct ProcessTree {
    child: Child,
    is_reaped: bool,
}

impl ProcessTree {
    pub fn spawn(mut command: Command) -> io::Result<(Self, Pipes)> {
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).process_group(0);
        let _starting = STARTING.read();
        let mut tree = Self { child: command.spawn()?, is_reaped: false };
        live_groups().push(tree.group());
        let pipes = Pipes::new(tree.child.stdout.take(), tree.child.stderr.take())?;
        Ok((tree, pipes))
    }

    fn group(&self) -> Pid {
        Pid::from_child(&self.child)
    }

    pub fn has_exited(&mut self) -> io::Result<bool> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let status = waitid(WaitId::Pid(self.group()), options)?;
        // macOS reports a stopped child even when it is not asked to.
        Ok(status.is_some_and(|status| !status.stopped() && !status.continued()))
    }

    /// The resident bytes of all its processes.
    pub fn memory(&mut self) -> usize {
        memory::of_group(self.group())
    }

    /// Kills whatever still runs.
    pub fn finish(mut self) -> io::Result<Usage> {
        let wait4::ResUse { status, rusage } = self.reap()?;
        let peak_memory = rusage.maxrss as usize;
        Ok(Usage {
            status,
            cpu_time: rusage.utime + rusage.stime,
            peak_memory,
            is_peak_inherited: peak_memory <= memory::inherited_peak(),
        })
    }

    fn reap(&mut self) -> io::Result<wait4::ResUse> {
        let group = self.group();
        _ = kill_process_group(group, Signal::KILL);
        // The child may have left its group.
        _ = self.child.kill();
        live_groups().retain(|&live| live != group);
        self.is_reaped = true;
        self.child.wait4()
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        if !self.is_reaped {
            _ = self.reap();
        }
    }
}
