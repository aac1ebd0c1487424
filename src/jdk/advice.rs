//! The command that installs a JDK on this system.

use std::env;

/// Each package manager, and its command. `scripts/setup` runs the same ones.
const INSTALLERS: [(&str, &str); 6] = [
    ("apt-get", "sudo apt-get install default-jdk-headless"),
    ("dnf", "sudo dnf install java-latest-openjdk-devel"),
    ("pacman", "sudo pacman -S jdk-openjdk"),
    ("zypper", "sudo zypper install java-devel"),
    ("apk", "sudo apk add openjdk21-jdk"),
    ("brew", "brew install --cask temurin"),
];

/// A sentence that says how to get a JDK.
pub fn install() -> String {
    let path = env::var_os("PATH").unwrap_or_default();
    let present = |tool: &str| env::split_paths(&path).any(|folder| folder.join(tool).exists());
    let (_, command) =
        INSTALLERS.into_iter().find(|(tool, _)| present(tool)).unwrap_or(INSTALLERS[0]);
    format!("Install a JDK with `{command}`, or name one with --jdk")
}
