//! The lines that hold no instance.

use crate::puzzle::notation;

pub const TITLE_HINT: &str = "; if the line is a title or a note, put # before it";

/// Whether a line is a ruler, a comment or a title.
///
/// A title has a word in it, and too few digits to be a board of `cells` cells with a slip in it.
pub fn is_passed_over(line: &str, cells: usize) -> bool {
    let line = without_comment(line);
    let letters = line.chars().filter(|&c| is_letter(c)).count();
    let digits = |word: &str| word.bytes().filter(u8::is_ascii_digit).count();
    let words = || line.split([' ', '\t', ',', ';']).filter(|word| !is_date_or_time(word));
    // Digits that follow a letter, as in `t1`, are a name's.
    let in_numbers: usize = words().filter(|word| !word.starts_with(is_letter)).map(digits).sum();
    let is_tile: Vec<_> = line.split_whitespace().map(|word| word.parse::<u8>().is_ok()).collect();
    let is_like_row = is_tile.windows(3).any(|three| three == [true; 3]);
    let has_few_digits = !is_like_row
        && in_numbers < (cells - 2).clamp(3, 7)
        && words().all(|word| digits(word) < (cells - 2).clamp(3, 5));
    !line.contains(char::is_alphanumeric) || (letters > 1 && has_few_digits && !is_spreadsheet_error(line))
}

/// X is left out, as it is the blank.
pub fn is_letter(c: char) -> bool {
    c.is_alphabetic() && !matches!(c, 'x' | 'X')
}

/// Such as `2024-01-15`, `1/15/2024` or `14:35:26`.
fn is_date_or_time(word: &str) -> bool {
    let word = word.trim_matches(|c: char| !c.is_alphanumeric());
    let lengths: Vec<_> = word.split(['-', '/', '.', ':', 'T']).map(str::len).collect();
    matches!(lengths[..], [4, 1..=2, 1..=2, ..] | [1..=2, 1..=2, 4])
        || (lengths.len() == 3 && word.matches(':').count() == 2)
}

/// Such as `#N/A` or `#VALUE!`, where a board has been lost.
fn is_spreadsheet_error(text: &str) -> bool {
    let word = text.split([' ', '\t', ',', ';']).next().unwrap_or(text);
    word == "#N/A"
        || (word.starts_with('#') && word.ends_with(['!', '?']) && word[1..].starts_with(char::is_uppercase))
}

/// A line without its comment. The `#` of `Puzzle #1` and of `#1:` begins none.
#[inline]
pub fn without_comment(line: &str) -> &str {
    let line = line.trim();
    let is_sign = |at: usize| {
        let (before, after_number) =
            (&line[..at], line[at + 1..].trim_start_matches(|c: char| c.is_ascii_digit()));
        let is_after_word =
            before.chars().filter(|c| c.is_alphabetic()).count() > 1 && !before.contains(char::is_numeric);
        (after_number.len() < line.len() - at - 1 && (is_after_word || after_number.starts_with(':')))
            || is_spreadsheet_error(&line[at..])
    };
    let comment = line.match_indices('#').map(|(at, _)| at).find(|&at| !is_sign(at));
    if line.starts_with("//") { "" } else { line[..comment.unwrap_or(line.len())].trim_end() }
}

/// Whether a short title, an id or a column's name calls a board a goal.
pub fn names_goal(text: &str) -> bool {
    let words = || text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    // A board that is just called `final` may be the last of a list.
    let names = &["goal", "target", "desired", "end", "final"][..if words().count() > 1 { 5 } else { 4 }];
    words().count() <= 4
        && words().take(2).any(|word| names.iter().any(|name| name.eq_ignore_ascii_case(word)))
}

/// Whether what stands before a board of `cells` cells is too like another board to be its id.
#[inline]
pub fn is_no_id(text: &str, cells: usize) -> bool {
    let different_digits = || ('0'..='9').filter(|&digit| text.contains(digit)).count();
    let numbers = notation::words(text).filter(|word| word.text.contains(char::is_numeric));
    text.len() >= cells
        && different_digits() >= (cells - 2).min(7)
        && numbers.map(|word| word.text.len()).sum::<usize>() >= cells - 1
        && !is_date_or_time(text)
}
