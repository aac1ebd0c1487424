//! Counts each line's runs, keeps its first and last values, and notices what silently goes wrong.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::fmt::{Debug, LowerExp};
use std::path::Path;
use std::sync::Arc;

use crate::bytecode::{Kind, Site, Type};
use crate::program::{LineValues, Place, Series, Values, Warning};

pub struct Tally {
    /// By site.
    hits: Vec<u64>,
    series_of_site: Vec<Option<usize>>,
    series: Vec<Kept>,
    /// By place, name, and whether that is a parameter.
    series_by_name: HashMap<(Place, String, bool), usize>,
    /// By place and code, so each comes once a line.
    warnings: BTreeMap<(Place, &'static str), String>,
    /// The last thing that a `Scanner` read was a token.
    after_token: bool,
}

/// A primitive is only turned into text if it is shown.
pub enum Value {
    Bits(i64),
    Text(String),
}

/// The values of one name on one line, which several sites may assign.
#[derive(Default)]
struct Kept {
    count: u64,
    first: Vec<(Value, Type)>,
    last: VecDeque<(Value, Type)>,
}

/// How many values are kept from each end.
const ENDS: usize = 3;

impl Tally {
    pub fn new(sites: &[Site]) -> Self {
        Self {
            hits: vec![0; sites.len()],
            series_of_site: vec![None; sites.len()],
            series: Vec::new(),
            series_by_name: HashMap::new(),
            warnings: BTreeMap::new(),
            after_token: false,
        }
    }

    pub fn take(&mut self, number: usize, site: &Site, value: Value, second: i64) {
        self.hits[number] += 1;
        let (code, message) = match (&site.kind, value) {
            (Kind::Value { of, name, parameter }, value) => {
                let index = *self.series_of_site[number].get_or_insert_with(|| {
                    let key = (site.place(), name.clone(), *parameter);
                    *self.series_by_name.entry(key).or_insert(self.series.len())
                });
                if index == self.series.len() {
                    self.series.push(Kept::default());
                }
                return self.series[index].push(value, *of);
            }
            (&Kind::Arithmetic { operator, is_long }, Value::Bits(first)) => match overflow(first, operator, second, is_long) {
                Some(message) => ("jlive.run.overflow", message),
                None => return,
            },
            (Kind::Compared, Value::Text(text)) => {
                let text: String = text.chars().take(40).collect();
                ("jlive.run.string.identity", format!("== was false though both strings are {text}; compare them with equals()"))
            }
            (Kind::TokenRead, _) => return self.after_token = true,
            (Kind::LineRead { used }, Value::Text(line)) if std::mem::take(&mut self.after_token) && *used && line == "\"\"" => (
                "jlive.run.rest.of.line",
                "nextLine() returned the empty rest of the line that the last value was read from; call it once more before this".to_owned(),
            ),
            _ => return,
        };
        self.warnings.entry((site.place(), code)).or_insert(message);
    }

    /// How often the most-run part of a line ran.
    pub fn hits(&self, sites: &[Site], place: &Place) -> u64 {
        let on_line = sites.iter().zip(&self.hits).filter(|(site, _)| {
            matches!(site.kind, Kind::Line)
                && site.line == place.line
                && site.method.file == place.file
        });
        on_line.map(|(_, hits)| *hits).max().unwrap_or(0)
    }

    pub fn values(&self, sites: &[Site], truncated: bool) -> Values {
        let mut files: BTreeMap<&Path, BTreeMap<u32, (u64, Vec<Series>)>> = BTreeMap::new();
        let mut hits = self.hits.iter();
        for method in sites.chunk_by(|a, b| Arc::ptr_eq(&a.method, &b.method)) {
            let lines = files.entry(&method[0].method.file).or_default();
            for (site, hits) in method.iter().zip(&mut hits) {
                if matches!(site.kind, Kind::Line | Kind::Entry) {
                    let line = lines.entry(site.line).or_default();
                    line.0 = line.0.max(*hits);
                }
            }
        }
        let assigned = sites.iter().zip(&self.series_of_site);
        let mut assigned: Vec<_> = assigned.filter_map(|(site, it)| Some((site, (*it)?))).collect();
        // Which method's sites come first depends on the edits so far.
        assigned.sort_by_key(|(site, _)| (&site.method.class, site.method.index));
        let mut unlisted: Vec<_> = self.series.iter().map(Some).collect();
        for (Site { line, method, kind, .. }, index) in assigned {
            let (Kind::Value { name, parameter, .. }, Some(kept)) = (kind, unlisted[index].take())
            else {
                continue;
            };
            let text = |(value, of): &(Value, Type)| value.text(*of);
            files.entry(&method.file).or_default().entry(*line).or_default().1.push(Series {
                name: name.clone(),
                parameter_of: parameter.then(|| method.name.clone()),
                count: kept.count,
                first: kept.first.iter().map(text).collect(),
                last: kept.last.iter().map(text).collect(),
            });
        }
        let warning = |((place, code), message): (&(Place, &str), &String)| Warning {
            place: place.clone(),
            code: (*code).to_owned(),
            message: message.clone(),
        };
        Values {
            lines: files
                .into_iter()
                .flat_map(|(file, lines)| {
                    lines.into_iter().map(|(line, (hits, series))| LineValues {
                        place: Place { file: file.into(), line },
                        hits,
                        series,
                    })
                })
                .collect(),
            warnings: self.warnings.iter().map(warning).collect(),
            truncated,
        }
    }
}

impl Kept {
    fn push(&mut self, value: Value, of: Type) {
        self.count += 1;
        if self.first.len() < ENDS {
            return self.first.push((value, of));
        }
        if self.last.len() == ENDS {
            self.last.pop_front();
        }
        self.last.push_back((value, of));
    }
}

impl Value {
    /// As Java would write it in a source.
    pub fn text(&self, of: Type) -> String {
        let bits = match self {
            Self::Text(text) => return text.clone(),
            Self::Bits(bits) => *bits,
        };
        let number = f64::from_bits(bits as u64);
        match of {
            Type::Boolean => (bits != 0).to_string(),
            Type::Char => match char::from_u32(bits as u32)
                .filter(|c| !c.is_control() || matches!(c, '\n' | '\t' | '\r'))
            {
                Some(c) => format!("{c:?}"),
                None => format!("'\\u{bits:04x}'"),
            },
            Type::Float => decimal(number as f32),
            Type::Double => decimal(number),
            Type::Int | Type::Long | Type::Object => bits.to_string(),
        }
    }
}

/// As `Double.toString` has it.
fn decimal(number: impl Into<f64> + Debug + LowerExp + Copy) -> String {
    match number.into() {
        wide if wide.is_infinite() => format!("{wide}").replace("inf", "Infinity"),
        wide if wide == 0.0 || wide.is_nan() || (1e-3..1e7).contains(&wide.abs()) => {
            format!("{number:?}")
        }
        _ => {
            let text = format!("{number:e}");
            text.replace('e', if text.contains('.') { "E" } else { ".0E" })
        }
    }
}

/// What to say if the operation does not fit its type.
fn overflow(left: i64, operator: char, right: i64, is_long: bool) -> Option<String> {
    let (a, b) = (i128::from(left), i128::from(right));
    let exact = match operator {
        '+' => a + b,
        '-' => a - b,
        _ => a * b,
    };
    let (got, kind, larger) = if is_long {
        (i128::from(exact as i64), "long", "BigInteger")
    } else {
        (i128::from(exact as i32), "int", "long")
    };
    (got != exact).then(|| {
        format!(
            "{kind} overflow: {left} {operator} {right} gave {got}, not {exact}; use a {larger}"
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_read_as_java_prints_them() {
        let numbers =
            [1.0, -0.0, 0.001, 1e-4, 9999999.0, 1e7, -1.5e300, f64::NEG_INFINITY, f64::NAN];
        assert_eq!(
            numbers.map(decimal),
            [
                "1.0",
                "-0.0",
                "0.001",
                "1.0E-4",
                "9999999.0",
                "1.0E7",
                "-1.5E300",
                "-Infinity",
                "NaN"
            ]
        );
        assert_eq!(decimal(0.1f32), "0.1");
    }
}
