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
    !line.contains(char::is_alphanumeric)
        || (letters > 1 && has_few_digits && !is_spreadsheet_error(line) && !is_missing(line))
}

/// How programs write a value that they do not have.
pub fn is_missing(text: &str) -> bool {
    ["n/a", "na", "nan", "null", "none"].iter().any(|word| text.eq_ignore_ascii_case(word))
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
pub fn is_spreadsheet_error(text: &str) -> bool {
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

/// Whether a label says that its board is a goal, and nothing more: `Goal:`, `Target state`, `final_board`.
pub fn names_goal(text: &str) -> bool {
    // A bare `End` may close a list, and a board that is just called `final` may be the last of one.
    goal_word(text).is_some_and(|(word, has_noun)| has_noun || !["end", "final"].contains(&word))
}

/// The same for the name of a column of boards, where `end` and `final` can mean nothing else.
pub fn may_name_goal(text: &str) -> bool {
    goal_word(text).is_some()
}

/// Whether any word of a label could mean a goal, as in `Goal 1` or `Estado final`.
pub fn mentions_goal(text: &str) -> bool {
    text.split(|c: char| !c.is_alphabetic()).any(may_name_goal)
}

/// A label's word for a goal, and whether a noun follows it.
fn goal_word(text: &str) -> Option<(&'static str, bool)> {
    const NOUNS: [&str; 10] = [
        "state",
        "board",
        "position",
        "configuration",
        "config",
        "puzzle",
        "grid",
        "node",
        "matrix",
        "tiles",
    ];
    let letters = text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let letters = letters.trim_start_matches("the").trim_end_matches("is");
    let word =
        ["goal", "target", "desired", "end", "final"].into_iter().find(|word| letters.starts_with(word))?;
    let rest = &letters[word.len()..];
    (rest.is_empty() || NOUNS.contains(&rest)).then_some((word, !rest.is_empty()))
}

/// The label and the value of a line such as `Size: 2x8`.
pub fn labelled(line: &str) -> Option<(&str, &str)> {
    line.split_once([':', '=']).map(|(label, value)| (label.trim(), value.trim()))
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
