//! How much memory the system lets this process use.

/// The least of the machine's memory, the limits of the process's control groups, and its limits
/// on address space and data, in bytes.
#[cfg(target_os = "linux")]
pub fn usable_memory() -> usize {
    least_limit(|path| std::fs::read_to_string(path).unwrap_or_default())
}

/// The machine's memory, in bytes.
#[cfg(not(target_os = "linux"))]
pub fn usable_memory() -> usize {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    system.total_memory().try_into().ok().filter(|&bytes| bytes > 0).unwrap_or(usize::MAX)
}

/// `read` gives a file's text, or nothing. No limit is written as a word, or as a huge number.
#[cfg(target_os = "linux")]
fn least_limit(read: impl Fn(&str) -> String) -> usize {
    let number = |text: &str, name: &str| -> Option<usize> {
        text.split_once(name)?.1.split_whitespace().next()?.parse().ok()
    };
    let machine = number(&read("/proc/meminfo"), "MemTotal:").map(|kib| kib.saturating_mul(1024));
    let own = read("/proc/self/limits");
    let mut limits = vec![machine, number(&own, "address space"), number(&own, "data size")];
    for line in read("/proc/self/cgroup").lines() {
        let (root, file, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => ("/sys/fs/cgroup", "memory.max", group),
            [_, "memory", group] => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", group),
            _ => continue,
        };
        // A group is bound by those above it. A container may see its own group as the root.
        for group in std::path::Path::new(group).ancestors() {
            limits.push(read(&format!("{root}{}/{file}", group.display())).trim().parse().ok());
        }
    }
    limits.into_iter().flatten().min().unwrap_or(usize::MAX)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;
    use std::path::Path;

    #[test]
    fn the_least_limit_of_any_kind_counts() {
        let machine = ("/proc/meminfo", "MemTotal:       8 kB\nMemFree:        1 kB\n");
        let least = |files: &[(&str, &str)]| {
            least_limit(|path| {
                let is_asked = |file: &&(&str, &str)| Path::new(file.0) == Path::new(path);
                files.iter().chain([&machine]).find(is_asked).map_or("", |file| file.1).into()
            })
        };
        assert_eq!(least(&[]), 8192);
        let limits =
            "Max data size  unlimited  unlimited  bytes\nMax address space  700  900  bytes";
        assert_eq!(least(&[("/proc/self/limits", limits)]), 700);
        let service = [
            ("/proc/self/cgroup", "0::/system.slice/puzzled.service\n"),
            ("/sys/fs/cgroup/system.slice/puzzled.service/memory.max", "max\n"),
            ("/sys/fs/cgroup/system.slice/memory.max", "600\n"),
        ];
        assert_eq!(least(&service), 600);
        let old_container = [
            ("/proc/self/cgroup", "5:cpu,cpuacct:/docker/1f\n4:memory:/docker/1f\n"),
            ("/sys/fs/cgroup/memory/memory.limit_in_bytes", "500\n"),
        ];
        assert_eq!(least(&old_container), 500);
        assert!((1 << 20..usize::MAX).contains(&usable_memory()));
    }
}
