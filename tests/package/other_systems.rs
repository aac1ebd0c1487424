//! What jlive does without a service that only Linux has.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use crate::support::kernel::without_kernel_guard;
use crate::support::processes::{children, is_running, wait_until};
use crate::support::sandbox;

/// For this thread and what it starts, asking to die with one's parent succeeds and does nothing.
fn ignore_death_signals() {
    let request = libc::PR_SET_PDEATHSIG as u64;
    let is_it = SeccompCondition::new(0, SeccompCmpArgLen::Dword, SeccompCmpOp::Eq, request);
    let rules = [(libc::SYS_prctl, vec![SeccompRule::new(vec![is_it.unwrap()]).unwrap()])];
    let (others, processor) = (SeccompAction::Allow, std::env::consts::ARCH.try_into().unwrap());
    let filter = SeccompFilter::new(rules.into(), others, SeccompAction::Errno(0), processor);
    seccompiler::apply_filter(&BpfProgram::try_from(filter.unwrap()).unwrap()).unwrap();
}

#[test]
fn workers_end_by_themselves_when_jlive_is_killed() {
    let sandbox = sandbox();
    let scenario = || {
        ignore_death_signals();
        without_kernel_guard(|| {
            for run in [&["run"][..], &["run", "--live"]] {
                // Each text is new, as a build that was kept would need no compiler.
                let code = format!("System.out.println({}); Thread.sleep(99_000);", run.len());
                let mut jlive = sandbox.jlive();
                jlive.args(run).args(["-e", &code]).stdout(Stdio::piped());
                let mut jlive = jlive.spawn().unwrap();
                let mut output = BufReader::new(jlive.stdout.take().unwrap());
                let printed = output.read_line(&mut String::new());
                let workers = children(jlive.id());
                jlive.kill().and_then(|()| jlive.wait()).unwrap();
                assert!(printed.unwrap() == 2 && workers.len() >= 2, "{workers:?}");
                wait_until("the workers have gone", || !workers.iter().any(|&it| is_running(it)));
            }
        });
    };
    std::thread::scope(|scope| drop(scope.spawn(scenario)));
}
