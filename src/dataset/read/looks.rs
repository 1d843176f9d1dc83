//! What text looks like before it is parsed. Where these err, it is towards an error and not a lost board.

use crate::puzzle::notation;

/// Whether a line has too much of a board in it to be passed over as a title or a ruler.
pub fn resembles_board(line: &str) -> bool {
    // `x` is the blank, and a lone letter is a slip; it takes a word, or names such as `t1`, to make a title.
    let letters = |word: &str| word.chars().filter(|&c| c.is_alphabetic() && !matches!(c, 'x' | 'X')).count();
    let is_title = notation::words(line).map(|word| letters(word.text)).sum::<usize>() > 1;
    line.contains(char::is_numeric) && (!is_title || has_tiles(line))
}

/// Whether some text has a board or a row of one in it, however spoilt.
pub fn has_tiles(text: &str) -> bool {
    let words: Vec<_> = notation::words(text).map(|word| word.text).collect();
    let is_tiles = |word: &&str| word.bytes().all(|character| notation::digit(character).is_some());
    let is_row = |run: &[&str]| {
        let is_date = run.len() <= 3 && run.iter().any(|word| is_year(word));
        // A lone number of up to seven digits is likelier an id than a board.
        let digits = run.concat();
        let is_long = digits.len() >= 6 && (run.len() > 1 || digits.contains(['x', 'X']));
        !is_date && (run.len() >= 3 || is_long) && digits.contains(char::is_numeric)
    };
    let tiles = words.iter().filter(|word| notation::tile(word).is_some()).count();
    words.split(|word| !is_tiles(word)).any(is_row)
        || (tiles > 5 && 2 * tiles > words.len())
        || words.into_iter().any(is_spoilt_board)
}

/// Whether a word is tiles run together, perhaps with slips, or what a spreadsheet made of that.
pub fn is_spoilt_board(word: &str) -> bool {
    let mut digits: Vec<_> = word.chars().filter(char::is_ascii_digit).collect();
    let mostly_digits = word.len() >= 8 && 2 * digits.len() > word.len();
    digits.sort_unstable();
    digits.dedup();
    let is_date_or_time = word.split(['-', '.']).any(is_year) || word.matches(':').count() == 2;
    (digits.len() >= 6 && mostly_digits && !is_date_or_time)
        || (word.contains("E+") && word.parse::<f64>().is_ok())
}

fn is_year(word: &str) -> bool {
    word.len() == 4 && word.parse().is_ok_and(|year: u32| (1900..2100).contains(&year))
}

/// Whether a title, an id or a column's name calls a board a goal.
pub fn names_goal(text: &str) -> bool {
    const FILLERS: [&str; 10] =
        ["the", "is", "state", "board", "position", "configuration", "puzzle", "node", "layout", "grid"];
    let is_one_of = |word: &str, names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(word));
    let words = || text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let mut telling = words().filter(|word| !is_one_of(word, &FILLERS));
    let (Some(name), None) = (telling.next(), telling.next()) else { return false };
    // A board called `final` may be just the last of a list.
    is_one_of(name, &["goal", "target", "desired", "end"])
        || (is_one_of(name, &["final"]) && words().count() > 1)
}

/// A line without its comment. The `#` of `Puzzle #1` and of `#1:` begins none, and `# goal` is a title.
#[inline]
pub fn without_comment(line: &str) -> &str {
    if line.starts_with('#') && !line.contains(char::is_numeric) && names_goal(line) {
        return line;
    }
    let is_number_sign = |at: usize| {
        let after_number = line[at + 1..].trim_start_matches(|c: char| c.is_ascii_digit());
        let after_word =
            line[..at].chars().filter(|c| c.is_alphabetic()).count() > 1 && !has_tiles(&line[..at]);
        after_number.len() < line.len() - at - 1 && (after_word || after_number.starts_with(':'))
    };
    &line[..line.match_indices('#').map(|(at, _)| at).find(|&at| !is_number_sign(at)).unwrap_or(line.len())]
}
