//! Stands in for a kernel that cannot enforce the guard.

use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

/// Runs `test` on a thread for which Landlock and seccomp do not exist, nor for what it starts.
pub fn without_kernel_guard(test: impl FnOnce() + Send) {
    let missing = [libc::SYS_landlock_create_ruleset, libc::SYS_seccomp].map(|call| (call, vec![]));
    let architecture = std::env::consts::ARCH.try_into().expect("a known processor");
    let absent = SeccompAction::Errno(libc::ENOSYS as u32);
    let filter = SeccompFilter::new(missing.into(), SeccompAction::Allow, absent, architecture);
    let filter = BpfProgram::try_from(filter.expect("a valid filter")).expect("a valid filter");
    std::thread::scope(|scope| {
        scope.spawn(|| {
            seccompiler::apply_filter(&filter).expect("seccomp");
            test();
        });
    });
}
