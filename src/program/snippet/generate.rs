//! Writes the class for a script's items.

use std::collections::HashSet;
use std::ops::Range;

use super::item::{Declarator, Form, Item};
use super::mapped::Mapped;
use super::script::Script;
use super::versions::Versions;
use super::{Hints, Snippet, locals};
use crate::text::keywords::PRIMITIVES;

const DEFAULT_IMPORTS: &str = "import java.io.*; import java.math.*; import java.net.*; \
    import java.nio.file.*; import java.util.*; import java.util.concurrent.*; \
    import java.util.function.*; import java.util.prefs.*; import java.util.regex.*; \
    import java.util.stream.*;";

/// Newer jshells import all of `java.base`, of which these are the parts in common use. There they
/// yield to the script's own `*` imports, so here they are left out if a library could clash.
const NEWER_IMPORTS: &str = "import java.nio.charset.*; import java.text.*; import java.time.*; \
    import java.time.format.*; import java.time.temporal.*; \
    import java.util.concurrent.atomic.*; import java.util.concurrent.locks.*;";

/// What `/open PRINTING` declares.
const PRINTING: &str = "static void print(Object o) { System.out.print(o); } \
    static void print(char[] s) { System.out.print(s); } \
    static void println() { System.out.println(); } \
    static void println(Object o) { System.out.println(o); } \
    static void println(char[] s) { System.out.println(s); } \
    static void printf(String f, Object... a) { System.out.printf(f, a); } \
    static void printf(Locale l, String f, Object... a) { System.out.printf(l, f, a); }";

/// Prints `$value`. Inside an array of one, any array is spelled out, whatever its element type.
const PRINT_VALUE: &str = "java.lang.String $text = java.util.Arrays.deepToString(\
    new java.lang.Object[] { $value }); \
    java.lang.System.out.println($text.substring(1, $text.length() - 1));";

struct Generator<'a> {
    script: &'a Script<'a>,
    items: &'a [Item],
    hints: &'a Hints,
    versions: Versions<'a>,
    out: Snippet,
    /// The copies of methods that the code so far calls, as names and eras.
    called: Vec<(&'a str, usize)>,
}

pub fn snippet<'a>(script: &'a Script<'a>, items: &'a [Item], hints: &'a Hints) -> Snippet {
    let out = Snippet {
        java: Mapped::new(script.text),
        untyped_vars: Vec::new(),
        maybe_void: 0..0,
        unfollowed: script.unfollowed.clone(),
    };
    let versions = Versions::of(script, items);
    let mut generator = Generator { script, items, hints, versions, out, called: Vec::new() };
    match items.last() {
        Some(last) if script.unfinished => generator.unfinished(last),
        _ => generator.whole(),
    }
    generator.out
}

impl Generator<'_> {
    /// Any code after an item that is never closed would be blamed for it. With none, javac says
    /// that it reached the end of the file.
    fn unfinished(&mut self, item: &Item) {
        let is_member = matches!(item.form, Form::Class { .. } | Form::Method { .. });
        let bytes = self.script.bytes(item.tokens.clone());
        let opening = match item.form {
            _ if is_member => "",
            Form::Variables { .. } if self.script.at(item.after_modifiers) != "var" => "",
            Form::Expression => "java.lang.Object $value =",
            _ => "static {",
        };
        self.out.java.insert(&format!("class {} {{ {opening}", Snippet::CLASS), bytes.start);
        self.out.java.copy(bytes, "");
    }

    fn whole(&mut self) {
        let end = self.script.tokens.last().map_or(0, |token| token.end());
        self.imports();
        self.out.java.insert(&format!("class {} {{", Snippet::CLASS), 0);
        if self.script.opens_printing {
            self.out.java.insert(PRINTING, 0);
        }
        self.main(end);
        for (index, item) in self.items.iter().enumerate() {
            let era = self.versions.era(index);
            match item.form {
                Form::Variables { .. } => self.fields(item, era),
                Form::Class { .. } => self.member(item, era),
                Form::Method { name } => self.called.extend(self.versions.method(name, era)),
                _ => {}
            }
        }
        self.methods();
        self.out.java.insert("}", end);
    }

    fn imports(&mut self) {
        self.out.java.insert(DEFAULT_IMPORTS, 0);
        let imports = self.items.iter().filter(|item| item.form == Form::Import);
        let may_clash = |import: &Item| {
            self.script.before(import.tokens.end) == "*"
                && !matches!(self.script.at(import.tokens.start + 1), "java" | "static")
        };
        if !imports.clone().any(may_clash) {
            self.out.java.insert(NEWER_IMPORTS, 0);
        }
        for import in imports {
            self.copy(import, import.tokens.clone(), 0);
            self.close(import.tokens.end, ";");
        }
    }

    fn main(&mut self, end: usize) {
        let args = if self.versions.declares_variable("args") { "$args" } else { "args" };
        let header = format!(
            "public static void main(java.lang.String[] {args}) throws java.lang.Throwable {{"
        );
        self.out.java.insert(&header, 0);
        let needing_fields = locals::needing_fields(self.script, self.items);
        for (index, item) in self.items.iter().enumerate() {
            let era = self.versions.era(index);
            match item.form {
                Form::Import | Form::Class { .. } | Form::Method { .. } => {}
                Form::Variables { first_name } if self.is_local(item, era) => {
                    if needing_fields.contains(self.script.at(first_name)) {
                        self.out.untyped_vars.push(self.versions.name(item, first_name, era));
                    }
                    self.copy(item, item.after_modifiers..item.tokens.end, era);
                    self.close(item.tokens.end, ";");
                }
                Form::Variables { .. } => self.assignments(item, era),
                // A stray `}` would close a block of ours, and our `;` would pass for a missing
                // body. This is as wrong as either, and affects nothing else.
                Form::Fragment => self.open(item.tokens.end - 1, "java.lang.Object $value = ;"),
                Form::Statement | Form::Expression => {
                    self.statement(item, era, index + 1 == self.items.len());
                }
            }
        }
        if let Some(status) = &self.script.exit_status {
            self.out.java.insert("java.lang.System.exit(", status.start);
            self.out.java.copy(status.clone(), "");
            self.out.java.insert(");", status.end);
        }
        self.out.java.insert("}", end);
    }

    /// `if (true)` keeps what follows a `throw` or an endless loop from being unreachable.
    fn statement(&mut self, item: &Item, era: usize, is_last: bool) {
        let is_expression = item.form == Form::Expression;
        let maybe_void = match self.script.at(item.tokens.start) {
            "switch" => true,
            _ => is_expression && item.is_call(self.script),
        };
        let prints = (is_expression || maybe_void)
            && (self.hints.print_value && is_last && !item.has_semicolon)
            && !(maybe_void && self.hints.last_is_void);
        let keeps_value = prints || (is_expression && !maybe_void);
        let start = self.out.java.text().len();
        self.open(
            item.tokens.start,
            if keeps_value { "{ java.lang.Object $value =" } else { "{ if (true)" },
        );
        self.copy(item, item.tokens.clone(), era);
        self.close(item.tokens.end, &format!("; {} }}", if prints { PRINT_VALUE } else { "" }));
        if prints && maybe_void {
            self.out.maybe_void = start..self.out.java.text().len();
        }
    }

    /// Whether `item` declares a `var` whose type is not known.
    fn is_local(&self, item: &Item, era: usize) -> bool {
        self.script.joined(item.variable_type()) == "var" && self.hinted_type(item, era).is_none()
    }

    fn hinted_type(&self, item: &Item, era: usize) -> Option<String> {
        let name = self.versions.name(item, item.variable_type().end, era);
        let is_var = self.script.joined(item.variable_type()) == "var";
        self.hints.var_types.get(&name).filter(|_| is_var).map(|type_| locals::denotable(type_))
    }

    fn fields(&mut self, item: &Item, era: usize) {
        let mut declarators = item.declarators(self.script);
        declarators.retain(|declarator| !self.versions.is_repeat(declarator.name));
        if self.is_local(item, era) || declarators.is_empty() {
            return;
        }
        // jshell ignores `final`, and no other modifier makes a difference to a script.
        let mut modifiers = item.tokens.start..item.after_modifiers;
        let volatile = modifiers.any(|at| self.script.at(at) == "volatile");
        self.open(item.tokens.start, if volatile { "static volatile" } else { "static" });
        match self.hinted_type(item, era) {
            Some(type_) => self.open(item.after_modifiers, &type_),
            None => self.copy(item, item.variable_type(), era),
        }
        for (index, Declarator { name, equals, .. }) in declarators.iter().enumerate() {
            self.copy(item, *name..*equals, era);
            self.close(*equals, if index + 1 < declarators.len() { "," } else { ";" });
        }
    }

    /// Gives the fields of a declaration their values, at its place in the script.
    fn assignments(&mut self, item: &Item, era: usize) {
        for Declarator { name, equals, end } in item.declarators(self.script) {
            // jshell clears a variable that is declared again, before its initialiser runs.
            if self.versions.is_repeat(name) {
                let type_ = self.script.joined(item.variable_type());
                let zero = if type_ == "boolean" { "= false;" } else { "= 0;" };
                let is_primitive = PRIMITIVES.contains(&&type_[..]) && equals == name + 1;
                self.copy(item, name..name + 1, era);
                self.close(name + 1, if is_primitive { zero } else { "= null;" });
            }
            if equals == end {
                continue;
            }
            self.copy(item, name..name + 1, era);
            if self.script.at(equals + 1) == "{" {
                self.open(equals, "= new");
                self.copy(item, item.variable_type(), era);
                self.copy(item, name + 1..equals, era);
                self.copy(item, equals + 1..end, era);
            } else {
                self.copy(item, equals..end, era);
            }
            self.close(end, ";");
        }
    }

    /// Writes each copy of a method that is called, and then those that these call.
    fn methods(&mut self) {
        let mut written = HashSet::new();
        let mut next = 0;
        while let Some(&(name, era)) = self.called.get(next) {
            next += 1;
            if written.insert((name, era)) {
                for overload in self.versions.overloads(name, era) {
                    self.member(&self.items[overload], era);
                }
            }
        }
    }

    fn member(&mut self, item: &Item, era: usize) {
        let mut modifiers = item.tokens.start..item.after_modifiers;
        if !modifiers.any(|at| self.script.at(at) == "static") {
            self.open(item.tokens.start, "static");
        }
        self.copy(item, item.tokens.clone(), era);
        self.close(item.tokens.end, ";");
    }

    /// Copies some tokens of `item`, with each name as it is in `era`.
    fn copy(&mut self, item: &Item, tokens: Range<usize>, era: usize) {
        let in_class = matches!(item.form, Form::Class { .. });
        let calling_era = if in_class { self.versions.last_era() } else { era };
        let mut start = tokens.start;
        for at in tokens.clone() {
            self.called.extend(self.versions.method(at, calling_era));
            let suffix = self.versions.suffix(item, at, era);
            if suffix.is_some() || at + 1 == tokens.end {
                self.out.java.copy(self.script.bytes(start..at + 1), &suffix.unwrap_or_default());
                start = at + 1;
            }
        }
    }

    /// Adds code that belongs to the start of `token`.
    fn open(&mut self, token: usize, code: &str) {
        self.out.java.insert(code, self.script.tokens[token].start);
    }

    /// Adds code that ends the tokens before `end`. It belongs to the user's own semicolon if that
    /// comes next, and otherwise to the end of the last token.
    fn close(&mut self, end: usize, code: &str) {
        let semicolon = self.script.tokens.get(end).filter(|token| token.text == ";");
        let anchor = semicolon.map_or(self.script.tokens[end - 1].end(), |token| token.start);
        self.out.java.insert(code, anchor);
    }
}
