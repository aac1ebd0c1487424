//! Draws a true-colour screen as SVG, with a line for each row.

use vt100::{Cell, Color, Screen};

/// A cell's size in pixels. Monospaced fonts are 0.6 times as wide as their size.
const FONT: usize = 15;
const WIDTH: usize = 9;
const HEIGHT: usize = 19;
const BASELINE: usize = 14;

pub fn draw(screen: &Screen) -> String {
    let (rows, columns) = (screen.size().0.get(), screen.size().1.get());
    let (width, height) = (usize::from(columns) * WIDTH, usize::from(rows) * HEIGHT);
    let rows = (0..rows).map(|row| {
        let cells: Vec<_> = (0..columns).filter_map(|column| screen.cell(row, column)).collect();
        format!("<g id=\"row{row}\">{}</g>\n", draw_row(&cells, usize::from(row) * HEIGHT))
    });
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" shape-rendering=\"crispEdges\" \
         font-family=\"DejaVu Sans Mono, Menlo, Consolas, monospace\" font-size=\"{FONT}\">\n\
         {}</svg>\n",
        rows.collect::<String>()
    )
}

fn draw_row(cells: &[&Cell], top: usize) -> String {
    let mut drawn = String::new();
    for (x, width, run) in runs(cells, |a, b| a.bgcolor() == b.bgcolor()) {
        let fill = colour(run[0].bgcolor());
        drawn += &format!(
            r#"<rect x="{x}" y="{top}" width="{width}" height="{HEIGHT}" fill="{fill}"/>"#
        );
    }
    let is_blank = |cell: &Cell| cell.contents().trim().is_empty();
    for (x, width, run) in runs(cells, |a, b| !is_blank(a) && !is_blank(b) && look(a) == look(b)) {
        if !is_blank(run[0]) {
            let text: String = run.iter().map(|cell| cell.contents()).collect();
            let text = text.replace('&', "&amp;").replace('<', "&lt;");
            // The length keeps the text in its cells, whichever font the reader has.
            let (y, look) = (top + BASELINE, look(run[0]));
            drawn += &format!(r#"<text x="{x}" y="{y}" textLength="{width}" {look}>{text}</text>"#);
        }
    }
    drawn
}

/// The left edge, the width and the cells of each stretch whose neighbours are `alike`.
fn runs<'a>(
    cells: &'a [&'a Cell],
    alike: impl Fn(&Cell, &Cell) -> bool,
) -> impl Iterator<Item = (usize, usize, &'a [&'a Cell])> {
    cells.chunk_by(move |a, b| alike(a, b)).scan(0, |edge, run| {
        let width = run.len() * WIDTH;
        *edge += width;
        Some((*edge - width, width, run))
    })
}

fn look(cell: &Cell) -> String {
    let fonts = [
        (cell.bold(), r#" font-weight="bold""#),
        (cell.italic(), r#" font-style="italic""#),
        (cell.underline(), r#" text-decoration="underline""#),
    ];
    let fonts: String =
        fonts.into_iter().filter_map(|(is_on, font)| is_on.then_some(font)).collect();
    format!(r#"fill="{}"{fonts}"#, colour(cell.fgcolor()))
}

fn colour(colour: Color) -> String {
    match colour {
        Color::Rgb(red, green, blue) => format!("#{red:02x}{green:02x}{blue:02x}"),
        // Only a screen that is half drawn has others.
        _ => "none".into(),
    }
}
