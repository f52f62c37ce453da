//! Tables of text.

use anyhow::Result;

use crate::analysis::totals::{Totals, rows};
use crate::util::files::printable;

/// Prints rows in columns. The first is aligned to the left, and the others to the right.
pub fn print_table(rows: &[Vec<String>]) -> Result<()> {
    let width = |column: usize| {
        rows.iter()
            .filter_map(|row| row.get(column))
            .map(|cell| cell.chars().count())
            .max()
            .unwrap_or(0)
    };
    for row in rows {
        let cells = row.iter().enumerate().map(|(column, cell)| match column {
            0 => format!("{cell:<0$}", width(column)),
            _ => format!("{cell:>0$}", width(column) + 3),
        });
        say!("{}", cells.collect::<String>().trim_end());
    }
    Ok(())
}

/// Prints a game's score and statistics.
pub fn print_game(names: &[String; 2], totals: &[Totals; 2]) -> Result<()> {
    let [left, right] = names.each_ref().map(|name| printable(name));
    say!("{left} {}:{} {right}\n", totals[0].goals, totals[1].goals);
    let lines = rows(totals)
        .into_iter()
        .map(|row| [row.label.to_owned()].into_iter().chain(row.cells).collect());
    print_table(&[vec![String::new(), left, right]].into_iter().chain(lines).collect::<Vec<_>>())
}

pub fn interval_text([low, high]: [f64; 2]) -> String {
    format!("{low:+.2} to {high:+.2}")
}
