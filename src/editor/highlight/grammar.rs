//! Runs the Java grammar over one line.

use std::ops::Range;
use std::sync::LazyLock;

use syntect::easy::ScopeRangeIterator;
use syntect::parsing::{
    ParseState, Scope, ScopeStack, SyntaxDefinition, SyntaxSet, SyntaxSetBuilder,
};

/// A piece of a line that is not plain text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    pub bytes: Range<usize>,
    pub syntax: Syntax,
}

/// What a piece of text is. A theme gives each a style, so changing the theme parses nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Comment,
    DocTag,
    String,
    Escape,
    Invalid,
    Number,
    Literal,
    Constant,
    Keyword,
    Modifier,
    This,
    Operator,
    Primitive,
    Type,
    Function,
    Annotation,
}

impl Syntax {
    /// In order, each with the start of its scopes in the grammar.
    pub const SCOPES: [(Self, &str); 16] = [
        (Self::Comment, "comment"),
        (Self::DocTag, "keyword.other.documentation"),
        (Self::String, "string.quoted"),
        (Self::Escape, "constant.character.escape"),
        (Self::Invalid, "invalid.illegal"),
        (Self::Number, "constant.numeric"),
        (Self::Literal, "constant.language"),
        (Self::Constant, "constant.other"),
        (Self::Keyword, "keyword.control"),
        (Self::Modifier, "storage.modifier"),
        (Self::This, "variable.language"),
        (Self::Operator, "keyword.operator"),
        (Self::Primitive, "storage.type.primitive"),
        (Self::Type, "support.class"),
        (Self::Function, "entity.name.function"),
        (Self::Annotation, "variable.annotation"),
    ];
}

struct Grammar {
    set: SyntaxSet,
    scopes: Vec<(Syntax, Scope)>,
}

static JAVA: LazyLock<Grammar> = LazyLock::new(|| {
    let mut set = SyntaxSetBuilder::new();
    let java = SyntaxDefinition::load_from_str(include_str!("java.sublime-syntax"), false, None);
    java.into_iter().for_each(|java| set.add(java));
    set.add_plain_text_syntax();
    let scope = |(syntax, name)| Some((syntax, Scope::new(name).ok()?));
    Grammar { set: set.build(), scopes: Syntax::SCOPES.into_iter().filter_map(scope).collect() }
});

/// All that one line passes on to the next.
#[derive(Clone, PartialEq, Eq)]
pub struct State {
    parser: ParseState,
    scopes: ScopeStack,
}

impl Default for State {
    /// The state in plain code, equal to the one that a line of it ends in.
    fn default() -> Self {
        let parser = ParseState::new(&JAVA.set.syntaxes()[0]);
        let mut state = Self { parser, scopes: ScopeStack::new() };
        state.read("");
        state
    }
}

impl State {
    pub fn read(&mut self, line: &str) -> Vec<Span> {
        let operations = self.parser.parse_line(line, &JAVA.set).unwrap_or_default();
        let mut spans: Vec<Span> = Vec::new();
        for (bytes, operation) in ScopeRangeIterator::new(&operations, line) {
            let innermost = self.scopes.apply(operation).ok().and(self.scopes.scopes.last());
            let known = innermost.and_then(|&s| JAVA.scopes.iter().find(|k| k.1.is_prefix_of(s)));
            let Some(&(syntax, _)) = known.filter(|_| !bytes.is_empty()) else { continue };
            match spans.last_mut() {
                Some(last) if last.syntax == syntax && last.bytes.end == bytes.start => {
                    last.bytes.end = bytes.end;
                }
                _ => spans.push(Span { bytes, syntax }),
            }
        }
        spans
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Lists every piece of `text` that is `syntax`.
    #[track_caller]
    fn check(text: &str, syntax: Syntax, expected: &str) {
        let mut state = State::default();
        let pieces = text.lines().flat_map(|line| {
            let spans = state.read(line).into_iter();
            spans.filter(|span| span.syntax == syntax).map(|span| &line[span.bytes])
        });
        assert_eq!(pieces.collect::<Vec<_>>().join("·"), expected);
        assert!(state == State::default(), "the state does not settle");
    }

    #[test]
    fn new_keywords_count_only_in_their_places() {
        check("sealed interface S permits P {}", Syntax::Modifier, "sealed·interface·permits");
        check(
            "non-sealed class A { record P<T>(T t) }",
            Syntax::Modifier,
            "non-sealed·class·record",
        );
        check("case P(var x) when x > 0 -> { yield -1; }", Syntax::Keyword, "case·when·yield");
        check("import module java.base;", Syntax::Keyword, "import module");
        check("var var = var.x; int int$, print;", Syntax::Primitive, "var·int");
        check("record = sealed + permits; record.f(record);", Syntax::Modifier, "");
        check("int when = yield; yield = 1; Thread.yield(); when(a);", Syntax::Keyword, "");
    }

    #[test]
    fn literals_and_comments() {
        check("s = \"\"\"\n a \" // b\n \"\"\" + c;", Syntax::String, "\"\"\"· a \" // b· \"\"\"");
        check("'\"' + \"open\nx", Syntax::String, "'\"'·\"open");
        check(r#""\n \u00e9 \d \\" '\''"#, Syntax::Escape, r"\n·\u00e9·\\·\'");
        check(r#""\d""#, Syntax::Invalid, r"\d");
        check("1_000L .5e-3f 0x1.8p1 0b11 a1 2.", Syntax::Number, "1_000L·.5e-3f·0x1.8p1·0b11·2.");
        check("/**/ a /* \"\n*/ b // c", Syntax::Comment, "/**/·/* \"·*/·// c");
        check("/** {@code a@b}\n * @param x */", Syntax::DocTag, "@code·@param");
    }

    #[test]
    fn names() {
        let text = "@Test List<Éa> größe(T t) { if (MAX_2 > 0) this.f(A::g, null); }";
        check(text, Syntax::Annotation, "@Test");
        check(text, Syntax::Type, "List·Éa·T·A");
        check(text, Syntax::Function, "größe·f·g");
        check(text, Syntax::Constant, "MAX_2");
        check(text, Syntax::This, "this");
        check(text, Syntax::Literal, "null");
        check(text, Syntax::Operator, "<·>·>·::");
    }
}
