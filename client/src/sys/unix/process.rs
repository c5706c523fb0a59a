//! A child in a process group of its own, which ends with it.

use super::pipes::Pipes;
use super::{confinement, usage};
use crate::sys::child::{Access, Sample, Usage};
use parking_lot::{Mutex, RwLock};
use rustix::process::{
    Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions, getrlimit, kill_process_group, setrlimit,
    waitid,
};
use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use wait4::Wait4;

pub use confinement::is_available as can_confine;

/// Held for reading while a child starts, so that a suspension misses none.
static STARTING: RwLock<()> = RwLock::new(());
static SUSPENSIONS: AtomicUsize = AtomicUsize::new(0);

/// The groups whose leaders are not reaped yet, so that their ids cannot have passed to strangers.
static LIVE_GROUPS: Mutex<Vec<Pid>> = Mutex::new(Vec::new());

/// Stops every child for as long as `suspend` takes.
pub(super) fn with_children_stopped(suspend: impl FnOnce()) {
    let _starting = STARTING.write();
    let groups = LIVE_GROUPS.lock();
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

/// Starts the leader of a group for a confined child to join, since the call that lets a child lead
/// a group would also let its children leave it. The guard ends the group when its input closes,
/// which it does even if this process is killed.
fn start_guard() -> io::Result<Child> {
    let mut guard = Command::new("/bin/sh");
    guard.args(["-c", "read line; kill -s KILL 0"]).env_clear().process_group(0);
    guard.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()
}

/// A child and its descendants. Dropping it kills them.
pub struct ProcessTree {
    child: Child,
    guard: Option<Child>,
    is_reaped: bool,
}

impl ProcessTree {
    /// With an `access`, the child is confined to it, if the system can do that.
    pub fn spawn(mut command: Command, access: Option<&Access>) -> io::Result<(Self, Pipes)> {
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let _starting = STARTING.read();
        let (child, guard) = match access.filter(|_| can_confine()) {
            None => (command.process_group(0).spawn()?, None),
            Some(access) => {
                let mut guard = start_guard()?;
                command.process_group(guard.id() as i32);
                let child = confinement::spawn(&mut command, access, Pid::from_child(&guard));
                (child.inspect_err(|_| _ = guard.wait())?, Some(guard))
            }
        };
        let mut tree = Self { child, guard, is_reaped: false };
        LIVE_GROUPS.lock().push(tree.group());
        let pipes = Pipes::new(tree.child.stdout.take(), tree.child.stderr.take())?;
        Ok((tree, pipes))
    }

    fn group(&self) -> Pid {
        Pid::from_child(self.guard.as_ref().unwrap_or(&self.child))
    }

    pub fn has_exited(&mut self) -> io::Result<bool> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let status = waitid(WaitId::Pid(Pid::from_child(&self.child)), options)?;
        // macOS reports a stopped child even when it is not asked to.
        Ok(status.is_some_and(|status| !status.stopped() && !status.continued()))
    }

    pub fn sample(&mut self) -> Sample {
        let (group, guard) = (self.group(), self.guard.as_ref().map(Child::id));
        usage::sample(|process| Some(process) != guard && usage::is_in(group, process))
    }

    /// Kills whatever still runs.
    pub fn finish(&mut self) -> io::Result<Usage> {
        let group = self.group();
        _ = kill_process_group(group, Signal::KILL);
        // A child that is not confined may have left its group.
        _ = self.child.kill();
        LIVE_GROUPS.lock().retain(|&live| live != group);
        self.is_reaped = true;
        _ = self.guard.as_mut().map(Child::wait);
        let wait4::ResUse { status, rusage } = self.child.wait4()?;
        let (cpu_time, peak_memory) = (rusage.utime + rusage.stime, rusage.maxrss as usize);
        let is_peak_inherited = peak_memory <= usage::inherited_peak();
        Ok(Usage { status, cpu_time, peak_memory, is_peak_inherited })
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        if !self.is_reaped {
            _ = self.finish();
        }
    }
}
