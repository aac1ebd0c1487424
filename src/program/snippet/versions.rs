//! Keeps apart the declarations of a name that a script declares more than once.
//!
//! Each declaration that replaces another starts a new *era*. The last version of a name keeps
//! that name, and earlier ones get a suffix. A method that depends on a replaced name is written
//! once for each era that calls it, so that it sees what is current then, as in jshell. A class is
//! written once, and sees the last version of each variable and method.

use std::collections::{HashMap, HashSet};

use super::item::{Declarator, Form, Item};
use super::script::Script;

pub struct Versions<'a> {
    script: &'a Script<'a>,
    /// The era of each item.
    eras: Vec<usize>,
    last_era: usize,
    variables: History<'a>,
    classes: History<'a>,
    /// For each name, its overloads; for each of those, the items that declare it.
    methods: HashMap<&'a str, Vec<(String, Vec<usize>)>>,
    /// The methods that are not the same in every era.
    changing: HashSet<&'a str>,
    /// The name tokens that declare a variable again with the type that it has.
    repeats: HashSet<usize>,
    /// The script has a `main` that would clash with the generated one.
    declares_main: bool,
}

/// For each name, the era in which each of its versions starts.
type History<'a> = HashMap<&'a str, Vec<usize>>;

impl<'a> Versions<'a> {
    pub fn of(script: &'a Script<'a>, items: &[Item]) -> Self {
        let mut versions = Self {
            script,
            eras: Vec::new(),
            last_era: 0,
            variables: History::new(),
            classes: History::new(),
            methods: HashMap::new(),
            changing: HashSet::new(),
            repeats: HashSet::new(),
            declares_main: false,
        };
        let mut types = HashMap::new();
        for (index, item) in items.iter().enumerate() {
            match item.form {
                Form::Class { name } => versions.add_class(script.at(name)),
                Form::Method { name } => versions.add_method(index, name),
                _ => versions.add_variables(item, &mut types),
            }
            versions.eras.push(versions.last_era);
        }
        versions.spread_change(items);
        versions
    }

    fn add_class(&mut self, name: &'a str) {
        self.last_era += usize::from(self.classes.contains_key(name));
        self.classes.entry(name).or_default().push(self.last_era);
    }

    fn add_method(&mut self, item: usize, name_token: usize) {
        let (name, parameters) = (self.script.at(name_token), signature(self.script, name_token));
        self.declares_main |= name == "main" && parameters.contains("String");
        let overloads = self.methods.entry(name).or_default();
        if let Some((_, items)) = overloads.iter_mut().find(|(other, _)| *other == parameters) {
            items.push(item);
            self.changing.insert(name);
            self.last_era += 1;
        } else {
            overloads.push((parameters, vec![item]));
        }
    }

    /// `types` has the present type of each variable, which `var` leaves unknown.
    fn add_variables(&mut self, item: &Item, types: &mut HashMap<&'a str, String>) {
        let era = self.last_era + 1;
        for Declarator { name: token, equals, .. } in item.declarators(self.script) {
            let spelled = item.variable_type().chain(token + 1..equals).map(|at| {
                let versions = self.classes.get(self.script.at(at)).map_or(1, Vec::len);
                self.script.at(at).repeat(versions)
            });
            let (name, type_) = (self.script.at(token), spelled.collect::<String>());
            match types.insert(name, type_.clone()) {
                Some(old) if old == type_ && type_ != "var" => _ = self.repeats.insert(token),
                Some(_) => {
                    self.last_era = era;
                    self.variables.entry(name).or_default().push(era);
                }
                None => _ = self.variables.insert(name, vec![0]),
            }
        }
    }

    /// Adds to `changing` each method that mentions a replaced name, however indirectly.
    fn spread_change(&mut self, items: &[Item]) {
        let mut users: HashMap<&str, Vec<&str>> = HashMap::new();
        for item in items {
            let Form::Method { name } = item.form else { continue };
            for at in item.tokens.clone().filter(|at| self.script.is_simple_name(*at)) {
                users.entry(self.script.at(at)).or_default().push(self.script.at(name));
            }
        }
        let histories = self.variables.iter().chain(&self.classes);
        let replaced = histories.filter(|(_, eras)| eras.len() > 1).map(|(name, _)| *name);
        let mut changed: Vec<_> = replaced.chain(self.changing.iter().copied()).collect();
        while let Some(name) = changed.pop() {
            let users = users.remove(name).unwrap_or_default();
            changed.extend(users.into_iter().filter(|user| self.changing.insert(user)));
        }
    }

    pub fn era(&self, item: usize) -> usize {
        self.eras[item]
    }

    pub fn last_era(&self) -> usize {
        self.last_era
    }

    pub fn declares_variable(&self, name: &str) -> bool {
        self.variables.contains_key(name)
    }

    /// Whether the variable that a token declares is one that there is already.
    pub fn is_repeat(&self, token: usize) -> bool {
        self.repeats.contains(&token)
    }

    /// If a token names a method, that name and the era of the copy that `era` calls.
    pub fn method(&self, token: usize, era: usize) -> Option<(&'a str, usize)> {
        let name = self.script.at(token);
        let called = self.script.at(token + 1) == "(" && self.script.before(token) != "new";
        (called && self.script.is_simple_name(token) && self.methods.contains_key(name))
            .then(|| (name, if self.changing.contains(name) { era } else { self.last_era }))
    }

    /// The items that declare the method `name` in `era`: one for each overload.
    pub fn overloads(&self, name: &str, era: usize) -> Vec<usize> {
        let current = |(_, items): &(String, Vec<usize>)| {
            items[items.partition_point(|item| self.eras[*item] <= era).saturating_sub(1)]
        };
        self.methods.get(name).into_iter().flatten().map(current).collect()
    }

    /// What to put after a token of `item` so that it names the version that is current in `era`.
    pub fn suffix(&self, item: &Item, token: usize, era: usize) -> Option<String> {
        let in_class = matches!(item.form, Form::Class { .. });
        if item.form == Form::Import || !self.script.is_simple_name(token) {
            return None;
        } else if let Some((name, era)) = self.method(token, era).filter(|_| !in_class) {
            let clashes = name == "main" && self.declares_main;
            return (era != self.last_era || clashes).then(|| format!("${era}"));
        }
        let name = self.script.at(token);
        let is_variable = !in_class && self.script.at(token + 1) != "(";
        let eras = self.variables.get(name).filter(|_| is_variable).or(self.classes.get(name))?;
        let version = eras.partition_point(|start| *start <= era).max(1);
        (version < eras.len()).then(|| format!("${version}"))
    }

    /// The name that a token of `item` has in the generated code.
    pub fn name(&self, item: &Item, token: usize, era: usize) -> String {
        self.script.at(token).to_owned() + &self.suffix(item, token, era).unwrap_or_default()
    }
}

/// The erased parameter types of the method that the token `name` declares, as they are spelled.
fn signature(script: &Script, name: usize) -> String {
    let (mut at, end) = (name + 2, script.skip(name + 1));
    let mut types = String::new();
    while at < end {
        let is_parameter = script.is_name(at)
            && (matches!(script.at(at + 1), "," | ")")
                || (script.at(at + 1) == "["
                    && script.is_name(at - 1)
                    && script.before(at) != "final"));
        if let Some(after) = script.after_type_arguments(at) {
            at = after;
        } else if script.spells(at, "...") {
            types += "[]";
            at += 3;
        } else {
            types += if is_parameter || script.at(at) == "final" { "" } else { script.at(at) };
            at += 1;
        }
    }
    types
}
