//! Builds the one program that runs all of an exercise's checks on a student's code.
//!
//! A generated class is compiled along with the code, and its argument picks a check. So there is
//! one compile however many checks there are.

use std::ops::Range;

use super::{Check, Exercise};
use crate::program::{Diagnostic, MainMethod, Outline, Severity, Snapshot};
use crate::text::tokens::{Kind, code_tokens};

const CLASS: &str = "ExerciseChecks";
/// It lies beside the student's file, and only in memory.
pub const HARNESS_FILE: &str = "ExerciseChecks.java";

impl Exercise {
    /// The program that checks the code in `student`, or what keeps that from being checked.
    /// `main` is the method that starts that code, if it has one.
    pub fn harness(
        &self,
        mut student: Snapshot,
        main: Option<&MainMethod>,
    ) -> Result<Snapshot, String> {
        let path = student.focus.with_file_name(HARNESS_FILE);
        let mut own = student.buffers.iter().filter(|source| source.path == student.focus);
        let is_named = own.any(|source| Outline::of(&source.text).declares("Main"));
        student.put(&path, self.driver(&call_of(main, is_named)).into());
        for source in student.buffers.iter_mut().filter(|source| source.path == student.focus) {
            source.text = self.with_givens(&source.text)?.into();
        }
        Ok(Snapshot {
            main: Some(CLASS.into()),
            find_user: false,
            generated: Some(path),
            ..student
        })
    }

    /// Makes each given variable start with the running check's value. Lines keep their numbers.
    fn with_givens(&self, source: &str) -> Result<String, String> {
        let mut source = source.to_owned();
        for name in self.checks.iter().take(1).flat_map(|check| check.given.keys()) {
            let first_value = first_value(&source, name).ok_or_else(|| {
                format!("The checks change `{name}`, so keep the line that declares it.")
            })?;
            let mut values = self.checks.iter().filter_map(|check| check.given.get(name));
            let last = values.next_back().map_or("", String::as_str);
            let earlier =
                values.enumerate().map(|(n, v)| format!("{CLASS}.number == {n} ? {v} : "));
            let choice = (earlier.collect::<String>() + last).replace('\n', " ");
            let line_ends = "\n".repeat(source[first_value.clone()].matches('\n').count());
            source.replace_range(first_value, &format!(" {choice}{line_ends}"));
        }
        Ok(source)
    }

    fn driver(&self, start: &str) -> String {
        let numbered = || self.checks.iter().enumerate();
        let calls: String =
            numbered().map(|(n, _)| format!("if (number == {n}) check{n}();\n")).collect();
        let methods: String = numbered()
            .map(|(n, check)| {
                format!("static void check{n}() throws Throwable {{\n{}}}\n", body(check, start))
            })
            .collect();
        format!(
            "import java.util.*;\n\
             final class {CLASS} {{\n\
             static final java.io.PrintStream OUT = System.out;\n\
             static int number;\n\
             public static void main(String[] args) throws Throwable {{\n\
             number = Integer.parseInt(args[0]);\n{calls}}}\n\
             {methods}}}\n"
        )
    }
}

/// The statements that run the student's program.
/// The class of a compact source has no name that code can use.
fn call_of(main: Option<&MainMethod>, is_named: bool) -> String {
    let is_flexible = |main: &&MainMethod| !(is_named && main.is_static && main.takes_arguments);
    let Some(main) = main.filter(|main| main.class == "Main").filter(is_flexible) else {
        return "Main.main(new String[0]);".into();
    };
    let takes = if main.takes_arguments { ", String[].class" } else { "" };
    let (kind, receiver) = match main.is_static {
        true => ("Static", ""),
        false => ("Virtual", ".bindTo(lookup.findConstructor(type, nothing).invoke())"),
    };
    let arguments = if main.takes_arguments { "new String[0]" } else { "" };
    format!(
        "var lookup = java.lang.invoke.MethodHandles.lookup();\n\
         var type = Class.forName(\"Main\");\n\
         var nothing = java.lang.invoke.MethodType.methodType(void.class);\n\
         var takes = java.lang.invoke.MethodType.methodType(void.class{takes});\n\
         lookup.find{kind}(type, \"main\", takes){receiver}.invoke({arguments});"
    )
}

fn body(check: &Check, start: &str) -> String {
    let run = match (&check.run, &check.value) {
        (None, None) => start,
        (run, _) => run.as_deref().unwrap_or_default(),
    };
    if !check.is_of_result() {
        return format!("{run}\n");
    }
    let value = check.value.as_deref().unwrap_or("\"no exception\"");
    // Printing the answer is not returning it, and printing on the way does no harm.
    let code = format!("System.setOut(System.err);\n{run}\nOUT.println((Object) ({value}\n));\n");
    match &check.throws {
        None => code,
        Some(class) => format!(
            "try {{\n{code}}} catch (Throwable thrown) {{\n\
             if (!(thrown instanceof {class})) throw thrown;\n\
             OUT.println(\"{}\");\n}}\n",
            check.expected()
        ),
    }
}

/// The bytes between the `=` and the `;` of the first declaration of the variable `name`.
pub(super) fn first_value(source: &str, name: &str) -> Option<Range<usize>> {
    let tokens: Vec<_> = code_tokens(source).collect();
    let declaration = tokens.windows(4).position(|run| {
        let is_type = run[0].kind == Kind::Word && run[0].text != "else";
        (is_type || matches!(run[0].text, "]" | ">" | ","))
            && (run[1].text, run[2].text) == (name, "=")
            && run[3].text != "="
    })?;
    let rest = &tokens[declaration + 3..];
    let mut depth = 0;
    let end = rest.iter().enumerate().find(|(index, token)| {
        match token.text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
        // A comma may also stand between type arguments.
        let ends_name = |after: &_| matches!(after, &"=" | &";");
        let starts_next = rest.get(index + 2).is_some_and(|after| ends_name(&after.text));
        depth == 0 && (token.text == ";" || token.text == "," && starts_next)
    })?;
    Some(tokens[declaration + 2].end()..end.1.start)
}

/// What to tell a student whose code compiles by itself, but not with the checks.
pub fn why_uncallable(diagnostics: &[Diagnostic]) -> String {
    let error = diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error);
    let message = error.map_or("they found nothing to run", |error| &error.message);
    match missing(message) {
        Some(missing) => format!("The checks need a {missing}."),
        None => {
            let words: Vec<_> = message.split_whitespace().collect();
            format!("The checks cannot use your code yet: {}", words.join(" "))
        }
    }
}

/// The class or member that javac's `message` says is not there, or takes other arguments.
fn missing(message: &str) -> Option<String> {
    let detail = |label| message.lines().find_map(|line| line.trim().strip_prefix(label));
    if let Some(arguments) = detail("found:").filter(|_| message.contains("cannot be applied")) {
        let mut words = message.split(' ');
        let (kind, name) = (words.next()?, words.next()?);
        return Some(format!("{kind} `{name}({})`", arguments.trim().replace("no arguments", "")));
    }
    let (kind, name) = detail("symbol:")?.trim().split_once(' ')?;
    // javac takes an unknown class before a dot for a variable.
    let kind =
        if kind == "variable" && name.starts_with(char::is_uppercase) { "class" } else { kind };
    let owner = detail("location:").and_then(|place| place.rsplit(' ').next());
    let place = owner.filter(|owner| *owner != CLASS).map(|owner| format!(" in `{owner}`"));
    Some(format!("{kind} `{name}`{}", place.unwrap_or_default()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_first_value_is_found_in_any_declaration_and_nowhere_else() {
        let value = |source: &'static str| first_value(source, "a").map(|at| source[at].trim());
        assert_eq!(value("// int a = 1;\nint b = 2, a = f(3, \";\"), c = 4;"), Some("f(3, \";\")"));
        assert_eq!(value("if (b > a == c) {} int[] a = {1, 2};"), Some("{1, 2}"));
        assert_eq!(value("Map<K, V> a = new HashMap<K, V>();"), Some("new HashMap<K, V>()"));
        assert_eq!(value("int a; a = 1; if (b) {} else a = 2;"), None);
    }
}
