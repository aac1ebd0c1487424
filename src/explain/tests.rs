//! Whatever the text and wherever the error, explaining and fixing stay inside the text.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::*;
use crate::program::Finding;
use crate::text::LineIndex;

const PIECES: &str = "( ) [ ] { } { } ; ; , . = + - > : @ * \" ' \"é\" '' “ \u{a0} \\ /* */ // \n \n \n\t \
    \n 1 é a a A class A int void if else for do try catch new return import throws static case";
const CODES: &str = "expected cant.resolve.location doesnt.exist report.access prob.found.req \
    non-static.cant.be.ref invalid.meth.decl.ret.type.req method.does.not.override.superclass \
    does.not.override.abstract var.might.not.have.been.initialized unclosed.char.lit illegal.char \
    unreported.exception.need.to.catch.or.throw missing.meth.body.or.decl.abstract else.without.if";

/// A compiler that finds nothing wrong with any repair.
struct Lenient;

impl TrialCompiler for Lenient {
    fn compile(&mut self, _: &str) -> anyhow::Result<Vec<Diagnostic>> {
        Ok(Vec::new())
    }

    fn classes(&mut self) -> anyhow::Result<Vec<String>> {
        Ok(vec!["p.A".into()])
    }

    fn is_late(&self) -> bool {
        false
    }
}

fn error(text: &str, code: &str, is_syntax: bool, places: [Index; 2]) -> Diagnostic {
    let [a, b] = places.map(|place| text.floor_char_boundary(place.index(text.len() + 1)));
    let facts = match code {
        "prob.found.req" => [("0", "misc.inconvertible.types"), ("0.0", "String"), ("0.1", "char")],
        _ => [("0", "a"), ("1", "a"), ("missing", "void a()")],
    };
    let facts = facts.map(|(key, fact)| (key.to_owned(), fact.to_owned())).into();
    let finding =
        Finding { is_syntax, text: text.into(), at: a.min(b), range: a.min(b)..a.max(b), facts };
    let at = LineIndex::new(text).position(finding.at);
    Diagnostic {
        at,
        finding,
        ..Diagnostic::of_file("A.java".as_ref(), &format!("compiler.err.{code}"), "")
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn causes_and_edits_lie_in_the_text_and_in_order(
        pieces in prop::collection::vec((select(Vec::from_iter(PIECES.split(' '))), any::<bool>()), 0..30),
        errors in prop::collection::vec((select(Vec::from_iter(CODES.split(' '))), any::<[Index; 2]>()), 1..3),
        is_syntax: bool,
    ) {
        let text: String = pieces.iter().flat_map(|&(piece, spaced)| [piece, &" "[..spaced.into()]]).collect();
        let mut all: Vec<_> = errors.iter().map(|&(code, places)| error(&text, code, is_syntax, places)).collect();
        diagnostics(&mut all, &text, Circumstances { too_old: None, is_compact: false });
        let index = LineIndex::new(&text);
        let is_inside = |place| index.position(index.byte(place)) == place;
        for error in &all {
            prop_assert!(error.cause.is_none_or(is_inside));
            for fix in fixes(error, &all, &mut Lenient).unwrap() {
                let places: Vec<_> = fix.edits.iter().flat_map(|edit| [edit.start, edit.end]).collect();
                prop_assert!(places.is_sorted() && places.into_iter().all(is_inside), "{fix:?}");
            }
        }
    }
}
