//! How near two spellings are, and which of two is the likelier to be right.

use super::code::Code;
use crate::text::tokens::is_word_char;

/// The slips of the finger between two spellings, if case is ignored and if it is not.
pub type Distance = (usize, usize);

/// How far `other` is from `name`, if it is near enough to have been meant.
pub fn distance(name: &str, other: &str) -> Option<Distance> {
    let allowed = if name.len() <= 4 { 1 } else { 2 };
    if name.len().abs_diff(other.len()) > allowed {
        return None;
    }
    let slips = strsim::osa_distance(&name.to_lowercase(), &other.to_lowercase());
    (slips <= allowed).then(|| (slips, strsim::osa_distance(name, other)))
}

/// The declaration of `declared`, if the slip is there and not in the use of `used`: nothing else
/// is spelt like it, and the other spelling is the more customary or the more common.
pub fn misspelt_declaration(code: &Code, declared: &str, used: &str) -> Option<usize> {
    let mut all = code.occurrences(declared);
    let only = all.next().filter(|&only| all.next().is_none() && code.declares(only))?;
    let is_class = code.declares_class(only);
    let merit = |name: &str| {
        let is_constant = name.len() > 1 && !name.contains(char::is_lowercase);
        let is_customary = is_constant || name.starts_with(char::is_uppercase) == is_class;
        // Comments and strings count too: they often name what the code is about.
        let words = code.text.split(|c| !is_word_char(c));
        let mentions = words.filter(|word| word.eq_ignore_ascii_case(name)).count();
        let capitals = name.matches(char::is_uppercase).count();
        (is_customary, code.occurrences(name).count(), mentions, capitals)
    };
    (merit(used) > merit(declared)).then_some(only)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_declaration_is_blamed_only_if_its_spelling_is_the_stranger() {
        let blamed = |text, declared, used| misspelt_declaration(&Code::new(text), declared, used);
        assert_eq!(blamed("int totl; total = total;", "totl", "total"), Some(1));
        assert_eq!(blamed("int totl; total++; // the total", "totl", "total"), Some(1));
        assert_eq!(blamed("int MAx; MAX++;", "MAx", "MAX"), Some(1));
        assert_eq!(blamed("int total; totl++;", "total", "totl"), None);
        assert_eq!(blamed("Image image; f(Image);", "image", "Image"), None);
    }
}
