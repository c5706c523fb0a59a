//! Resident memory, read from `/proc`. Where there is none, everything reads as zero.

use rustix::process::Pid;
use std::fs;

/// The resident bytes of all processes in a group.
pub fn of_group(group: Pid) -> usize {
    let resident_pages = |entry: fs::DirEntry| {
        entry.file_name().to_str()?.parse::<u32>().ok()?;
        let stat = fs::read(entry.path().join("stat")).ok()?;
        // The name in brackets may hold anything. After it, the group is third and the pages 22nd.
        let mut fields =
            str::from_utf8(stat.rsplit(|&byte| byte == b')').next()?).ok()?.split_whitespace();
        (fields.nth(2)?.parse() == Ok(group.as_raw_nonzero().get()))
            .then(|| fields.nth(18)?.parse::<usize>().ok())?
    };
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(resident_pages).sum::<usize>()
        * rustix::param::page_size()
}

/// The most bytes that this process has had resident.
pub fn own_peak() -> usize {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kibibytes = status.lines().find_map(|line| {
        line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse::<usize>().ok()
    });
    kibibytes.unwrap_or(0) << 10
}
