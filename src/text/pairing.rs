//! The one rule by which the brackets of Java text are paired, however broken that is.
//!
//! A `(` or a `[` that is never closed ends with its statement, so that the slip stays local. A
//! closer that does not fit the innermost bracket is passed over.

/// Follows a text token by token.
#[derive(Default)]
pub struct Pairing<'a> {
    /// Innermost last.
    open: Vec<Open>,
    before: &'a str,
}

struct Open {
    number: usize,
    closer: u8,
    /// It is the header of a `for` or a `try`.
    holds_semicolons: bool,
}

impl<'a> Pairing<'a> {
    /// Takes the next token, which goes by `number` if it opens a bracket. `ended` gets the number
    /// of each bracket that ends here, innermost first, and whether this token is its partner.
    pub fn take(&mut self, token: &'a str, number: usize, mut ended: impl FnMut(usize, bool)) {
        let before = std::mem::replace(&mut self.before, token);
        let &[symbol] = token.as_bytes() else { return };
        let closer = match symbol {
            b'(' => b')',
            b'[' => b']',
            b'{' => b'}',
            _ => {
                while let Some(open) = self.open.pop_if(|open| open.is_abandoned_at(symbol)) {
                    ended(open.number, false);
                }
                if let Some(open) = self.open.pop_if(|open| open.closer == symbol) {
                    ended(open.number, true);
                }
                return;
            }
        };
        self.open.push(Open { number, closer, holds_semicolons: matches!(before, "for" | "try") });
    }

    /// The numbers of the brackets that are open, outermost first.
    pub fn open(&self) -> impl Iterator<Item = usize> {
        self.open.iter().map(|open| open.number)
    }
}

impl Open {
    fn is_abandoned_at(&self, symbol: u8) -> bool {
        self.closer != b'}' && (symbol == b'}' || symbol == b';' && !self.holds_semicolons)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::tokens::code_tokens;

    /// Each bracket that ends: its byte, that of its end, and whether it is closed there.
    fn ends(text: &str) -> Vec<(usize, usize, bool)> {
        let (mut pairing, mut ends) = (Pairing::default(), Vec::new());
        for token in code_tokens(text) {
            pairing.take(token.text, token.start, |open, is_closed| {
                ends.push((open, token.start, is_closed));
            });
        }
        ends
    }

    #[test]
    fn a_slip_stays_within_its_statement() {
        assert_eq!(ends("{f(a[;)}"), [(4, 5, false), (2, 5, false), (0, 7, true)]);
        assert_eq!(ends("{(]}"), [(1, 3, false), (0, 3, true)]);
        assert_eq!(ends("for(;;)}"), [(3, 6, true)]);
        assert_eq!(ends("f({;')';})"), [(2, 8, true), (1, 9, true)]);
    }
}
