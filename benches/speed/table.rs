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
            println!("| {row} | {} | {} |", jdk.version, measure(jdk)?.join(" | "));
        }
        println!();
        Ok(wanted.len())
    }
}
