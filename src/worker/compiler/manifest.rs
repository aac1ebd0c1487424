//! The libraries that a jar's manifest adds to the class path, for javac and the JVM alike.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use zip::ZipArchive;

/// Signed jars list every class, but only after the main section.
const MAIN_SECTION: u64 = 1 << 20;

/// There are none for what is not a jar.
pub fn libraries(jar: &Path) -> Vec<PathBuf> {
    let folder = jar.parent().unwrap_or(jar);
    class_path(&read(jar).unwrap_or_default()).iter().map(|entry| folder.join(entry)).collect()
}

fn read(jar: &Path) -> io::Result<String> {
    let (mut jar, mut bytes) = (ZipArchive::new(BufReader::new(File::open(jar)?))?, Vec::new());
    jar.by_name("META-INF/MANIFEST.MF")?.take(MAIN_SECTION).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy_owned(bytes))
}

/// Its entries are URLs, and a line that starts with a space goes on with the last.
fn class_path(manifest: &str) -> Vec<String> {
    let manifest = manifest.replace("\r\n", "\n").replace("\n ", "");
    let mut headers = manifest.lines().map_while(|line| line.split_once(": "));
    let urls = headers.find(|(name, _)| name.eq_ignore_ascii_case("Class-Path")).unzip().1;
    let paths =
        urls.unwrap_or_default().split_whitespace().map(|it| it.trim_start_matches("file:"));
    paths.map(|path| percent_decode_str(path).decode_utf8_lossy().into_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_main_sections_class_path_is_read() {
        let manifest = "Manifest-Version: 1.0\r\nclass-path: a%20b.jar fi\r\n le:/c/ \r\n\r\n";
        assert_eq!(class_path(manifest), ["a b.jar", "/c/"]);
        assert!(class_path("A: b\n\nName: c\nClass-Path: d.jar\n").is_empty());
    }
}
