//! The Java programs that are measured.

use std::path::PathBuf;

use crate::support::Sandbox;

/// Each has the literal `"#"` to type into, and prints [`Program::result`] after its other work.
#[derive(Clone)]
pub struct Program {
    main: String,
    /// The name and text of each other file.
    others: Vec<(String, String)>,
}

impl Program {
    const FILE: &str = "Main.java";

    pub fn write(&self, sandbox: &Sandbox) -> PathBuf {
        self.others.iter().for_each(|(name, text)| drop(sandbox.write(name, text)));
        sandbox.write(Self::FILE, &self.main)
    }

    fn of(main: String) -> Self {
        Self { main, others: Vec::new() }
    }

    pub fn text(&self) -> &str {
        &self.main
    }

    pub fn with(self, old: &str, new: &str) -> Self {
        Self { main: self.main.replacen(old, new, 1), ..self }
    }

    /// `FILE:LINE:COL` for the place after the `#`.
    pub fn place(&self) -> String {
        let before = self.main.split('#').next().unwrap_or_default();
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
    Program::of(format!(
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
    Program::of(include_str!("Orders.java").replace("class Orders", "class Main"))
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

/// It asks for a line after its result.
pub fn asking() -> Program {
    let ask = "var in = new java.util.Scanner(System.in);\n        if (in.hasNextLine()) System.out.println(in.nextLine());";
    around_main("", &format!("        {ask}\n"), "")
}

/// Its result comes from one of two threads.
pub fn threaded() -> Program {
    let print = "System.out.println(\"hash \" + text.hashCode() + \";\");";
    let threads = format!(
        "new Thread(() -> {{ }}).start();\n        new Thread(() -> {{ {print} }}).start();"
    );
    six_lines().with(print, &threads)
}

pub fn million_lines() -> Program {
    around_main("", "        for (int n = 0; n < 1_000_000; n++) System.out.println(n);\n", "")
}

/// About `lines` of methods of several kinds, of which `main` calls some.
pub fn varied(lines: usize) -> Program {
    let (methods, calls) = everyday_methods(lines);
    around_main(&methods, "", "")
        .with("        String text", &format!("        {calls}\n        String text"))
}

/// `main` calls into each of the other files.
pub fn many_files(files: usize, lines: usize) -> Program {
    let (methods, calls) = everyday_methods(lines);
    let part = |n| {
        let text = format!("class Part{n} {{\n{methods}    static void work() {{ {calls} }}\n}}\n");
        (format!("Part{n}.java"), text)
    };
    let all: String = (1..files).map(|n| format!("        Part{n}.work();\n")).collect();
    let main = varied(lines).with(
        "    public static void main",
        &format!("    static void all() {{\n{all}    }}\n    public static void main"),
    );
    Program {
        others: (1..files).map(part).collect(),
        ..main.with("        String text", "        all();\n        String text")
    }
}

/// The methods, and a line that calls the first few.
fn everyday_methods(lines: usize) -> (String, String) {
    let kinds: Vec<_> = include_str!("methods.txt").split_inclusive("\n\n").collect();
    let mut methods = String::new();
    for (n, kind) in kinds.iter().cycle().enumerate() {
        if methods.matches('\n').count() >= lines {
            break;
        }
        methods += &kind.replace("NUMBER", &n.to_string());
    }
    (methods, (0..3).map(|n| format!("work{n}(6); ")).collect())
}
