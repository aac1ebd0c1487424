//! Finds the frames of a stack trace in a line of output.

use std::ops::Range;
use std::path::{Path, PathBuf};

/// The `Main.java:12` of `at app.Main.main(Main.java:12)`.
#[derive(Debug, PartialEq, Eq)]
pub struct Link<'a> {
    pub bytes: Range<usize>,
    /// The class and method in front of it.
    method: &'a str,
    pub file: &'a Path,
    pub line: u32,
    /// Where the line's digits are.
    pub digits: Range<usize>,
}

pub fn links(text: &str) -> impl Iterator<Item = Link<'_>> {
    text.match_indices(')').filter_map(|(end, _)| {
        let named = text[..end].trim_end_matches(|c: char| c.is_ascii_digit());
        let before = named.strip_suffix(':')?;
        if !before.ends_with(".java") && !before.ends_with(".jsh") {
            return None;
        }
        let (method, file) = before.rsplit_once('(')?;
        Some(Link {
            bytes: method.len() + 1..end,
            method: method.rsplit(' ').next()?,
            file: Path::new(file),
            line: text[named.len()..end].parse().ok()?,
            digits: named.len()..end,
        })
    })
}

impl Link<'_> {
    /// The source that it leads to. Of several with one name, the frame's package picks.
    pub fn resolve<'a>(&self, sources: &'a [PathBuf]) -> Option<&'a PathBuf> {
        // A frame inside the JDK starts with its module.
        if self.method.contains('/') {
            return None;
        }
        let package: PathBuf =
            self.method.rsplitn(3, '.').nth(2).unwrap_or("").split('.').collect();
        let ending_in = |end: &Path| sources.iter().find(|source| source.ends_with(end));
        ending_in(&package.join(self.file)).or_else(|| ending_in(self.file))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_leads_to_the_source_of_its_package() {
        let sources = ["/s/a/Util.java", "/s/b/Util.java", "/s/List.java"].map(PathBuf::from);
        let target = |text| {
            let link = links(text).next()?;
            Some((link.resolve(&sources)?.to_str()?, link.line))
        };
        assert_eq!(target("  at b.Util$1.run(Util.java:12)"), Some(("/s/b/Util.java", 12)));
        assert_eq!(target("  at x.List.<init>(List.java:3)"), Some(("/s/List.java", 3)));
        assert_eq!(target("  at java.base/java.util.List.of(List.java:9)"), None);
        assert_eq!(target("f(Util.java:) (12) (a:1)"), None);
    }
}
