/// A table as text, which the terminal, Markdown and HTML each draw in their own way.
pub struct Grid {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    pub notes: Vec<String>,
}

impl Grid {
    pub fn new<const N: usize>(header: [&str; N], rows: impl Iterator<Item = Vec<String>>) -> Self {
        Self { header: header.map(str::to_owned).into(), rows: rows.collect(), notes: Vec::new() }
    }

    /// A row with a dash wherever there is nothing to show.
    pub fn row(cells: impl IntoIterator<Item = Option<String>>) -> Vec<String> {
        cells.into_iter().map(|cell| cell.unwrap_or_else(|| "-".to_owned())).collect()
    }
}
