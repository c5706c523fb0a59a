//! A child in a job object of its own, which ends with it.

use super::pipes::Pipes;
use crate::sys::child::{Access, Sample, Usage};
use process_wrap::std::{ChildWrapper, CommandWrap, JobObject};
use std::io;
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::Duration;
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};
use win32job::utils::get_process_memory_info;
use win32job::{ExtendedLimitInfo, Job};

const CREATE_SUSPENDED: u32 = 0x4;
/// Keeps the console's Ctrl-C from the child, which would otherwise seem to have crashed.
const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

/// Windows has no Ctrl-Z.
pub fn suspensions() -> usize {
    0
}

/// A child inherits no limits here: its stack is fixed when it is linked.
pub fn set_inherited_limits(_stack_bytes: usize) {}

/// Nothing confines a child here.
pub fn can_confine() -> bool {
    false
}

/// A child and its descendants. Dropping it kills them, and so does the end of this process.
pub struct ProcessTree {
    child: Box<dyn ChildWrapper>,
    handle: isize,
    job: Job,
    system: System,
}

impl ProcessTree {
    pub fn spawn(mut command: Command, _: Option<&Access>) -> io::Result<(Self, Pipes)> {
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        let mut handle = 0;
        // The child joins the job before it can start others. `JobObject` then resumes it and can
        // kill it, but does not expose its own job, which is why there are two.
        let mut child = CommandWrap::from(command).wrap(JobObject).spawn_with(|command| {
            command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP);
            let mut child = command.spawn()?;
            handle = child.as_raw_handle() as isize;
            job.assign_process(handle).inspect_err(|_| _ = child.kill())?;
            Ok(child)
        })?;
        let pipes = Pipes::new(child.stdout().take(), child.stderr().take());
        Ok((Self { child, handle, job, system: System::new() }, pipes))
    }

    pub fn has_exited(&mut self) -> io::Result<bool> {
        Ok(self.child.inner_mut().try_wait()?.is_some())
    }

    pub fn sample(&mut self) -> Sample {
        Sample { memory: self.memory(), cpu_time: self.cpu_time(), is_runnable: false }
    }

    fn cpu_time(&self) -> Duration {
        let times = self.job.query_basic_and_io_accounting_info();
        times.map_or(Duration::ZERO, |times| times.total_user_time + times.total_kernel_time)
    }

    /// The resident bytes of all its processes.
    fn memory(&mut self) -> usize {
        let members = self.job.query_process_id_list().unwrap_or_default();
        let members: Vec<_> = members.into_iter().map(Pid::from).collect();
        // `sysinfo` lists every process, which a program with no children is spared.
        if members.len() < 2 {
            return get_process_memory_info(self.handle).map_or(0, |info| info.working_set_size);
        }
        let memory = ProcessRefreshKind::nothing().with_memory();
        self.system.refresh_processes_specifics(ProcessesToUpdate::Some(&members), true, memory);
        let found = members.iter().filter_map(|&id| self.system.process(id));
        found.map(|process| process.memory() as usize).sum()
    }

    /// Kills whatever still runs.
    pub fn finish(&mut self) -> io::Result<Usage> {
        _ = self.child.start_kill();
        let status = self.child.inner_mut().wait()?;
        let memory = get_process_memory_info(self.handle);
        let peak_memory = memory.map_or(0, |info| info.peak_working_set_size);
        Ok(Usage { status, cpu_time: self.cpu_time(), peak_memory, is_peak_inherited: false })
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        // Its files cannot be removed until it has ended.
        _ = self.finish();
    }
}
