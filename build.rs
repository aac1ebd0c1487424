//! Exports the entry point of the agent that the live runner's JVM looks for in its own process.

fn main() {
    // Other systems' linkers export it anyway.
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        println!("cargo::rustc-link-arg-bins=-Wl,--undefined=Agent_OnLoad_jlive");
        println!("cargo::rustc-link-arg-bins=-Wl,--export-dynamic-symbol=Agent_OnLoad_jlive");
    }
    println!("cargo::rerun-if-changed=build.rs");
    // The built-in course is embedded, and the compiler would not notice a new file in it.
    println!("cargo::rerun-if-changed=course");
}
