//! Keeps the programs under test off the network, and their writes inside a scratch folder.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Result, ensure};

/// Names the scratch folder, in the copy of the harness that does the work.
const SCRATCH: &str = "JLIVE_DIFFERENTIAL_SCRATCH";

/// The scratch folder, if this is the process that [`start_again`] started.
pub fn scratch() -> Option<PathBuf> {
    env::var_os(SCRATCH).map(PathBuf::from)
}

/// Runs the harness again in a network namespace of its own, with a plain environment. Only
/// `trusted` programs are run where there are no such namespaces.
pub fn start_again(trusted: bool, cache: &Path) -> Result<ExitCode> {
    let unshared = |program: &Path| {
        let mut command = Command::new("unshare");
        command.args(["--map-current-user", "--net"]).arg(program);
        command
    };
    let probe = unshared(Path::new("true")).stderr(Stdio::null()).status();
    let available = probe.is_ok_and(|status| status.success());
    ensure!(
        available || trusted,
        "other people's programs are only run with no network, and \
         `unshare --map-current-user --net true` fails here"
    );
    let harness = env::current_exe()?;
    let mut command = if available { unshared(&harness) } else { Command::new(&harness) };
    let scratch = tempfile::Builder::new().prefix("jlive-differential-").tempdir()?;
    let folder = scratch.path().canonicalize()?;
    let kept = env::vars_os().filter(|(name, _)| name == "PATH" || name == "JAVA_HOME");
    command.args(env::args_os().skip(1)).env_clear().envs(kept).env("LC_ALL", "C.UTF-8");
    command.envs([SCRATCH, "HOME", "TMPDIR"].map(|name| (name, &folder)));
    let status = command.env("XDG_CACHE_HOME", cache).status()?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// From now on, this thread and all that it starts can write only under `folders`, where the
/// kernel has Landlock.
#[cfg(target_os = "linux")]
pub fn confine_writes(folders: &[&Path]) -> Result<()> {
    use landlock::{ABI, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, path_beneath_rules};

    let writes = AccessFs::from_write(ABI::V3);
    let devices = ["/dev/null", "/dev/ptmx", "/dev/pts"];
    Ruleset::default()
        .handle_access(writes)?
        .create()?
        .add_rules(path_beneath_rules(folders, writes))?
        .add_rules(path_beneath_rules(devices, writes))?
        .restrict_self()?;
    Ok(())
}

#[cfg(not(target_os = "linux"))]
pub fn confine_writes(_folders: &[&Path]) -> Result<()> {
    Ok(())
}
