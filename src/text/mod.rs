//! Decoding, tokens and lines, and the one conversion between bytes, characters, UTF-16 units and cells.

pub mod cells;
mod decode;
mod edit;
pub mod keywords;
mod lines;
mod pairing;
mod position;
mod printable;
pub mod tokens;

pub use decode::{DecodeError, MAX_SOURCE_BYTES, decode, decode_source, read_source, unix_lines};
pub use edit::TextEdit;
pub use lines::{indentation, line_around, line_breaks, line_end};
pub use pairing::Pairing;
pub use position::{LineIndex, Position};
pub use printable::{printable, printable_lines};
