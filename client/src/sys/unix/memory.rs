//! Resident memory. On Linux it is read from `/proc` directly, which is cheaper than `sysinfo`.

#[cfg(not(target_os = "linux"))]
pub use portable::of_group;
#[cfg(target_os = "linux")]
pub use procfs::of_group;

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

#[cfg(target_os = "linux")]
mod procfs {
    use rustix::process::Pid;
    use std::fs;

    /// The resident bytes of all processes in a group.
    pub fn of_group(group: Pid) -> usize {
        let resident_pages = |entry: fs::DirEntry| {
            entry.file_name().to_str()?.parse::<u32>().ok()?;
            let stat = fs::read(entry.path().join("stat")).ok()?;
            // The name in brackets may hold anything. After it, the group is the third field and
            // the pages are the 22nd.
            let after_name = stat.rsplit(|&byte| byte == b')').next()?;
            let mut fields = str::from_utf8(after_name).ok()?.split_whitespace();
            if fields.nth(2)?.parse() != Ok(group.as_raw_nonzero().get()) {
                return None;
            }
            fields.nth(18)?.parse::<usize>().ok()
        };
        let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
        processes.filter_map(resident_pages).sum::<usize>() * rustix::param::page_size()
    }
}

#[cfg(any(test, not(target_os = "linux")))]
mod portable {
    use rustix::process::Pid;
    use std::sync::{LazyLock, Mutex, PoisonError};
    use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

    /// The resident bytes of all processes in a group.
    pub fn of_group(group: Pid) -> usize {
        // Only the first look at a process is costly, so the table is kept.
        static SYSTEM: LazyLock<Mutex<System>> = LazyLock::new(Mutex::default);
        let mut system = SYSTEM.lock().unwrap_or_else(PoisonError::into_inner);
        let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, memory);
        let is_member = |pid: sysinfo::Pid| {
            let pid = nix::unistd::Pid::from_raw(pid.as_u32() as i32);
            nix::unistd::getpgid(Some(pid))
                .is_ok_and(|found| found.as_raw() == group.as_raw_nonzero().get())
        };
        let members = system.processes().values().filter(|process| is_member(process.pid()));
        members.map(|process| process.memory() as usize).sum()
    }

    #[test]
    fn a_group_holds_what_its_members_have_touched() {
        let touched = std::hint::black_box(vec![1u8; 64 << 20]);
        assert!(of_group(rustix::process::getpgrp()) >= touched.len());
        assert_eq!(of_group(Pid::from_raw(i32::MAX).unwrap()), 0);
    }
}
