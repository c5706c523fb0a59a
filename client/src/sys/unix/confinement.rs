//! Confines a child with Landlock, for files and signals, and seccomp, for the rest.
//!
//! Both bind the thread that asks for them, and all that it starts. So a thread is made for each
//! child, and no code has to run between `fork` and `exec`.

use crate::sys::child::Access;
use landlock::{
    ABI, Access as _, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    RulesetStatus, Scope, path_beneath_rules,
};
use nix::libc;
use rustix::process::{
    DumpableBehavior, Pid, Resource, Rlimit, getpid, prlimit, set_dumpable_behavior,
};
use rustix::thread::{CapabilitySet, capabilities, gettid, set_capabilities};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule, sock_filter,
};
use std::collections::BTreeMap;
use std::error::Error;
use std::io;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::sync::LazyLock;

/// The system's tools and libraries, and what runtimes ask about the machine.
const SYSTEM: &str = "/bin /lib /lib32 /lib64 /usr/bin /usr/lib /usr/lib32 /usr/lib64 /usr/libexec \
    /usr/include /usr/share /usr/local/bin /usr/local/lib /usr/local/lib64 /usr/local/include \
    /nix/store /gnu/store /proc /sys /dev/zero /dev/random /dev/urandom";
/// How the names start of the settings that runtimes need. The rest of `/etc` may hold secrets.
const SETTINGS: [&str; 7] = ["ld.so", "java", "python", "pypy", "clang", "crypto-pol", "localtime"];
/// With the limit on a file's size, this bounds files that are open but have no name.
const MOST_OPEN_FILES: u64 = 256;

/// Calls that reach other processes, or hold memory or disk where nothing measures it.
const REFUSED: &[i64] = &[
    libc::SYS_setsid,
    libc::SYS_connect,
    libc::SYS_io_uring_setup,
    libc::SYS_ptrace,
    libc::SYS_pidfd_send_signal,
    libc::SYS_setpriority,
    libc::SYS_ioprio_set,
    libc::SYS_shmget,
    libc::SYS_shmat,
    libc::SYS_shmctl,
    libc::SYS_msgget,
    libc::SYS_semget,
    libc::SYS_mq_open,
    libc::SYS_add_key,
    libc::SYS_keyctl,
    libc::SYS_memfd_create,
];
/// Calls that change a file without writing to it, which Landlock does not see.
const REFUSED_TO_PROGRAMS: &[i64] = &[
    libc::SYS_truncate,
    libc::SYS_fallocate,
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
];
/// The older forms of those.
#[cfg(target_arch = "x86_64")]
const OLDER_FORMS: &[i64] = &[
    libc::SYS_chmod,
    libc::SYS_chown,
    libc::SYS_lchown,
    libc::SYS_utime,
    libc::SYS_utimes,
    libc::SYS_futimesat,
];
#[cfg(not(target_arch = "x86_64"))]
const OLDER_FORMS: &[i64] = &[];
/// Calls that are allowed only on the caller itself, which is process 0.
const ONLY_ON_ITSELF: &[i64] = &[
    libc::SYS_prlimit64,
    libc::SYS_sched_setaffinity,
    libc::SYS_sched_setscheduler,
    libc::SYS_sched_setattr,
];
const SIGNALS: &[i64] = &[
    libc::SYS_kill,
    libc::SYS_tkill,
    libc::SYS_tgkill,
    libc::SYS_rt_sigqueueinfo,
    libc::SYS_rt_tgsigqueueinfo,
];
/// From this number on, calls look unknown, as before Linux 6.6. They are further forms of those
/// above, or belong to the x32 interface.
const FIRST_NEW_CALL: u32 = 452;

/// Whether this kernel can confine, which is found by trying.
pub fn is_available() -> bool {
    static WORKS: LazyLock<bool> = LazyLock::new(|| {
        let trial = std::thread::spawn(|| confine_thread(&Access::default(), getpid()).is_ok());
        trial.join().unwrap_or(false)
    });
    *WORKS
}

/// Starts a command that joins `group`, and can never leave it.
pub fn spawn(command: &mut Command, access: &Access, group: Pid) -> io::Result<Child> {
    let start = || {
        confine_thread(access, group).map_err(|error| io::Error::other(error.to_string()))?;
        command.spawn()
    };
    let child = std::thread::scope(|scope| scope.spawn(start).join())
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
    // One byte more than is allowed, so that a file shows when it has passed the limit.
    let size = (Resource::Fsize, access.file_bytes as u64 + 1);
    let count = (!access.is_compiler).then_some((Resource::Nofile, MOST_OPEN_FILES));
    for (resource, most) in [size].into_iter().chain(count) {
        let limit = Rlimit { current: Some(most), maximum: Some(most) };
        // This fails only if the child has ended, or its limit is lower already.
        _ = prlimit(Some(Pid::from_child(&child)), resource, limit);
    }
    Ok(child)
}

fn confine_thread(access: &Access, group: Pid) -> Result<(), Box<dyn Error>> {
    // Landlock does not shield this thread from its child, which could read our memory through it.
    set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
    // Root keeps only its right to other users' files, of which Landlock leaves it the toolchain.
    let mut sets = capabilities(None)?;
    sets.permitted &= CapabilitySet::DAC_OVERRIDE;
    sets.effective &= sets.permitted;
    sets.inheritable = CapabilitySet::empty();
    set_capabilities(None, sets)?;
    let status = restrict_files(access)?;
    if status == RulesetStatus::NotEnforced {
        return Err("this kernel has no Landlock".into());
    }
    let filter = call_filter(access, group, status == RulesetStatus::FullyEnforced)?;
    Ok(seccompiler::apply_filter(&filter)?)
}

fn restrict_files(access: &Access) -> Result<RulesetStatus, RulesetError> {
    static SYSTEM_PATHS: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
        let settings = std::fs::read_dir("/etc").into_iter().flatten().flatten().filter(|entry| {
            SETTINGS.iter().any(|start| entry.file_name().to_string_lossy().starts_with(start))
        });
        let system = SYSTEM.split(' ').map(PathBuf::from).filter(|path| path.exists());
        system.chain(settings.map(|entry| entry.path())).collect()
    });
    let (all, read) = (AccessFs::from_all(ABI::V6), AccessFs::from_read(ABI::V6));
    // We read what a program leaves, so it may make no link to another file, and nothing that
    // blocks.
    let special = AccessFs::MakeSym | AccessFs::MakeFifo | AccessFs::MakeSock;
    let ruleset = Ruleset::default().handle_access(all)?.scope(Scope::from_all(ABI::V6))?;
    let restricted = ruleset
        .create()?
        .add_rules(path_beneath_rules(SYSTEM_PATHS.iter().chain(&access.readable), read))?
        .add_rules(path_beneath_rules(&access.writable, all & !special))?
        .add_rules(path_beneath_rules(["/dev/null"], all))?
        .restrict_self()?;
    Ok(restricted.ruleset)
}

fn call_filter(
    access: &Access,
    group: Pid,
    has_signal_scope: bool,
) -> Result<BpfProgram, Box<dyn Error>> {
    use SeccompCmpOp::{Eq, MaskedEq, Ne};
    let when = |argument, comparison, value: i32| {
        let size = SeccompCmpArgLen::Dword;
        SeccompRule::new(vec![SeccompCondition::new(argument, size, comparison, value as u64)?])
    };
    let id = |process: Pid| process.as_raw_nonzero().get();
    // A call with no rules is always refused.
    let mut refused = BTreeMap::new();
    let mut refuse = |calls: &[i64], rules: &[SeccompRule]| {
        refused.extend(calls.iter().map(|&call| (call, rules.to_vec())));
    };
    refuse(REFUSED, &[]);
    refuse(ONLY_ON_ITSELF, &[when(0, Ne, 0)?]);
    refuse(SIGNALS, &[when(0, Eq, id(getpid()))?, when(0, Eq, id(gettid()))?]);
    refuse(&[libc::SYS_setpgid], &[when(1, Ne, id(group))?]);
    // One of a pair of datagram or raw sockets can still send to any named socket.
    refuse(&[libc::SYS_socketpair], &[when(1, MaskedEq(0b1110), libc::SOCK_DGRAM)?]);
    if !access.is_compiler {
        refuse(&[REFUSED_TO_PROGRAMS, OLDER_FORMS].concat(), &[]);
    }
    if !has_signal_scope {
        refuse(&[libc::SYS_kill, libc::SYS_rt_sigqueueinfo], &[]);
    }
    let refusal = SeccompAction::Errno(libc::EPERM as u32);
    let architecture = std::env::consts::ARCH.try_into()?;
    let filter = SeccompFilter::new(refused, SeccompAction::Allow, refusal, architecture)?;
    Ok([&other_errors()[..], &BpfProgram::try_from(filter)?].concat())
}

/// `seccompiler` gives all refusals one error. These two need their own: a library must fall back
/// from a new call, and a user must see that it was a connection that was refused.
fn other_errors() -> [sock_filter; 5] {
    let step = |code: u32, k| sock_filter { code: code as u16, jt: 0, jf: 1, k };
    let fail = |error: i32| step(libc::BPF_RET, libc::SECCOMP_RET_ERRNO | error as u32);
    [
        step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0),
        step(libc::BPF_JMP | libc::BPF_JGE, FIRST_NEW_CALL),
        fail(libc::ENOSYS),
        step(libc::BPF_JMP | libc::BPF_JEQ, libc::SYS_socket as u32),
        fail(libc::ENETDOWN),
    ]
}
