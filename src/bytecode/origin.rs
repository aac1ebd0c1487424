//! Which source a class file was compiled from.

use noak::reader::{AttributeContent, Class};

use super::{DecodeError, name};

/// The name of the source, without folders, if the class has it. As that is among the last things
/// in a class file, one that is cut short is an error.
pub fn source_file(bytes: &[u8]) -> Result<Option<&str>, DecodeError> {
    let class = Class::new(bytes)?;
    let mut found = None;
    for attribute in class.attributes() {
        // Attributes that other compilers add are unknown, and no sign of damage.
        if let Ok(AttributeContent::SourceFile(source)) = attribute?.read_content(class.pool()) {
            found = Some(name(class.pool().retrieve(source.source_file())?));
        }
    }
    Ok(found)
}
