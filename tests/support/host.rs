//! A classroom host of our own: a real `sshd` on a loopback port, with the shipped configuration.
//!
//! Its accounts exist only for that `sshd`, through nss_wrapper. Each has a scratch home folder, a
//! throwaway key, and the user id of whoever runs the tests.
#![allow(dead_code, reason = "each test target uses its own part")]
#![allow(clippy::expect_used, reason = "a failed set-up is a failed test")]

use std::fs::{self, File};
use std::io::Write;
use std::net::TcpListener;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use rustix::process::{getgid, getuid};

use crate::support::processes::{descendants, wait_until};
use crate::support::{JLIVE, Jdk, shared_cache};
use crate::terminal::Terminal;

const FRAGMENT: &str = include_str!("../../docs/classroom/sshd.conf");
const POLICY: &str = include_str!("../../docs/classroom/policy.toml");

/// Dropping it ends its `sshd`.
pub struct Host {
    sshd: Child,
    port: u16,
    jdk: PathBuf,
    root: tempfile::TempDir,
}

/// Where the first exercise's code is, in a home folder.
pub const FIRST_EXERCISE: &str = "java/java/hello/Main.java";

pub struct Student {
    pub home: PathBuf,
    /// The client's configuration, which names the host `class`.
    client: PathBuf,
}

impl Host {
    pub fn start(jdk: &Jdk) -> Self {
        let root = tempfile::tempdir().expect("a scratch folder");
        let file = |name: &str| root.path().join(name);
        let fragment = FRAGMENT
            .replace("/usr/local/bin/jlive", &shell_words::quote(JLIVE))
            .replace("/etc/jlive/policy.toml", &file("policy.toml").to_string_lossy());
        append(&file("jlive.conf"), &fragment);
        append(&file("policy.toml"), POLICY);
        // Root's sshd reads the network as this user. There is no group `tty`, to which a plain
        // user's sshd could not give a terminal.
        append(&file("passwd"), "sshd:*:65534:65534::/:/bin/false\n");
        append(&file("group"), &format!("students:*:{}:\n", getgid().as_raw()));
        if getuid().is_root() {
            // It also wants this empty folder, which otherwise its service makes.
            fs::create_dir_all("/run/sshd").expect("/run/sshd");
        }

        // First, as another test may be given the port until sshd has it.
        let key = new_key(&file("host_key"));
        let free = TcpListener::bind("127.0.0.1:0").and_then(|socket| socket.local_addr());
        let (port, folder) = (free.expect("a free port").port(), root.path().display());
        // The last three lines are Debian's, which the fragment has to override.
        let config = format!(
            "Include {folder}/jlive.conf\nListenAddress 127.0.0.1:{port}\n\
             HostKey {folder}/host_key\nAuthenticationMethods publickey\nStrictModes no\n\
             PidFile none\nPrintLastLog no\nMaxStartups 100\n\
             AcceptEnv LANG LC_*\nX11Forwarding yes\nSubsystem sftp internal-sftp\n"
        );
        append(&file("sshd_config"), &config);
        append(&file("known_hosts"), &format!("[127.0.0.1]:{port} {key}"));

        let mut sshd = Command::new(sshd_path());
        sshd.args(["-D", "-e", "-f"]).arg(file("sshd_config")).stdin(Stdio::null());
        sshd.env_clear().env("LD_PRELOAD", "libnss_wrapper.so");
        sshd.env("NSS_WRAPPER_PASSWD", file("passwd")).env("NSS_WRAPPER_GROUP", file("group"));
        sshd.stderr(File::create(file("log")).expect("a writable file"));
        let sshd = sshd.spawn().expect("sshd starts");
        let mut host = Self { sshd, port, jdk: jdk.home.clone(), root };
        wait_until("sshd listens", || {
            assert!(matches!(host.sshd.try_wait(), Ok(None)), "sshd has ended");
            host.log().contains("Server listening")
        });
        assert!(!host.log().contains("LD_PRELOAD"), "no nss_wrapper; scripts/test installs it");
        host
    }

    /// A new student, who uses the tests' one cache.
    pub fn enrol(&self, name: &str) -> Student {
        let student = self.enrol_without_cache(name);
        fs::create_dir_all(shared_cache()).expect("a scratch folder");
        symlink(shared_cache(), student.home.join(".cache")).expect("a link");
        student
    }

    pub fn enrol_without_cache(&self, name: &str) -> Student {
        let root = self.root.path();
        let [home, key, client] = ["", ".key", ".ssh"].map(|end| root.join(format!("{name}{end}")));
        let (user, group) = (getuid().as_raw(), getgid().as_raw());
        let account = format!("{name}:*:{user}:{group}::{}:/bin/sh\n", home.display());
        append(&root.join("passwd"), &account);
        append(&home.join(".ssh/authorized_keys"), &new_key(&key));
        append(&home.join(".config/jlive/config.toml"), &format!("jdk = {:?}\n", self.jdk));
        let config = format!(
            "Host class\nHostName 127.0.0.1\nPort {}\nUser {name}\nIdentityFile {}\n\
             IdentitiesOnly yes\nIdentityAgent none\nUserKnownHostsFile {}/known_hosts\n\
             GlobalKnownHostsFile /dev/null\nStrictHostKeyChecking yes\nUpdateHostKeys no\n\
             BatchMode yes\nEscapeChar none\n",
            self.port,
            key.display(),
            root.display()
        );
        append(&client, &config);
        Student { home, client }
    }

    /// The processes of `student`'s logins, parents first, without those of sshd itself.
    pub fn processes_of(&self, student: &Student) -> Vec<u32> {
        let mut all = descendants(self.pid());
        let home = format!("HOME={}", student.home.display());
        all.retain(|&process| environment(process).contains(&home));
        all
    }

    pub fn pid(&self) -> u32 {
        self.sshd.id()
    }

    fn log(&self) -> String {
        fs::read_to_string(self.root.path().join("log")).unwrap_or_default()
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("sshd said:\n{}", self.log());
        }
        let _ = self.sshd.kill().and_then(|()| self.sshd.wait());
    }
}

impl Student {
    /// `ssh` or `sftp`, set to reach the host as `class`.
    pub fn client(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("PATH", "/usr/bin:/bin").arg("-F").arg(&self.client);
        command
    }

    /// Runs `ssh class` on a terminal.
    pub fn log_in(&self) -> Terminal {
        Terminal::start(self.client("ssh").arg("class"), 160, 50)
    }
}

/// Each `NAME=value` that a process was started with.
pub fn environment(process: u32) -> Vec<String> {
    let all = fs::read_to_string(format!("/proc/{process}/environ")).unwrap_or_default();
    all.split_terminator('\0').map(String::from).collect()
}

/// Writes a private key, and returns the public one.
fn new_key(file: &Path) -> String {
    let mut keygen = Command::new("ssh-keygen");
    let made = keygen.args(["-q", "-t", "ed25519", "-N", "", "-f"]).arg(file).status();
    assert!(made.expect("the tests need OpenSSH; scripts/test installs it").success());
    fs::read_to_string(file.with_added_extension("pub")).expect("a public key")
}

/// sshd must be started by its whole path, and is not on a plain user's `PATH`.
fn sshd_path() -> PathBuf {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = std::env::split_paths(&path).chain(["/usr/sbin".into()]);
    let found = folders.map(|folder| folder.join("sshd")).find(|sshd| sshd.is_file());
    found.expect("the tests need sshd; scripts/test installs it")
}

/// Makes the file and its folder if they are not there.
fn append(file: &Path, text: &str) {
    fs::create_dir_all(file.parent().expect("a parent")).expect("a scratch folder");
    let file = File::options().create(true).append(true).open(file);
    file.and_then(|mut file| file.write_all(text.as_bytes())).expect("a writable file");
}
