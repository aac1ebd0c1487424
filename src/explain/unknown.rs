//! A name that javac does not know, and the names that it may be a misspelling of.

use std::collections::BTreeMap;

use super::code::{self, Code, KEYWORDS, PRIMITIVES, VALUES, among};
use super::facts;
use super::table::Facts;
use crate::program::{Diagnostic, import_edit};

pub struct Unknown<'a> {
    code: &'a Code<'a>,
    diagnostic: &'a Diagnostic,
    pub token: usize,
    pub name: &'a str,
    role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// A name that was not found.
    Reference,
    /// A word in a statement that does not parse.
    Keyword,
    /// A method with no return type.
    Constructor,
}

/// A name that may have been meant.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Likeness<'a> {
    pub distance: Distance,
    /// How many tokens away it is used. Names from elsewhere come last.
    remoteness: usize,
    pub name: &'a str,
    pub is_method: bool,
}

/// The slips of the finger between two spellings, if case is ignored and if it is not.
pub type Distance = (usize, usize);

/// The names that tell how long an array, a string and a collection are.
const LENGTHS: &str = "length size";

/// How far `other` is from `name`, if it is near enough to have been meant.
pub fn distance(name: &str, other: &str) -> Option<Distance> {
    let allowed = if name.len() <= 4 { 1 } else { 2 };
    if name.len().abs_diff(other.len()) > allowed {
        return None;
    }
    let slips = strsim::osa_distance(&name.to_lowercase(), &other.to_lowercase());
    (slips <= allowed).then(|| (slips, strsim::osa_distance(name, other)))
}

impl<'a> Unknown<'a> {
    pub fn of(code: &'a Code<'a>, diagnostic: &'a Diagnostic) -> Option<Self> {
        let finding = &diagnostic.finding;
        let caret = code.token_from(finding.at);
        let new = |token, role| Self { code, diagnostic, token, name: code.word(token), role };
        let is_like_something = |unknown: &Self| !unknown.likenesses().is_empty();
        let token = match diagnostic.code.strip_prefix("compiler.err.")? {
            key if key.starts_with("cant.resolve") => caret + usize::from(code.word(caret) == "."),
            "doesnt.exist" if code.word(code.statement_start(caret)) == "import" => {
                let end = (caret..code.tokens.len()).find(|&token| code.word(token) == ";")?;
                return Some(new(end.checked_sub(1)?, Role::Reference));
            }
            "doesnt.exist" => code.token_from(finding.range.start),
            "invalid.meth.decl.ret.type.req" => {
                return Some(new(caret, Role::Constructor)).filter(is_like_something);
            }
            _ if finding.is_syntax => {
                let words = (code.statement_start(caret.saturating_sub(1))..=caret).rev().take(40);
                let is_stray = |&word: &usize| {
                    code.is_name(word)
                        && code.back(word, 1) != "."
                        && code.word(word).len() > 1
                        && !code
                            .occurrences(code.word(word))
                            .any(|other| other != word && code.declares(other))
                };
                let strays = words.filter(is_stray).map(|word| new(word, Role::Keyword));
                return strays.filter(is_like_something).last();
            }
            _ => return None,
        };
        code.is_name(token).then(|| new(token, Role::Reference))
    }

    pub fn is_call(&self) -> bool {
        self.code.word(self.token + 1) == "(" && self.code.back(self.token, 1) != "new"
    }

    pub fn is_qualified(&self) -> bool {
        self.code.back(self.token, 1) == "."
    }

    pub fn is_in_import(&self) -> bool {
        self.code.word(self.code.statement_start(self.token)) == "import"
    }

    /// Whether a class could stand here.
    pub fn may_be_class(&self) -> bool {
        let is_class =
            self.diagnostic.finding.facts.get("0").is_some_and(|kind| kind == "kindname.class");
        let has_member =
            self.code.word(self.token + 1) == "." || self.code.word(self.token + 1) == ":";
        self.role == Role::Reference && !self.is_qualified() && (is_class || has_member)
    }

    /// The JDK's class of this very name, if it is a usual one.
    pub fn import(&self) -> Option<&'a str> {
        self.diagnostic
            .finding
            .facts
            .get("import")
            .filter(|_| self.may_be_class())
            .map(String::as_str)
    }

    /// Likeliest first.
    pub fn likenesses(&self) -> Vec<Likeness<'a>> {
        let Self { code, name, .. } = *self;
        let mut known: BTreeMap<(&str, bool), usize> = BTreeMap::new();
        let mut add = |other, is_method, remoteness: usize| {
            let nearest = known.entry((other, is_method)).or_insert(remoteness);
            *nearest = remoteness.min(*nearest);
        };
        let listed =
            |key| self.diagnostic.finding.facts.get(key).into_iter().flat_map(|all| all.split(' '));
        let keywords = KEYWORDS.iter().flat_map(|list| list.split(' '));
        match self.role {
            Role::Constructor => code
                .class_around(self.token)
                .into_iter()
                .for_each(|c| add(code.word(c), self.is_call(), 0)),
            Role::Keyword => keywords
                .filter(|word| {
                    !among(VALUES, word) && (*word == "void" || !among(PRIMITIVES, word))
                })
                .filter(|word| {
                    distance(name, word)
                        .is_some_and(|(slips, _)| slips <= usize::from(word.len() > 2))
                })
                .for_each(|word| add(word, self.is_call(), 0)),
            Role::Reference => {
                for member in listed("members").filter(|member| !member.is_empty()) {
                    add(member.trim_end_matches("()"), member.ends_with("()"), usize::MAX - 2);
                }
                if !self.is_qualified() {
                    keywords.for_each(|word| {
                        add(word, among(code::CONDITIONALS, word), usize::MAX - 1)
                    });
                }
                if self.may_be_class() {
                    listed("near").for_each(|class| add(class, false, usize::MAX));
                }
                // Private members are not listed, and nor are those of `this`.
                let is_own = |token| {
                    code.declares(token) || !self.is_qualified() && is_imported(code, token)
                };
                let words = (0..code.tokens.len())
                    .filter(|&t| code.word(t).len().abs_diff(name.len()) <= 2);
                let members_only = self.is_qualified() && !self.is_of_this_file();
                for token in words.filter(|&token| !members_only && is_own(token)) {
                    let is_method = code.word(token + 1) == "(" && !code.declares_class(token);
                    add(code.word(token), is_method, token.abs_diff(self.token));
                }
            }
        }
        let mut found: Vec<_> = known
            .into_iter()
            .filter_map(|((other, is_method), remoteness)| {
                let is_length =
                    self.is_qualified() && among(LENGTHS, name) && among(LENGTHS, other);
                let (slips, exact) = distance(name, other).or(is_length.then_some((1, 1)))?;
                let other_form = usize::from(is_method != self.is_call());
                let distance = (slips + other_form * usize::from(slips > 0), exact + other_form);
                (distance != (0, 0)).then_some(Likeness {
                    distance,
                    remoteness,
                    name: other,
                    is_method,
                })
            })
            .collect();
        found.sort();
        found
    }

    /// Whether it was looked for in a class that this file declares.
    fn is_of_this_file(&self) -> bool {
        let facts = facts::arguments(self.diagnostic);
        let owner = facts.get("owner").and_then(|owner| owner.split('<').next());
        owner.is_none_or(|owner| self.code.occurrences(owner).any(|t| self.code.declares_class(t)))
    }

    /// The declaration of `likeness`, if that is what is misspelt: nothing else has its spelling.
    pub fn misspelt_declaration(&self, likeness: &Likeness) -> Option<usize> {
        let mut all = self.code.occurrences(likeness.name);
        let only = all.next().filter(|&only| all.next().is_none() && self.code.declares(only))?;
        let is_capital = |name: &str| name.starts_with(char::is_uppercase);
        let breaks_custom = is_capital(likeness.name) != self.code.declares_class(only)
            && is_capital(likeness.name) != is_capital(self.name);
        let is_used_more = self.code.occurrences(self.name).count() > 1;
        (likeness.is_method == self.is_call() && (is_used_more || breaks_custom)
            || self.role == Role::Constructor && is_used_more)
            .then_some(only)
    }

    /// Adds what explanations may say of it, and returns the place of the slip if that is known.
    pub fn describe(&self, facts: &mut Facts) -> Option<usize> {
        let code = self.code;
        let mut put = |name: &str, fact: &str| drop(facts.insert(name.into(), fact.into()));
        put("name", self.name);
        put(
            "form",
            match (self.role, self.is_qualified()) {
                (Role::Keyword, _) => "keyword",
                (_, true) => "member",
                _ if self.is_call() && self.name.starts_with(char::is_uppercase) => "creation",
                _ => "simple",
            },
        );
        if let Some(class) = self.import() {
            put("import", class);
            let edit = import_edit(code.text, class);
            let at = code.index.byte(edit.start);
            // One that starts with a line end goes on the next line.
            return Some(code.text.len().min(at + usize::from(edit.text.starts_with('\n'))));
        }
        let likenesses = self.likenesses();
        let best = likenesses.first()?;
        if let Some(declaration) = self.misspelt_declaration(best) {
            put("similar", best.name);
            put("misdeclared", &code.line_of(code.start(declaration)).to_string());
            return Some(code.start(declaration));
        }
        // Any short name is one letter from many others.
        if best.distance.0 * 3 > self.name.len() {
            return None;
        }
        let is_call_now = best.is_method && !self.is_call();
        put("similar", &format!("{}{}", best.name, if is_call_now { "()" } else { "" }));
        put(
            "difference",
            match best.distance.0 {
                _ if best.name == self.name => "form",
                0 => "case",
                _ => "spelling",
            },
        );
        Some(code.start(self.token))
    }
}

fn is_imported(code: &Code, token: usize) -> bool {
    code.word(token + 1) == ";"
        && code.is_name(token)
        && code.word(code.statement_start(token)) == "import"
}
