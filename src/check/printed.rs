//! What a program printed, kept so that a failure can show it.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::dataset::printable;

/// Of a longer text, the middle is left out.
const HEAD: usize = 600;
const TAIL: usize = 1400;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Printed {
    stdout: String,
    stderr: String,
    /// A guess at why it failed. No verdict rests on it.
    pub hint: Option<String>,
}

impl Printed {
    pub fn new(stdout: &[u8], stderr: &[u8]) -> Self {
        Self { stdout: excerpt(stdout), stderr: excerpt(stderr), hint: None }
    }

    pub fn with_hint(self, hint: Option<String>) -> Self {
        Self { hint, ..self }
    }
}

fn excerpt(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy;
    if bytes.len() <= HEAD + TAIL {
        text(bytes).into_owned()
    } else {
        format!("{}\n[...]\n{}", text(&bytes[..HEAD]), text(&bytes[bytes.len() - TAIL..]))
    }
}

/// Each line is indented, and has a line break before it.
impl fmt::Display for Printed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(hint) = &self.hint {
            write!(f, "\n  {hint}")?;
        }
        for (name, text) in [("stdout", &self.stdout), ("stderr", &self.stderr)] {
            write!(f, "\n  its {name}:{}", if text.is_empty() { " nothing" } else { "" })?;
            for line in text.lines() {
                let cells: Vec<_> = line.split('\t').map(printable).collect();
                write!(f, "\n    | {}", cells.join("\t"))?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tabs_stay_and_nothing_steers_the_terminal() {
        let shown = Printed::new(b"", b"Error\r\n\tat Main\x1b[2J\n").to_string();
        assert_eq!(shown, "\n  its stdout: nothing\n  its stderr:\n    | Error\n    | \tat Main\\u{1b}[2J");
    }
}
