//! The guard's lower layer: Landlock and seccomp keep a process from changing the world, whatever
//! code runs in it. Given bounds, they keep its reads inside those too, and allow writes there.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use landlock::{
    ABI, Access, AccessFs, AccessNet, PathBeneath, PathFd, Ruleset, RulesetAttr,
    RulesetCreatedAttr, RulesetStatus, Scope, make_bitflags, path_beneath_rules,
};
use libc::c_long;
use seccompiler::SeccompCmpOp::{Eq, MaskedEq, Ne};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use super::Bounds;

/// The newest Landlock that the rules were written for. Older kernels enforce what they know, and
/// the list of system calls covers the rest.
const LANDLOCK: ABI = ABI::V6;

/// All that a JVM may ask of the kernel. Any other call fails with `ENOSYS`, which makes the C
/// library fall back to an older one. Landlock decides what may be opened for writing.
#[rustfmt::skip]
const ALLOWED: &[c_long] = {
    use libc::*;
    &[
        // Reading files, and using descriptors that are open.
        SYS_openat, SYS_close, SYS_read, SYS_readv, SYS_pread64, SYS_preadv, SYS_write, SYS_writev,
        SYS_lseek, SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat,
        SYS_faccessat2, SYS_readlinkat, SYS_getdents64, SYS_getcwd, SYS_fchdir, SYS_chdir, SYS_dup,
        SYS_dup3, SYS_fcntl, SYS_ioctl, SYS_fsync, SYS_fdatasync, SYS_sendfile, SYS_getxattr,
        SYS_lgetxattr, SYS_fgetxattr, SYS_listxattr, SYS_flistxattr,
        // Pipes and polling within the process, and its socket to the engine.
        SYS_pipe2, SYS_socketpair, SYS_sendto, SYS_recvfrom, SYS_shutdown, SYS_ppoll, SYS_pselect6,
        SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_eventfd2, SYS_inotify_init1,
        SYS_inotify_add_watch, SYS_inotify_rm_watch,
        // Memory.
        SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_mincore,
        SYS_msync, SYS_membarrier, SYS_get_mempolicy,
        // Threads and their signals.
        SYS_clone, SYS_exit, SYS_exit_group, SYS_futex, SYS_set_robust_list, SYS_rseq,
        SYS_set_tid_address, SYS_sched_yield, SYS_prctl, SYS_tgkill, SYS_rt_sigaction,
        SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigtimedwait,
        SYS_sigaltstack, SYS_restart_syscall,
        // Time, and facts about the process and the machine.
        SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_nanosleep, SYS_clock_nanosleep,
        SYS_times, SYS_getrusage, SYS_getrandom, SYS_getpid, SYS_getppid, SYS_gettid, SYS_getuid,
        SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getgroups, SYS_getpriority, SYS_prlimit64,
        SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler, SYS_getcpu, SYS_sysinfo,
        SYS_uname,
    ]
};

/// The older twins of allowed calls, which only some processors have.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const ALLOWED_OLD: &[c_long] = {
    use libc::*;
    &[
        SYS_open, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_dup2, SYS_pipe, SYS_poll,
        SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_inotify_init, SYS_time, SYS_getrlimit,
        SYS_arch_prctl,
    ]
};
#[cfg(not(target_arch = "x86_64"))]
const ALLOWED_OLD: &[c_long] = &[];

/// What a process that may write needs too. Landlock decides where each works; it does not judge
/// changes of permissions, owners or times, so those stay out. So do links.
#[rustfmt::skip]
const WRITING: &[c_long] = {
    use libc::*;
    &[
        SYS_pwrite64, SYS_pwritev, SYS_ftruncate, SYS_copy_file_range, SYS_fadvise64, SYS_mkdirat,
        SYS_unlinkat, SYS_renameat2,
        #[cfg(not(target_arch = "riscv64"))] SYS_renameat,
        #[cfg(target_arch = "x86_64")] SYS_mkdir,
        #[cfg(target_arch = "x86_64")] SYS_rmdir,
        #[cfg(target_arch = "x86_64")] SYS_unlink,
        #[cfg(target_arch = "x86_64")] SYS_rename,
    ]
};

/// What a JVM reads besides its JDK. Without some of these it goes wrong in silence.
#[rustfmt::skip]
const SYSTEM_FILES: &[&str] = &[
    "/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache",
    "/usr/share/locale", "/usr/share/zoneinfo", "/etc/localtime", "/etc/timezone",
    "/usr/share/fonts", "/usr/share/fontconfig", "/etc/fonts", "/var/cache/fontconfig",
    "/etc/passwd", "/etc/group", "/etc/nsswitch.conf",
    "/dev/null", "/dev/zero", "/dev/random", "/dev/urandom",
    "/proc/self", "/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/proc/cgroups",
    "/sys/devices/system/cpu", "/sys/fs/cgroup", "/sys/kernel/mm/transparent_hugepage",
];

/// Confines the calling thread, and the threads that it starts, for good. Each half is applied
/// even if the other is missing; the error names the first that is.
pub fn confine(bounds: Option<&Bounds>) -> anyhow::Result<()> {
    let files = restrict_files(bounds).context("Landlock is not available");
    let writes = bounds.is_some_and(|bounds| bounds.writable.is_some());
    let calls = restrict_calls(writes).context("seccomp is not available");
    files.and(calls)
}

fn restrict_files(bounds: Option<&Bounds>) -> anyhow::Result<()> {
    let reading = make_bitflags!(AccessFs::{ReadFile | ReadDir});
    let writing = make_bitflags!(AccessFs::{
        WriteFile | Truncate | MakeReg | MakeDir | RemoveFile | RemoveDir | Refer
    });
    let mut handled = AccessFs::from_write(LANDLOCK) | AccessFs::Execute;
    let (mut readable, mut writable) = (Vec::new(), None);
    if let Some(bounds) = bounds {
        handled |= reading;
        readable.extend(SYSTEM_FILES.iter().map(Path::new));
        readable.extend(bounds.readable.iter().map(PathBuf::as_path));
        writable = bounds.writable.as_ref();
    }
    // The JDK closes a standard stream by putting /dev/null in its place.
    let null =
        PathBeneath::new(PathFd::new("/dev/null")?, AccessFs::WriteFile | AccessFs::Truncate);
    let status = Ruleset::default()
        .handle_access(handled)?
        .handle_access(AccessNet::from_all(LANDLOCK))?
        .scope(Scope::from_all(LANDLOCK))?
        .create()?
        .add_rule(null)?
        // These pass over what does not exist.
        .add_rules(path_beneath_rules(readable, reading))?
        .add_rules(path_beneath_rules(writable, writing))?
        .restrict_self()?;
    ensure!(status.ruleset != RulesetStatus::NotEnforced, "the kernel lacks it or has it off");
    Ok(())
}

fn restrict_calls(writes: bool) -> anyhow::Result<()> {
    let architecture = std::env::consts::ARCH.try_into()?;
    let errno = |code: i32| SeccompAction::Errno(code as u32);
    let allowed = [ALLOWED, ALLOWED_OLD, if writes { WRITING } else { &[] }].concat();
    let allowed = allowed.into_iter().map(|call| (call, Vec::new()));
    // Of two filters that refuse a call, the later one chooses the error. Neither allows
    // installing a filter once it is in force, but for the first, which lets the second in.
    let allowed = allowed.chain([(libc::SYS_seccomp, Vec::new())]).collect();
    let filters = [
        SeccompFilter::new(allowed, errno(libc::ENOSYS), SeccompAction::Allow, architecture)?,
        SeccompFilter::new(
            refused(writes)?,
            SeccompAction::Allow,
            errno(libc::EACCES),
            architecture,
        )?,
    ];
    for filter in filters {
        seccompiler::apply_filter(&BpfProgram::try_from(filter)?)?;
    }
    Ok(())
}

/// The calls that fail with `EACCES`: for each, any one rule whose conditions all hold.
fn refused(writes: bool) -> anyhow::Result<BTreeMap<c_long, Vec<SeccompRule>>> {
    // Linux's own numbers, which the `libc` crate does not have for every C library.
    const F_SETSIG: i32 = 10;
    const F_SETOWN_EX: i32 = 15;
    const SOCK_TYPE_MASK: u64 = 0xf;
    let rule = |conditions: &[(u8, SeccompCmpOp, i32)]| -> anyhow::Result<SeccompRule> {
        let conditions = conditions.iter().map(|(argument, operator, value)| {
            let value = (*value as u32).into();
            SeccompCondition::new(*argument, SeccompCmpArgLen::Dword, operator.clone(), value)
        });
        Ok(SeccompRule::new(conditions.collect::<Result<_, _>>()?)?)
    };
    let any = |argument, operator: SeccompCmpOp, values: &[i32]| {
        let rules = values.iter().map(|&value| rule(&[(argument, operator.clone(), value)]));
        rules.collect::<anyhow::Result<Vec<_>>>()
    };
    // Before its third version, Landlock lets a read-only open truncate.
    let truncating =
        |flags| any(flags, MaskedEq((libc::O_ACCMODE | libc::O_TRUNC) as u64), &[libc::O_TRUNC]);
    let mut harmless_ioctls = vec![libc::FIONREAD, libc::FIONBIO, libc::TCGETS, libc::TIOCGWINSZ];
    if writes {
        // A full run has a terminal, whose echo it turns off to read a password.
        harmless_ioctls.extend([libc::TCSETS, libc::TCSETSW]);
    }
    let other_ioctls: Vec<_> =
        harmless_ioctls.iter().map(|&request| (1, Ne, request as i32)).collect();
    let signalling = [libc::F_SETOWN, F_SETOWN_EX, F_SETSIG, libc::F_SETLEASE];
    let unconnected = [libc::SOCK_DGRAM, libc::SOCK_RAW];
    Ok(BTreeMap::from([
        // Harmless programs probe for these, and carry on when refused.
        (libc::SYS_socket, Vec::new()),
        (libc::SYS_execve, Vec::new()),
        (libc::SYS_seccomp, Vec::new()),
        (libc::SYS_clone, any(0, MaskedEq(libc::CLONE_THREAD as u64), &[0])?),
        (libc::SYS_tgkill, any(0, Ne, &[std::process::id() as i32])?),
        (libc::SYS_prlimit64, any(0, Ne, &[0])?),
        (libc::SYS_prctl, any(0, Eq, &[libc::PR_SET_PDEATHSIG])?),
        (libc::SYS_fcntl, any(1, Eq, &signalling)?),
        (libc::SYS_socketpair, any(1, MaskedEq(SOCK_TYPE_MASK), &unconnected)?),
        (libc::SYS_ioctl, vec![rule(&other_ioctls)?]),
        (libc::SYS_openat, truncating(2)?),
        #[cfg(target_arch = "x86_64")]
        (libc::SYS_open, truncating(1)?),
    ]))
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::net::{TcpListener, TcpStream};
    use std::os::unix::fs::PermissionsExt;
    use std::process::{Command, Stdio};

    #[test]
    fn a_confined_thread_reads_and_changes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let (kept, new) = (folder.path().join("kept"), folder.path().join("new"));
        fs::write(&kept, "precious").unwrap();
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let mut bystander = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
        let confined = || {
            super::confine(None).unwrap();
            assert_eq!(fs::read_to_string(&kept).unwrap(), "precious");
            fs::write("/dev/null", "").unwrap();
            let pid = rustix::process::Pid::from_child(&bystander);
            let attempts = [
                fs::write(&kept, ""),
                fs::write(&new, ""),
                fs::create_dir(&new),
                fs::remove_file(&kept),
                fs::rename(&kept, &new),
                fs::hard_link(&kept, &new),
                fs::set_permissions(&kept, fs::Permissions::from_mode(0o777)),
                fs::File::open(&kept).and_then(|file| file.set_modified(std::time::UNIX_EPOCH)),
                TcpStream::connect(address).map(drop),
                Command::new("true").status().map(drop),
                rustix::process::kill_process(pid, rustix::process::Signal::KILL)
                    .map_err(Into::into),
            ];
            assert!(attempts.iter().all(Result::is_err), "{attempts:?}");
        };
        std::thread::scope(|scope| scope.spawn(confined).join().unwrap());
        assert!(bystander.wait().unwrap().success());
    }
}
