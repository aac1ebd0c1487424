//! The `jlive` binary.

fn main() -> std::process::ExitCode {
    jlive::cli::main()
}
