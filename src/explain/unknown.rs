//! The name in an error that may be misspelt, and the names that it is like.

use std::collections::{BTreeMap, HashMap};

use super::code::{Code, among};
use super::facts;
use super::spelling::{self, Distance, distance};
use super::table::Facts;
use crate::program::{Diagnostic, import_edit};
use crate::text::keywords::{self, CONDITIONALS, PRIMITIVES, VALUES};

#[derive(Clone, Copy)]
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
    Missing,
    /// The class, or the `*`, after a package that was not found.
    InPackage,
    /// A name that was found, but cannot be used so: it may be another in the wrong case.
    Mistaken,
    /// A word in a statement that does not parse.
    Keyword,
    /// A method with no return type.
    Constructor,
    /// A method that overrides nothing.
    Override,
}

/// A name that may have been meant.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Likeness<'a> {
    pub distance: Distance,
    /// How many tokens away it is declared.
    remoteness: usize,
    pub name: &'a str,
    pub is_method: bool,
}

/// The remoteness of names that the file does not declare.
const MEMBER: usize = usize::MAX - 1;
const ELSEWHERE: usize = usize::MAX;
/// The names that tell how long an array, a string and a collection are.
const LENGTHS: &str = "length size";
/// How many tokens before a syntax error may be a misspelt keyword.
const KEYWORD_REACH: usize = 40;

impl<'a> Unknown<'a> {
    pub fn of(code: &'a Code<'a>, diagnostic: &'a Diagnostic) -> Option<Self> {
        let finding = &diagnostic.finding;
        let caret = code.token_from(finding.at);
        let named = caret + usize::from(code.word(caret) == ".");
        let new = |token, role| Self { code, diagnostic, token, name: code.word(token), role };
        let if_like_another = |token, role| {
            Some(new(token, role)).filter(|it| code.is_name(token) && !it.likenesses().is_empty())
        };
        let next = |word| (caret..code.tokens.len()).find(|&token| code.word(token) == word);
        match diagnostic.code.strip_prefix("compiler.err.")? {
            key if key.starts_with("cant.resolve") => {
                code.is_name(named).then(|| new(named, Role::Missing))
            }
            "doesnt.exist" if code.word(code.statement_start(caret)) == "import" => {
                Some(new(next(";")?.checked_sub(1)?, Role::InPackage))
            }
            "doesnt.exist" if finding.facts.get("0")?.contains('.') => {
                Some(new(named, Role::InPackage))
            }
            "doesnt.exist" => Some(new(code.token_from(finding.range.start), Role::Missing)),
            "report.access" | "not.def.public.cant.access" => {
                if_like_another(named, Role::Mistaken)
            }
            "non-static.cant.be.ref" if named > caret => {
                if_like_another(caret.checked_sub(1)?, Role::Mistaken)
            }
            "invalid.meth.decl.ret.type.req" => if_like_another(caret, Role::Constructor),
            "method.does.not.override.superclass" => {
                if_like_another(next("(")?.checked_sub(1)?, Role::Override)
            }
            "does.not.override.abstract" => {
                let (body, wanted) = (next("{")?, finding.facts.get("1")?);
                let is_like =
                    |&token: &usize| distance(wanted, code.word(token)).is_some_and(|it| it.1 > 0);
                let methods =
                    (body..code.partner(body)?).filter(|&token| code.word(token + 1) == "(");
                let own = methods.filter(is_like).find(|&token| code.declares(token))?;
                // One that is called by its own spelling is meant to have it.
                if_like_another(own, Role::Override)
                    .filter(|it| code.occurrences(it.name).count() == 1)
            }
            _ if finding.is_syntax => {
                let first = code.statement_start(caret.saturating_sub(1));
                let words = first.max(caret.saturating_sub(KEYWORD_REACH))..=caret;
                let words = words.filter(|&token| code.back(token, 1) != ".");
                words.filter_map(|token| if_like_another(token, Role::Keyword)).find(|it| {
                    !code
                        .occurrences(it.name)
                        .any(|other| other != it.token && code.declares(other))
                })
            }
            _ => None,
        }
    }

    pub fn is_call(&self) -> bool {
        self.code.word(self.token + 1) == "(" && self.code.back(self.token, 1) != "new"
    }

    /// Whether it is written as a call of a class.
    pub fn lacks_new(&self) -> bool {
        let is_simple = self.role == Role::Missing && !self.is_qualified();
        is_simple && self.is_call() && self.name.starts_with(char::is_uppercase)
    }

    pub fn is_qualified(&self) -> bool {
        self.code.back(self.token, 1) == "."
    }

    pub fn is_in_import(&self) -> bool {
        self.code.word(self.code.statement_start(self.token)) == "import"
    }

    pub fn is_in_missing_package(&self) -> bool {
        self.role == Role::InPackage
    }

    fn is_type(&self) -> bool {
        self.diagnostic.finding.facts.get("0").is_some_and(|kind| kind == "kindname.class")
    }

    /// Whether a class could stand here.
    pub fn may_be_class(&self) -> bool {
        let has_member = among(". :", self.code.word(self.token + 1));
        self.role == Role::Missing && !self.is_qualified() && (self.is_type() || has_member)
    }

    /// The JDK's class of this very name, if it is a usual one. But `List.add(…)`, where there is a
    /// variable `list`, is a slip of the shift key.
    pub fn import(&self) -> Option<&'a str> {
        let class = self.diagnostic.finding.facts.get("import").filter(|_| self.may_be_class())?;
        let is_variable =
            || self.likenesses().iter().any(|it| it.distance.0 == 0 && it.remoteness < MEMBER);
        (self.is_type() || !is_variable()).then_some(class)
    }

    /// The type that it was looked for in, where javac names one.
    pub fn owner(&self) -> Option<String> {
        facts::arguments(self.diagnostic).remove("owner")
    }

    /// Likeliest first.
    pub fn likenesses(&self) -> Vec<Likeness<'a>> {
        let mut nearest = BTreeMap::new();
        for (name, is_method, remoteness) in self.names_in_reach() {
            let Some((slips, exact)) = self.distance_to(name) else { continue };
            let other_form = usize::from(is_method != self.is_call());
            let distance = (slips + other_form * usize::from(slips > 0), exact + other_form);
            let likeness = Likeness { distance, remoteness, name, is_method };
            let known = nearest.entry((name, is_method)).or_insert_with(|| likeness.clone());
            known.remoteness = known.remoteness.min(remoteness);
        }
        let mut found: Vec<_> = nearest.into_values().filter(|it| it.distance != (0, 0)).collect();
        found.sort();
        found
    }

    fn distance_to(&self, other: &str) -> Option<Distance> {
        let is_length = self.is_qualified() && among(LENGTHS, self.name) && among(LENGTHS, other);
        let most_slips = match self.role {
            Role::Mistaken => 0,
            Role::Keyword => usize::from(other.len() > 2 && self.name.len() > 2),
            _ => usize::MAX,
        };
        let found = distance(self.name, other).or(is_length.then_some((1, 1)));
        found.filter(|&(slips, exact)| {
            slips <= most_slips && (exact > 0 || self.role == Role::Missing)
        })
    }

    /// What may stand in its place: each name, whether it is a method's, and how remote it is.
    fn names_in_reach(&self) -> Vec<(&'a str, bool, usize)> {
        let listed = |key: &str, remoteness: usize| {
            let all = self.diagnostic.finding.facts.get(key).map_or("", String::as_str);
            all.split_whitespace()
                .map(move |it| (it.trim_end_matches("()"), it.ends_with("()"), remoteness))
        };
        let keywords = keywords::all();
        let mut names: Vec<_> = listed("members", MEMBER).collect();
        match self.role {
            Role::InPackage => names.clear(),
            Role::Override => {}
            Role::Constructor => {
                let class = self.code.class_around(self.token);
                names.extend(class.map(|class| (self.code.word(class), self.is_call(), 0)));
            }
            // A misspelt type or value parses, so it is never behind a syntax error.
            Role::Keyword => names.extend(
                keywords
                    .filter(|word| !PRIMITIVES.contains(word) && !VALUES.contains(word))
                    .map(|word| (word, self.is_call(), ELSEWHERE)),
            ),
            Role::Missing | Role::Mistaken => {
                names.extend(self.declared_names());
                names.extend(listed("near", ELSEWHERE).filter(|_| self.may_be_class()));
                let keywords = keywords.filter(|_| !self.is_qualified());
                names.extend(keywords.map(|word| (word, CONDITIONALS.contains(&word), ELSEWHERE)));
            }
        }
        names
    }

    /// Those that the file declares or imports, of which javac lists neither locals nor what is private.
    fn declared_names(&self) -> Vec<(&'a str, bool, usize)> {
        let code = self.code;
        let is_own_class = |owner: &str| code.occurrences(owner).any(|t| code.declares_class(t));
        let is_foreign = |owner: String| !owner.split('<').next().is_some_and(is_own_class);
        if self.is_qualified() && self.owner().is_some_and(is_foreign) {
            return Vec::new();
        }
        let mut is_near = HashMap::new();
        let near = (0..code.tokens.len()).filter(|&token| {
            let word = code.word(token);
            *is_near.entry(word).or_insert_with(|| self.distance_to(word).is_some())
        });
        let is_imported = |token| {
            let is_last = code.is_name(token) && code.word(token + 1) == ";";
            is_last && !self.is_qualified() && code.word(code.statement_start(token)) == "import"
        };
        let name = |token| {
            let is_method = code.word(token + 1) == "(" && !code.declares_class(token);
            (code.word(token), is_method, self.token.abs_diff(token))
        };
        near.filter(|&token| code.declares(token) || is_imported(token)).map(name).collect()
    }

    /// The declaration of `likeness`, if that is what is misspelt.
    pub fn misspelt_declaration(&self, likeness: &Likeness) -> Option<usize> {
        let is_alike = likeness.is_method == self.is_call() && self.role != Role::Override;
        spelling::misspelt_declaration(self.code, likeness.name, self.name).filter(|_| is_alike)
    }

    /// Adds what explanations may say of it, and returns the place of the slip if that is known.
    pub fn describe(&self, facts: &mut Facts) -> Option<usize> {
        let code = self.code;
        let mut put = |name: &str, fact: &str| drop(facts.insert(name.into(), fact.into()));
        let form = match self.role {
            Role::Keyword => "keyword",
            Role::Override => "override",
            _ if self.is_qualified() => "member",
            _ if self.lacks_new() => "creation",
            _ => "simple",
        };
        put("name", self.name);
        put("form", form);
        if let Some(class) = self.import() {
            put("import", class);
            let edit = import_edit(code.text, class);
            // One that starts with a line end goes on the next line.
            let at = code.index.byte(edit.start) + usize::from(edit.text.starts_with('\n'));
            return Some(code.text.len().min(at));
        }
        let best = self.likenesses().into_iter().next()?;
        if let Some(declaration) = self.misspelt_declaration(&best) {
            put("similar", best.name);
            put("misdeclared", &code.line_of(code.start(declaration)).to_string());
            return Some(code.start(declaration));
        }
        // Any short name is one letter from many others.
        if best.distance.0 * 3 > self.name.len() {
            return None;
        }
        let difference = match best.distance.0 {
            _ if best.name == self.name => "form",
            0 => "case",
            _ => "spelling",
        };
        put("similar", &self.respelt(&best));
        put("difference", difference);
        Some(code.start(self.token))
    }

    /// What to write in its place, if `likeness` was meant.
    pub fn respelt(&self, likeness: &Likeness) -> String {
        let brackets = if likeness.is_method && !self.is_call() { "()" } else { "" };
        format!("{}{brackets}", likeness.name)
    }
}
