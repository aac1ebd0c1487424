//! Puts a line's values into words: cut to fit the line's end, or in full.

use super::Extent;
use crate::program::{LineValues, Series};
use crate::text::cells::width;
use crate::tui::tone::{Note, Tone, count, grouped};
use crate::tui::wrap::{NO_TABS, clip};

/// How many of a series' first values are tried, the most first.
const LEADS: [usize; 4] = [5, 3, 1, 0];

/// The most that fits in `room` cells, as in `sum = 1, 3, 6 … 55  ×10`.
pub fn summary(line: &LineValues, extent: Extent, room: usize) -> String {
    let is_cut = extent == Extent::Cut;
    let times = line.series.iter().map(|series| series.count).fold(line.hits, u64::max);
    let tally = match times {
        0 | 1 if line.series.is_empty() => return String::new(),
        1 if !is_cut => String::new(),
        _ => format!("  ×{}{}", grouped(times), if is_cut { "+" } else { "" }),
    };
    let room = room.saturating_sub(width(&tally, NO_TABS));
    let all = |lead, each| {
        let parts =
            line.series.iter().map(|series| named(series, brief(series, lead, is_cut, each)));
        parts.take(room).collect::<Vec<_>>().join("; ")
    };
    // One long value must not crowd out the other names.
    let share = match line.series.len() {
        0 | 1 => room,
        names => (room / names).saturating_sub(8).max(12),
    };
    // A line's only name can be read in its code, and gives way before its value is cut.
    let only = line.series.first().filter(|_| line.series.len() == 1);
    let bare = only.into_iter().map(|series| brief(series, 0, is_cut, room + 1));
    let mut forms = LEADS.iter().map(|lead| all(*lead, room + 1)).chain(bare);
    let fitting = forms.find(|text| width(text, NO_TABS) <= room);
    let text = fitting.unwrap_or_else(|| all(0, share));
    format!("{}{tally}", clip(&text, room)).trim_start().to_owned()
}

/// Up to `lead` first values and the last one, each of at most `cells` cells. A record
/// that was cut does not know the last.
fn brief(series: &Series, lead: usize, is_cut: bool, cells: usize) -> String {
    let is_complete = series.count <= (series.first.len() + series.last.len()) as u64;
    let known = series.first.iter().chain(series.last.iter().filter(|_| is_complete));
    let list =
        |most| known.clone().take(most).map(|v| clip(v, cells)).collect::<Vec<_>>().join(", ");
    match (is_cut, lead) {
        (false, _) if series.count <= lead as u64 + 1 => list(lead + 1),
        (true, _) if series.count <= lead.max(1) as u64 => list(lead.max(1)),
        (true, _) => format!("{} …", list(lead.clamp(1, 3))),
        (false, 0) => format!("… {}", clip(series.latest(), cells)),
        (false, _) => format!("{} … {}", list(lead.min(3)), clip(series.latest(), cells)),
    }
}

fn named(series: &Series, values: String) -> String {
    match series.name.as_str() {
        "" => values,
        "return" => format!("return {values}"),
        name => format!("{name} = {values}"),
    }
}

/// Every value that was kept, each with its number.
pub fn in_full(line: &LineValues, extent: Extent) -> Vec<Note> {
    let times = count(line.hits as usize, "time");
    let mut notes = vec![Tone::Quiet.note(match extent {
        Extent::Whole if line.hits == 0 => "It never ran.".into(),
        Extent::Whole => format!("It ran {times}."),
        Extent::SoFar => format!("It has run {times} so far."),
        Extent::Cut => format!("It had run {times} when recording stopped; the run went on."),
    })];
    for series in &line.series {
        let name = if series.name.is_empty() { "value" } else { &series.name };
        let role = series.parameter_of.as_ref().map(|method| format!(", given to {method}"));
        notes.push(Tone::Accent.note(format!("\n{name}{}", role.unwrap_or_default())));
        let digits = grouped(series.count).len();
        let row = |(number, value): (u64, &String)| match series.count {
            1 => Tone::Plain.note(format!("  {value}")),
            _ => Tone::Plain.note(format!("  {:>digits$}: {value}", grouped(number))),
        };
        let before_last = series.count.saturating_sub(series.last.len() as u64);
        let gap = Tone::Quiet.note(format!("  {:>digits$}", "⋮"));
        notes.extend((1..).zip(&series.first).map(row));
        notes.extend((before_last > series.first.len() as u64).then(|| gap.clone()));
        notes.extend((before_last.saturating_add(1)..=u64::MAX).zip(&series.last).map(row));
        notes.extend((extent == Extent::Cut).then_some(gap));
    }
    notes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::program::Place;

    fn series(name: &str, values: &[&str]) -> Series {
        let texts = |values: &[&str]| values.iter().map(ToString::to_string).collect();
        let (first, rest) = values.split_at(values.len().min(3));
        Series {
            name: name.into(),
            parameter_of: None,
            count: values.len() as u64,
            first: texts(first),
            last: texts(&rest[rest.len().saturating_sub(3)..]),
        }
    }

    fn line(hits: u64, series: &[Series]) -> LineValues {
        LineValues { place: Place { file: "A".into(), line: 1 }, hits, series: series.to_vec() }
    }

    fn sums() -> LineValues {
        line(10, &[series("sum", &["1", "3", "6", "10", "15", "21", "28", "36", "45", "55"])])
    }

    #[test]
    fn first_values_give_way_before_the_last_and_the_count() {
        let at = |room| summary(&sums(), Extent::Whole, room);
        assert_eq!(at(80), "sum = 1, 3, 6 … 55  ×10");
        assert_eq!(at(20), "sum = 1 … 55  ×10");
        assert_eq!(at(15), "sum = … 55  ×10");
        assert_eq!(at(9), "… 55  ×10");
        assert_eq!(summary(&line(1, &[series("mean", &["7.0"])]), Extent::Whole, 9), "7.0");
    }

    #[test]
    fn each_kind_of_line_reads_well() {
        let of = |hits, series: &[Series]| summary(&line(hits, series), Extent::Whole, 40);
        assert_eq!(of(1, &[series("", &["42"])]), "42");
        assert_eq!(
            of(5, &[series("return", &["1", "2", "3", "4", "5"])]),
            "return 1, 2, 3, 4, 5  ×5"
        );
        assert_eq!((of(1, &[]), of(1200, &[])), ("".into(), "×1,200".into()));
        let long = [series("s", &[&"x".repeat(99)]), series("n", &["7"])];
        assert_eq!(of(1, &long), "s = xxxxxxxxxxx…; n = 7");
        assert_eq!(of(1, &long[..1]), format!("s = {}…", "x".repeat(35)));
    }

    #[test]
    fn a_cut_record_has_no_last_value_and_no_final_count() {
        assert_eq!(summary(&sums(), Extent::Cut, 80), "sum = 1, 3, 6 …  ×10+");
        assert_eq!(summary(&line(1, &[series("x", &["5"])]), Extent::Cut, 80), "x = 5  ×1+");
    }

    #[test]
    fn in_full_the_values_are_numbered() {
        let rows: Vec<_> = in_full(&sums(), Extent::Whole).into_iter().map(|n| n.text).collect();
        let expected =
            "It ran 10 times.|\nsum|   1: 1|   2: 3|   3: 6|   ⋮|   8: 36|   9: 45|  10: 55";
        assert_eq!(rows.join("|"), expected);
    }
}
