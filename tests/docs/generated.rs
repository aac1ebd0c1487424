//! The completions and the man pages, which come from the arguments' definitions.

use std::fs;
use std::process::{Command, Stdio};

use crate::support::sandbox;
use crate::terminal::Terminal;

fn printed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn shells_complete_commands_options_and_files() {
    let sandbox = sandbox();
    sandbox.write("Main.java", "");
    for (shell, options, setup) in [
        ("bash", "--norc", "source ./bash/_jlive"),
        ("zsh", "--no-rcs", "fpath+=$PWD/zsh; autoload compinit; compinit -D -u"),
    ] {
        let script = printed(sandbox.jlive().args(["completions", shell]));
        sandbox.write(format!("{shell}/_jlive"), script);
        let mut terminal = Terminal::start(sandbox.command(shell).arg(options), 100, 40);
        terminal.send(format!("{setup}; jlive() {{ echo \"<$*>\"; }}; jlive ready\r"));
        terminal.wait_for("<ready>");
        for (typed, completed) in [
            ("wa", "watch"),
            ("Ma", "Main.java"),
            ("--the", "--theme"),
            ("watch --res", "watch --restart"),
            ("run --live Ma", "run --live Main.java"),
            ("completions fi", "completions fish"),
        ] {
            // A line that is typed ahead of the prompt would not reach the line editor.
            terminal.wait_until("a prompt", |terminal| terminal.screen().bracketed_paste());
            terminal.send(format!("jlive {typed}\t\r")).wait_for(&format!("<{completed}>"));
        }
    }
}

#[test]
fn completions_end_quietly_on_a_closed_pipe() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = sandbox().jlive().args(["completions", "zsh"]).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(141), &b""[..]));
}

#[test]
fn each_command_has_a_man_page_with_its_options() {
    let sandbox = sandbox();
    assert_eq!(printed(sandbox.jlive().args(["manual", "man/man1"])), "");
    let root = jlive::cli::definitions();
    let commands = root.get_subcommands().map(|it| (format!("jlive-{}", it.get_name()), it));
    for (name, command) in commands.chain([("jlive".into(), &root)]) {
        let page = fs::read_to_string(sandbox.path(format!("man/man1/{name}.1"))).unwrap();
        let page = page.replace("\\-", "-");
        assert!(page.contains(&format!(".TH {name} 1")), "{page}");
        for option in command.get_arguments().filter_map(clap::Arg::get_long) {
            assert!(page.contains(&format!("--{option}")), "{name}.1 lacks --{option}");
        }
    }

    let mut jlive = sandbox.jlive();
    let refused =
        jlive.args(["manual", "man/man1/jlive.1"]).stdout(Stdio::null()).output().unwrap();
    let cause = "jlive: cannot write the man pages in man/man1/jlive.1: File exists";
    assert!(refused.status.code() == Some(2) && refused.stderr.starts_with(cause.as_bytes()));
}
