//! Repeated measurements, and the cells that sum them up.

use std::time::Duration;

/// Never empty.
pub struct Samples<T = Duration>(Vec<T>);

impl<T: Ord> FromIterator<T> for Samples<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        let mut sorted = Vec::from_iter(values);
        sorted.sort();
        Self(sorted)
    }
}

impl<T: Copy> Samples<T> {
    /// By nearest rank: the least sample that `percent` of them do not exceed.
    pub fn percentile(&self, percent: usize) -> T {
        self.0[(self.0.len() * percent).div_ceil(100) - 1]
    }
}

impl Samples {
    pub fn milliseconds(&self, percent: usize) -> String {
        format!("{:.1} ms", self.percentile(percent).as_secs_f64() * 1000.0)
    }

    /// How many times faster than `other`, at the median.
    pub fn speed_up(&self, other: &Self) -> String {
        format!("{:.1}x", other.percentile(50).div_duration_f64(self.percentile(50)))
    }
}
