//! The colour and the dashes that an entrant is drawn with.

use xxhash_rust::xxh3::xxh3_64;

/// The numbers of colours and of kinds of line in the style sheet.
const COLOURS: usize = 10;
const DASHES: usize = 4;

#[derive(Clone, Copy)]
pub struct Pen {
    colour: usize,
    dash: usize,
}

impl Pen {
    /// A pen for each name. Its colour depends on nothing but the name, so it stays from run to run; names
    /// of one colour are told apart by their dashes.
    pub fn for_each<'a>(names: impl Iterator<Item = &'a str>) -> Vec<Self> {
        // In an order that parts those which are most often seen together.
        const KNOWN: [&str; 18] = [
            "astar",
            "bfs",
            "idastar",
            "greedy",
            "ids",
            "bidirectional",
            "idastar-pdb",
            "astar-misplaced",
            "bfs-hash",
            "table",
            "bfs-cantor",
            "astar-conflict",
            "dfs",
            "idastar-conflict",
            "idastar-pdb-large",
            "ucs",
            "beam",
            "bae",
        ];
        let mut used = [0; COLOURS];
        let pen = |name: &str| {
            let number = KNOWN.iter().position(|&known| known == name);
            let colour =
                number.map_or_else(|| xxh3_64(name.as_bytes()), |number| number as u64) % COLOURS as u64;
            used[colour as usize] += 1;
            Self { colour: colour as usize, dash: (used[colour as usize] - 1) % DASHES }
        };
        names.map(pen).collect()
    }

    /// Its classes in the style sheet.
    pub fn class(self) -> String {
        format!("c{} d{}", self.colour, self.dash)
    }

    /// For a line that lies exactly on another, which then shows through.
    pub fn dashed(self) -> Self {
        Self { dash: self.dash.max(1), ..self }
    }
}
