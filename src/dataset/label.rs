//! Users' text, made harmless once, as it comes in.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

/// An id or a name that is safe in a terminal and in a spreadsheet.
///
/// Making a label of a label changes nothing, so it stays equal through any number of files.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "String")]
pub struct Label(String);

impl Label {
    #[inline]
    pub fn new(text: &str) -> Self {
        let text = printable(text.trim());
        // Spreadsheets take these for the start of a formula.
        Self(if text.starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text.into() })
    }

    #[inline]
    pub fn number(number: u64) -> Self {
        Self(number.to_string())
    }

    #[inline]
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// The text with characters that steer a terminal, or that XML forbids, written as escapes, such as `\u{1b}`.
#[inline]
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers = |c: char| {
        c.is_control()
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    if !text.contains(steers) {
        return text.into();
    }
    text.chars().map(|c| if steers(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

impl From<String> for Label {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
