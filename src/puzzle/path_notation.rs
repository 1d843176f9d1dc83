//! Paths as text: the one parser, for every notation.

use strum::{Display, EnumString};

use super::{Board, Claim, Instance, Move, Path, notation};

/// How many paths a notation is chosen by.
pub const TRIAL_PATHS: usize = 100;

/// What the steps of a written path are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "lowercase", parse_err_ty = PathError, parse_err_fn = no_notation)]
pub enum Notation {
    /// The blank's moves: `ddr`, `D,D,R`, `D2R` or `Down -> Down -> Right`.
    Blank,
    /// The tiles' moves, spelt the same ways.
    Tile,
    /// The tiles that move: `4 7 8`.
    Numbers,
    /// The boards on the way, with or without the start.
    Boards,
    /// Only the number of moves.
    Length,
}

#[derive(Debug, thiserror::Error)]
#[error("`{part:.40}` is not {due}")]
pub struct PathError {
    part: String,
    due: &'static str,
}

fn not(due: &'static str, part: &str) -> PathError {
    PathError { part: part.to_owned(), due }
}

fn no_notation(text: &str) -> PathError {
    not("a notation: give blank, tile, numbers, boards or length", text)
}

impl Notation {
    /// What a text claims of an instance. A path that can be read may still be wrong.
    #[inline]
    pub fn read(self, text: &str, instance: Instance) -> Result<Claim, PathError> {
        match self {
            Self::Blank => moves(text).map(Claim::Path),
            Self::Tile => Ok(Claim::Path(moves(text)?.moves().map(Move::opposite).collect())),
            Self::Numbers => {
                let moved =
                    |board: Board, next: Board, &tile: &u64| u64::from(board.tile(next.blank())) == tile;
                Ok(follow(instance.start(), &numbers(text, instance)?, moved))
            }
            Self::Boards => {
                let boards = boards(text, instance)?;
                let steps = boards.strip_prefix(&[instance.start()]).unwrap_or(&boards);
                Ok(follow(instance.start(), steps, |_, next, &written| next == written))
            }
            Self::Length => {
                crate::units::whole_number(text).map(Claim::of_length).ok_or_else(|| not("a length", text))
            }
        }
    }

    /// The notation in which most of these paths reach their goals. On a tie it is the blank's moves.
    pub fn choose<'a>(paths: impl Iterator<Item = (&'a str, Instance)>) -> Self {
        let paths: Vec<_> = paths.take(TRIAL_PATHS).collect();
        let replays = |notation: Self| {
            let reaches_goal = |&(text, instance): &(&str, Instance)| match notation.read(text, instance) {
                Ok(Claim::Path(path)) => {
                    path.boards_from(instance.start()).nth(path.len()) == Some(instance.goal())
                }
                _ => false,
            };
            paths.iter().copied().filter(reaches_goal).count()
        };
        let mut counts = [Self::Blank, Self::Tile, Self::Numbers, Self::Boards]
            .map(|notation| (notation, replays(notation)));
        counts.sort_by_key(|&(_, count)| count);
        let [.., (_, second), (best, most)] = counts;
        if most > second { best } else { Self::Blank }
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Blank => "the blank's moves",
            Self::Tile => "the tiles' moves",
            Self::Numbers => "the tiles that move",
            Self::Boards => "the boards on the way",
            Self::Length => "lengths",
        }
    }
}

/// Whether a text is one or more moves, of the blank or of the tiles.
pub fn spells_moves(text: &str) -> bool {
    moves(text).is_ok_and(|path| !path.is_empty())
}

/// The text's words. Anything else would be a step that is lost, such as `↑`, so only punctuation may part them.
#[inline]
fn words(text: &str) -> impl Iterator<Item = &str> {
    let parts = |c: char| {
        c.is_whitespace() || (c.is_ascii_punctuation() && !"^<?".contains(c)) || "→“”‘’".contains(c)
    };
    text.split(parts).filter(|word| !word.is_empty())
}

#[inline]
fn moves(text: &str) -> Result<Path, PathError> {
    let mut path = Path::new();
    for word in words(text) {
        let mut rest = word.as_bytes();
        while !rest.is_empty() {
            let unread = &word[word.len() - rest.len()..];
            let (direction, times) =
                next_move(&mut rest).ok_or_else(|| not("a move, such as d, D2 or Down", unread))?;
            path.extend(std::iter::repeat_n(direction, times));
        }
    }
    Ok(path)
}

/// A letter or a whole name, and the digit after it that says how often.
#[inline]
fn next_move(rest: &mut &[u8]) -> Option<(Move, usize)> {
    let direction = Move::from_letter(rest[0].to_ascii_lowercase().into())?;
    let name: &[u8] = match direction {
        Move::Down => b"down",
        Move::Left => b"left",
        Move::Right => b"right",
        Move::Up => b"up",
    };
    let is_name = rest.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name));
    *rest = &rest[if is_name { name.len() } else { 1 }..];
    let Some(&digit @ b'1'..=b'9') = rest.first() else { return Some((direction, 1)) };
    *rest = &rest[1..];
    Some((direction, usize::from(digit - b'0')))
}

fn numbers(text: &str, instance: Instance) -> Result<Vec<u64>, PathError> {
    let mut tiles = Vec::new();
    for word in words(text) {
        // Where every tile is one digit, they may be run together.
        if instance.size().cells() <= 10
            && !word.starts_with('0')
            && word.bytes().all(|byte| byte.is_ascii_digit())
        {
            tiles.extend(word.bytes().map(|digit| u64::from(digit - b'0')));
        } else {
            tiles.push(word.parse().map_err(|_| not("a tile's number", word))?);
        }
    }
    Ok(tiles)
}

/// Each board is the fewest words that make one.
fn boards(text: &str, instance: Instance) -> Result<Vec<Board>, PathError> {
    let (text, size) = (text.replace("->", " ").replace(['→', '>'], " "), instance.size());
    let (mut boards, mut start, mut words) = (Vec::new(), 0, 0);
    for word in notation::words(&text) {
        if words == 0 {
            start = word.span.start;
        }
        words += 1;
        if let Ok(board) = notation::parse(&text[start..word.span.end], Some(size)) {
            boards.push(board);
            words = 0;
        } else if words > size.cells() {
            break;
        }
    }
    if words == 0 { Ok(boards) } else { Err(not("a board of this size", &text[start..])) }
}

/// Plays the steps from `start`. `is_step` says whether a move from one board to the next is the written step.
fn follow<S>(start: Board, steps: &[S], is_step: impl Fn(Board, Board, &S) -> bool) -> Claim {
    let (mut board, mut path) = (start, Path::new());
    for step in steps {
        let Some((direction, next)) = board.successors().find(|&(_, next)| is_step(board, next, step)) else {
            return Claim::Broken(Box::new((steps.len() as u64, path)));
        };
        path.push(direction);
        board = next;
    }
    Claim::Path(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Its path is `ddr`.
    fn instance() -> Instance {
        Instance::new("1X3426758".parse().unwrap(), "12345678X".parse().unwrap()).unwrap()
    }

    #[test]
    fn every_spelling_gives_the_blanks_letters_and_is_chosen_by_replay() {
        for (notation, texts) in [
            (
                Notation::Blank,
                &["ddr", "D,D,R", "D2R", "Down -> Down -> Right", r#"["down", "down", "right"]"#][..],
            ),
            (Notation::Tile, &["uul", "UpUpLeft", "u2 → l"]),
            (Notation::Numbers, &["2 5 8", "[2, 5, 8]", "258", "02-05-08"]),
            (
                Notation::Boards,
                &[
                    "103426758 -> 123406758 -> 123456708 -> 123456780",
                    "[[[1,2,3],[4,0,6],[7,5,8]], [[1,2,3],[4,5,6],[7,0,8]], [[1,2,3],[4,5,6],[7,8,0]]]",
                    "1 2 3\n4 _ 6\n7 5 8\n\n1 2 3\n4 5 6\n7 _ 8\n\n1 2 3\n4 5 6\n7 8 _",
                ],
            ),
        ] {
            for text in texts {
                assert_eq!(notation.read(text, instance()).unwrap().to_string(), "3 ddr", "{text}");
                assert_eq!(Notation::choose([(*text, instance())].into_iter()), notation, "{text}");
            }
        }
        assert_eq!(Notation::Length.read("3", instance()).unwrap(), Claim::Length(3));
    }

    #[test]
    fn a_tie_and_no_replay_at_all_leave_the_blanks_moves() {
        let choose = |texts: &[&str]| Notation::choose(texts.iter().map(|&text| (text, instance())));
        assert_eq!([choose(&["uul", "2 5 8"]), choose(&["2 5"]), choose(&["3"])], [Notation::Blank; 3]);
        assert_eq!(choose(&["ddr", "uul", "uul"]), Notation::Tile);
    }

    #[test]
    fn no_step_is_skipped() {
        let skips = Notation::Boards.read("123406758 123456780", instance()).unwrap();
        assert_eq!(skips, Claim::Broken(Box::new((2, "d".parse().unwrap()))));
        assert!(matches!(Notation::Numbers.read("2 8", instance()), Ok(Claim::Broken(_))));
        for (notation, text) in [
            (Notation::Blank, "d ↓ r"),
            (Notation::Blank, "d d r 3"),
            (Notation::Blank, "d22r"),
            (Notation::Blank, "downward"),
            (Notation::Numbers, "2 5 eight"),
            (Notation::Boards, "123406758 12345670"),
        ] {
            assert!(notation.read(text, instance()).is_err(), "{text}");
        }
    }
}
