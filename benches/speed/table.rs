//! A Markdown table whose rows are measured as they are printed.

use anyhow::Result;

use crate::support::Jdk;

pub struct Table {
    name: &'static str,
    title: &'static str,
    /// Those that follow the row's name and the JDK.
    columns: &'static [&'static str],
    rows: Vec<(&'static str, Measure)>,
}

/// Gives one cell for each column.
type Measure = Box<dyn Fn(&Jdk) -> Result<Vec<String>>>;

impl Table {
    pub fn new(name: &'static str, title: &'static str, columns: &'static [&'static str]) -> Self {
        Self { name, title, columns, rows: Vec::new() }
    }

    pub fn row(
        mut self,
        name: &'static str,
        measure: impl Fn(&Jdk) -> Result<Vec<String>> + 'static,
    ) -> Self {
        self.rows.push((name, Box::new(measure)));
        self
    }

    /// Measures the rows that pass `filters`, once on each JDK, and says how many it printed.
    pub fn print(&self, jdks: &[Jdk], filters: &[String]) -> Result<usize> {
        let all = self.rows.iter().flat_map(|row| jdks.iter().map(move |jdk| (row, jdk)));
        let wanted = all.filter(|((row, _), jdk)| {
            let name = format!("{}/{row}/{}", self.name, jdk.version);
            filters.is_empty() || filters.iter().any(|filter| name.contains(filter))
        });
        let wanted: Vec<_> = wanted.collect();
        if wanted.is_empty() {
            return Ok(0);
        }
        println!("### {}\n\n| {} | JDK | {} |", self.title, self.name, self.columns.join(" | "));
        println!("| --- | --- |{}", " ---: |".repeat(self.columns.len()));
        for ((row, measure), jdk) in &wanted {
            let cells = undisturbed(|| measure(jdk))?;
            println!("| {row} | {} | {} |", jdk.version, cells.join(" | "));
        }
        println!();
        Ok(wanted.len())
    }
}

/// Measures again while a virtual machine's host takes its processors away for over 1% of the time.
fn undisturbed(measure: impl Fn() -> Result<Vec<String>>) -> Result<Vec<String>> {
    const ATTEMPTS: usize = 3;
    let mut cells = Vec::new();
    for _ in 0..ATTEMPTS {
        let before = ticks();
        cells = measure()?;
        let [stolen, all] = [0, 1].map(|at| ticks()[at] - before[at]);
        if stolen * 100 <= all {
            return Ok(cells);
        }
    }
    cells[0] += " (disturbed)";
    Ok(cells)
}

/// The processors' ticks so far: those that were stolen, and all.
fn ticks() -> [u64; 2] {
    let stat = std::fs::read_to_string("/proc/stat").unwrap_or_default();
    let kinds: Vec<u64> = stat.split_whitespace().skip(1).take(8).flat_map(str::parse).collect();
    [kinds.last().copied().unwrap_or(0), kinds.iter().sum()]
}
