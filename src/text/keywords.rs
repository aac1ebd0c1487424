//! Java's keywords, by what they do.

pub const PRIMITIVES: [&str; 8] =
    ["boolean", "byte", "char", "double", "float", "int", "long", "short"];

/// All but `default`, which is also a label, and `non-sealed`, which is three tokens.
pub const MODIFIERS: [&str; 12] = [
    "abstract",
    "final",
    "native",
    "private",
    "protected",
    "public",
    "sealed",
    "static",
    "strictfp",
    "synchronized",
    "transient",
    "volatile",
];

/// Those that a `(` must follow.
pub const CONDITIONALS: [&str; 5] = ["catch", "for", "if", "switch", "while"];
pub const VALUES: [&str; 5] = ["false", "null", "super", "this", "true"];
const OTHERS: &str = "assert break case class continue default do else enum extends finally \
    implements import instanceof interface new package return throw throws try void";
/// They can name a variable, but no class.
const CONTEXTUAL: [&str; 5] = ["permits", "record", "sealed", "var", "yield"];
/// They can name nothing, and start nothing either.
const UNUSED: [&str; 3] = ["_", "const", "goto"];

/// Those that mean the same wherever they stand.
pub fn all() -> impl Iterator<Item = &'static str> + Clone {
    let modifiers = MODIFIERS.into_iter().filter(|word| !CONTEXTUAL.contains(word));
    PRIMITIVES
        .into_iter()
        .chain(modifiers)
        .chain(CONDITIONALS)
        .chain(OTHERS.split(' '))
        .chain(VALUES)
}

pub fn is_keyword(word: &str) -> bool {
    all().any(|keyword| keyword == word)
}

/// Whether it is a primitive type or `void`.
pub fn is_type(word: &str) -> bool {
    word == "void" || PRIMITIVES.contains(&word)
}

pub fn can_name_a_class(word: &str) -> bool {
    !(is_keyword(word) || CONTEXTUAL.contains(&word) || UNUSED.contains(&word))
}
