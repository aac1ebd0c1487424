//! Exports the entry point of the agent that the live runner's JVM looks for in its own process.

fn main() {
    let keep_and_export = match std::env::var("CARGO_CFG_TARGET_VENDOR").as_deref() {
        Ok("apple") => "-u,_Agent_OnLoad_jlive,-exported_symbol,_Agent_OnLoad_jlive",
        _ => "--undefined=Agent_OnLoad_jlive,--export-dynamic-symbol=Agent_OnLoad_jlive",
    };
    println!("cargo::rustc-link-arg-bins=-Wl,{keep_and_export}");
    println!("cargo::rerun-if-changed=build.rs");
    // The built-in course is embedded, and the compiler would not notice a new file in it.
    println!("cargo::rerun-if-changed=course");
}
