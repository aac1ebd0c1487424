//! Which completions match what has been typed, and in which order they are shown.

use std::cmp::Reverse;

use nucleo_matcher::{Config, Matcher, Utf32Str};

use crate::program::{Completion, Nearness};

/// A completion that matches.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ranked {
    pub index: usize,
    /// The characters of its name that were typed, counted from 0.
    pub matched: Vec<u32>,
}

/// How a name matches, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Same,
    Prefix,
    /// Its start in another case, or the starts of its words, as `nL` has of `nextLine`.
    Starts,
    /// The starts of some of its later words, as `case` has of `toUpperCase`.
    LaterStarts,
    Scattered,
}

/// Among names that are otherwise as good, those that most programs use come first.
#[rustfmt::skip]
const FAVOURITES: [&str; 30] = [
    "println", "out", "String", "System", "Scanner", "Math", "Integer", "ArrayList", "List",
    "HashMap", "Map", "HashSet", "Arrays", "Random", "length", "size", "add", "get", "put", "equals",
    "charAt", "nextInt", "nextLine", "int", "public", "private", "return", "static", "java", "util",
];

/// The items that match `typed`, best first.
pub fn rank(items: &[Completion], typed: &str) -> Vec<Ranked> {
    let mut matcher = Matcher::new(Config::DEFAULT);
    let (mut needle, mut haystack) = (Vec::new(), Vec::new());
    let folded = fold(typed);
    let needle = Utf32Str::new(&folded, &mut needle);
    let mut found = Vec::new();
    for (index, item) in items.iter().enumerate() {
        let (name, mut matched) = (&item.name, Vec::new());
        let Some(score) =
            matcher.fuzzy_indices(Utf32Str::new(name, &mut haystack), needle, &mut matched)
        else {
            continue;
        };
        let Some(likeness) = likeness(name, typed, &folded, &mut matched) else { continue };
        // Among thousands of classes, almost any letters are scattered over some.
        if likeness > Likeness::Starts && item.import.is_some() {
            continue;
        }
        let favourite = FAVOURITES.iter().position(|favourite| favourite == name);
        let order = (
            (likeness, item.nearness == Nearness::Remote, !item.fits, item.nearness),
            (favourite.unwrap_or(FAVOURITES.len()), Reverse(score)),
            (if typed.is_empty() { 0 } else { name.len() }, name),
            item.parameters.as_ref().map(|list| (list.matches(',').count(), list.len())),
        );
        found.push((order, Ranked { index, matched }));
    }
    found.sort_by_key(|(order, _)| *order);
    found.into_iter().map(|(_, ranked)| ranked).collect()
}

/// `text` in the form that the matcher compares.
fn fold(text: &str) -> String {
    use nucleo_matcher::chars::{normalize, to_lower_case};
    text.chars().map(|c| to_lower_case(normalize(c))).collect()
}

/// `None` if the first letter typed is from the middle of a word.
fn likeness(name: &str, typed: &str, folded: &str, matched: &mut Vec<u32>) -> Option<Likeness> {
    if fold(name).starts_with(folded) {
        *matched = (0..typed.chars().count() as u32).collect();
        return Some(match name.strip_prefix(typed) {
            Some("") => Likeness::Same,
            Some(_) => Likeness::Prefix,
            None => Likeness::Starts,
        });
    }
    let letters: Vec<_> = name.chars().collect();
    let starts_word = |at: u32| match letters.get((at as usize).wrapping_sub(1)..=at as usize) {
        Some([before, letter]) => *before == '_' || letter.is_uppercase() || letter.is_numeric(),
        _ => true,
    };
    let first = *matched.first().filter(|&&first| starts_word(first))?;
    let by_starts = matched.array_windows().all(|&[at, next]| at + 1 == next || starts_word(next));
    Some(match by_starts {
        true if first == 0 => Likeness::Starts,
        true => Likeness::LaterStarts,
        false => Likeness::Scattered,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::program::NameKind;

    fn item(name: &str) -> Completion {
        Completion::plain(name, NameKind::Method)
    }

    fn order<'a>(items: &'a [Completion], typed: &str) -> Vec<&'a str> {
        rank(items, typed).iter().map(|ranked| &items[ranked.index].name[..]).collect()
    }

    #[test]
    fn closer_matches_come_first() {
        let items =
            ["only", "until", "newLine", "nl", "NLP", "nlog", "hasNextLine", "nail"].map(item);
        assert_eq!(order(&items, "nl"), ["nl", "nlog", "NLP", "newLine", "hasNextLine", "nail"]);
        assert_eq!(rank(&[item("toUpperCase")], "tUC")[0].matched, [0, 2, 7]);
        assert_eq!(order(&["Größe", "grün"].map(item), "grö"), ["Größe"]);
    }

    #[test]
    fn fitting_and_near_names_come_first() {
        let items = [
            Completion { nearness: Nearness::Remote, fits: true, ..item("a") },
            Completion { nearness: Nearness::Own, ..item("b") },
            Completion { nearness: Nearness::Local, ..item("c") },
            Completion { nearness: Nearness::Own, fits: true, ..item("d") },
        ];
        assert_eq!(order(&items, ""), ["d", "c", "b", "a"]);
        assert_eq!(order(&["print", "printf", "println"].map(item), "pr")[0], "println");
    }
}
