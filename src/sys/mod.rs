//! All that depends on the operating system.
#![allow(unsafe_code)]

pub mod command;
pub mod family;
pub mod files;
pub mod folders;
pub mod limits;
pub mod pty;
pub mod route;
pub mod scheduling;
pub mod terminal;
pub mod watching;
pub mod worker;

#[cfg(target_os = "linux")]
mod confine;
#[cfg(target_os = "linux")]
pub use confine::confine;

/// The files and folders that a confined process may reach, besides what every JVM needs.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Bounds {
    pub readable: Vec<std::path::PathBuf>,
    pub writable: Option<std::path::PathBuf>,
}

/// Only Linux has the guard's kernel layer.
#[cfg(not(target_os = "linux"))]
pub fn confine(_: Option<&Bounds>) -> anyhow::Result<()> {
    anyhow::bail!("it needs Linux")
}

/// Whether [`confine`] works here. It is tried for real, on a thread that then ends.
pub fn can_confine() -> anyhow::Result<()> {
    let trial = std::thread::Builder::new().spawn(|| confine(None))?;
    trial.join().map_err(|_| anyhow::anyhow!("the trial failed"))?
}
