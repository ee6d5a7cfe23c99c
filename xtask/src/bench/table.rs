//! A Markdown table that is printed a row at a time, since rows are slow to come.

use anyhow::{Result, ensure};

use super::geometric_mean;

const NAME_WIDTH: usize = 20;
const FIGURE_WIDTH: usize = 7;

/// A heading, and the decimal places of the figures below it.
pub type Column<'a> = (&'a str, usize);

pub struct Table {
    /// Each column's width and decimal places.
    columns: Vec<(usize, usize)>,
    rows: Vec<Vec<f64>>,
    failures: usize,
}

impl Table {
    pub fn new(subject: &str, headings: &[Column]) -> Self {
        let (mut top, mut rule) = (format!("| {subject:NAME_WIDTH$} |"), format!("|{:-<1$}|", "", NAME_WIDTH + 2));
        let mut columns = Vec::new();
        for &(heading, places) in headings {
            let width = heading.chars().count().max(FIGURE_WIDTH);
            top += &format!(" {heading:>width$} |");
            rule += &format!("{:-<width$}-:|", "");
            columns.push((width, places));
        }
        println!("{top}\n{rule}");
        Self { columns, rows: Vec::new(), failures: 0 }
    }

    /// Adds the row that `measure` gives, or says why it could not.
    pub fn row<const N: usize>(&mut self, name: &str, measure: impl FnOnce() -> Result<[f64; N]>) {
        match measure() {
            Ok(figures) => {
                self.print(name, &figures);
                self.rows.push(figures.into());
            }
            Err(error) => {
                println!("| {name:NAME_WIDTH$} | {error:#}");
                self.failures += 1;
            }
        }
    }

    fn print(&self, name: &str, figures: &[f64]) {
        let cells =
            figures.iter().zip(&self.columns).map(|(figure, &(width, places))| format!(" {figure:width$.places$} |"));
        println!("| {name:NAME_WIDTH$} |{}", cells.collect::<String>());
    }

    pub fn with_means(self) -> Self {
        let mean = |column: usize| geometric_mean(&self.rows.iter().map(|row| row[column]).collect::<Vec<_>>());
        if self.rows.len() > 1 {
            self.print("geometric mean", &(0..self.columns.len()).map(mean).collect::<Vec<_>>());
        }
        self
    }

    pub fn finish(self) -> Result<()> {
        ensure!(self.failures == 0, "{} rows could not be measured", self.failures);
        ensure!(!self.rows.is_empty(), "there was nothing to measure");
        Ok(())
    }
}
