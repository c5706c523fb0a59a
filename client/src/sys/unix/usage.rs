//! What a process group uses. On Linux it is read from `/proc`, which is cheaper than `sysinfo`.

use rustix::process::Pid;

#[cfg(not(target_os = "linux"))]
pub use portable::sample;
#[cfg(target_os = "linux")]
pub use procfs::sample;

/// The least peak that the system reports for a child. On Linux it starts at its parent's.
pub fn inherited_peak() -> usize {
    let kibibytes = own_status("VmHWM:").and_then(|value| value.parse::<usize>().ok());
    kibibytes.unwrap_or(0) << 10
}

/// One value from Linux's status file for this process.
pub fn own_status(label: &str) -> Option<String> {
    let status = std::fs::read("/proc/self/status").ok()?;
    String::from_utf8_lossy(&status)
        .lines()
        .find_map(|line| line.strip_prefix(label)?.split_whitespace().next().map(String::from))
}

pub fn is_in(group: Pid, process: u32) -> bool {
    // A kernel thread is in group 0, which only `nix` can represent.
    let found = nix::unistd::getpgid(Some(nix::unistd::Pid::from_raw(process as i32)));
    found.is_ok_and(|found| found.as_raw() == group.as_raw_nonzero().get())
}

#[cfg(target_os = "linux")]
mod procfs {
    use crate::sys::child::Sample;
    use rustix::param::{clock_ticks_per_second, page_size};
    use std::fs;
    use std::path::Path;
    use std::time::Duration;

    /// A thread costs the kernel memory and an id. Counting it keeps a program from using all ids.
    const THREAD_BYTES: usize = 64 << 10;

    /// The fields of a `stat` file from the third on. The name before them may hold anything.
    fn stat(folder: &Path) -> Option<String> {
        let stat = fs::read(folder.join("stat")).ok()?;
        Some(str::from_utf8(stat.rsplit(|&byte| byte == b')').next()?).ok()?.trim_start().into())
    }

    pub fn sample(is_member: impl Fn(u32) -> bool) -> Sample {
        let entries = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten();
        let is_wanted = |process: &fs::DirEntry| {
            process.file_name().to_string_lossy().parse().is_ok_and(&is_member)
        };
        let mut sample = Sample::default();
        for process in entries("/proc".as_ref()).filter(is_wanted).map(|entry| entry.path()) {
            let Some(fields) = stat(&process) else { continue };
            let field = |number: usize| fields.split(' ').nth(number - 3)?.parse::<u64>().ok();
            // User and system time, its own and that of the children that it has waited for.
            let ticks: u64 = (14..=17).filter_map(field).sum();
            sample.cpu_time += Duration::from_secs(ticks) / clock_ticks_per_second() as u32;
            let [threads, pages] = [20, 24].map(|number| field(number).unwrap_or(0) as usize);
            sample.memory += pages * page_size() + threads * THREAD_BYTES;
            sample.is_runnable |= entries(&process.join("task"))
                .any(|thread| stat(&thread.path()).is_some_and(|state| state.starts_with('R')));
        }
        sample
    }
}

#[cfg(any(test, not(target_os = "linux")))]
mod portable {
    use crate::sys::child::Sample;
    use parking_lot::Mutex;
    use std::sync::LazyLock;
    use std::time::Duration;
    use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

    pub fn sample(is_member: impl Fn(u32) -> bool) -> Sample {
        // Only the first look at a process is costly, so the table is kept.
        static SYSTEM: LazyLock<Mutex<System>> = LazyLock::new(Mutex::default);
        let mut system = SYSTEM.lock();
        let wanted = ProcessRefreshKind::nothing().without_tasks().with_memory().with_cpu();
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
        let mut sample = Sample::default();
        for (id, process) in system.processes() {
            if is_member(id.as_u32()) {
                sample.memory += process.memory() as usize;
                sample.cpu_time += Duration::from_millis(process.accumulated_cpu_time());
            }
        }
        sample
    }
}

#[cfg(test)]
mod tests {
    use super::portable::sample;

    #[test]
    fn a_group_holds_what_its_members_have_used() {
        let touched = std::hint::black_box(vec![1u8; 64 << 20]);
        let own = sample(|process| super::is_in(rustix::process::getpgrp(), process));
        assert!(own.memory >= touched.len() && !own.cpu_time.is_zero());
        assert_eq!(sample(|_| false).memory, 0);
    }
}
