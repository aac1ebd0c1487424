//! The Java programs that are measured.

use std::path::PathBuf;

use crate::support::Sandbox;

/// Each has the literal `"#"` to type into, and prints [`Program::result`] after its other work.
pub struct Program(String);

impl Program {
    const FILE: &str = "Main.java";

    pub fn write(&self, sandbox: &Sandbox) -> PathBuf {
        sandbox.write(Self::FILE, &self.0)
    }

    /// `FILE:LINE:COL` for the place after the `#`.
    pub fn place(&self) -> String {
        let before = self.0.split('#').next().unwrap_or_default();
        let column = before.rsplit('\n').next().unwrap_or_default().len() + 2;
        format!("{}:{}:{column}", Self::FILE, before.split('\n').count())
    }

    /// How the literal looks once `typed` is in it.
    pub fn literal(typed: &str) -> String {
        format!("\"#{typed}\"")
    }

    /// What it prints once `typed` is in the literal. Only a run can put this on the screen.
    pub fn result(typed: &str) -> String {
        let step = |hash: i32, byte: u8| hash.wrapping_mul(31).wrapping_add(byte.into());
        format!("hash {};", format!("#{typed}").bytes().fold(0, step))
    }
}

/// `above` and `below` are members, and `then` is the last statement of `main`.
fn around_main(above: &str, then: &str, below: &str) -> Program {
    Program(format!(
        "public class Main {{\n{above}    public static void main(String[] args) {{\n        \
         String text = \"#\";\n        \
         System.out.println(\"hash \" + text.hashCode() + \";\");\n{then}    }}\n{below}}}\n"
    ))
}

pub fn six_lines() -> Program {
    around_main("", "", "")
}

/// With streams and records.
pub fn fifty_lines() -> Program {
    Program(include_str!("Orders.java").replace("class Orders", "class Main"))
}

/// Its result comes after the loop, which runs as the class is initialised.
pub fn billion_turns() -> Program {
    let work = "    static final long SUM = sum();\n    static long sum() {\n        long sum = 0;\n        \
                for (int i = 0; i < 1_000_000_000; i++) {\n            sum += i ^ (sum >> 3) & 7;\n        \
                }\n        return sum;\n    }\n";
    around_main(work, "", "")
}

pub fn spinning() -> Program {
    around_main("", "        while (true) { }\n", "")
}

/// Its result is on every line, so that it stays in view.
pub fn flooding() -> Program {
    let flood = "System.out.println(n + \" hash \" + text.hashCode() + \";\");";
    around_main("", &format!("        for (long n = 0; ; n++) {flood}\n"), "")
}

/// About `lines` long, with `main` in the middle.
pub fn long(lines: usize) -> Program {
    let method = |n| {
        format!(
            "    /** Step {n}. */\n    static int step{n}(int[] values) {{\n        \
             int sum = {n};\n        for (int value : values) {{\n            \
             sum += value * \"step\".length();\n        }}\n        return sum;\n    }}\n"
        )
    };
    let half = lines / 2 / method(0).lines().count();
    let methods = |from| (from..from + half).map(method).collect::<String>();
    around_main(&methods(0), "", &methods(half))
}
