//! Compares two texts line by line.

use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp, TextDiff};

/// After this long, a comparison settles for a longer answer that is still right.
const PATIENCE: Duration = Duration::from_millis(100);

/// A unified diff from the text on the disk to that in the buffer, with no header.
pub fn diff(disk: &str, buffer: &str) -> String {
    let diff = TextDiff::configure().timeout(PATIENCE).diff_lines(disk, buffer);
    diff.unified_diff().missing_newline_hint(false).to_string()
}

/// The runs of lines that are kept, dropped, added and replaced on the way from `old` to `new`.
pub fn line_changes(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    let deadline = Instant::now() + PATIENCE;
    similar::capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(deadline))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_disk_is_minus_and_the_buffer_plus() {
        assert_eq!(super::diff("a\nb", "a\nc"), "@@ -1,2 +1,2 @@\n a\n-b\n+c\n");
    }
}
