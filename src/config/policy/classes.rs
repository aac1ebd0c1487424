//! Which classes a policy lets a program use.

use crate::text::tokens::is_word_char;

/// Each name is a package with its subpackages, or a class with those nested in it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ClassLists {
    /// `None` allows every class.
    pub allow: Option<Vec<String>>,
    /// It wins over `allow`.
    pub deny: Vec<String>,
}

impl ClassLists {
    pub fn permit_all(&self) -> bool {
        self.allow.is_none() && self.deny.is_empty()
    }

    /// `class` is spelt as in a class file: `java/util/Map$Entry`.
    pub fn permit(&self, class: &str) -> bool {
        let is_on = |list: &[String]| list.iter().any(|name| covers(name, class));
        self.allow.as_deref().is_none_or(is_on) && !is_on(&self.deny)
    }
}

fn covers(name: &str, class: &str) -> bool {
    let mut class = class.bytes().map(|byte| if matches!(byte, b'/' | b'$') { b'.' } else { byte });
    name.bytes().all(|byte| class.next() == Some(byte)) && class.next().is_none_or(|b| b == b'.')
}

/// An entry of a list, with dots between all of its parts.
pub fn name(entry: Option<&str>) -> Result<String, String> {
    let entry = entry.ok_or("expected a name in quotes")?;
    if let Some(package) = entry.strip_suffix(".*") {
        return Err(format!("write {package:?}, which stands for all that is in it"));
    }
    let name = entry.replace('$', ".");
    let is_word = |part: &str| !part.is_empty() && part.chars().all(is_word_char);
    if name.split('.').all(is_word) {
        Ok(name)
    } else {
        Err(format!("{entry:?} is not the name of a package or a class"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_covers_what_is_inside_it_and_deny_wins() {
        let lists = ClassLists {
            allow: Some(vec!["java.lang".into(), "java.util.Map".into()]),
            deny: vec!["java.lang.Thread".into(), "java.lang.reflect".into()],
        };
        for class in ["java/lang/ThreadLocal", "java/lang/ref/Cleaner", "java/util/Map$Entry"] {
            assert!(lists.permit(class), "{class}");
        }
        for class in ["java/lang/Thread$State", "java/lang/reflect/Array", "java/util/Maps", "A"] {
            assert!(!lists.permit(class), "{class}");
        }
        assert!(ClassLists { allow: None, ..lists }.permit("java/util/List"));
    }
}
