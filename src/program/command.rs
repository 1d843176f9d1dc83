//! Commands as text: splitting one into words, and writing words so that a shell reads them back.

use std::ffi::OsStr;
use std::iter::Peekable;
use std::str::Bytes;

use anyhow::{Context, Result};

use crate::dataset::printable;

/// Splits a command at the spaces that are not quoted.
///
/// Quotes and backslashes work as in bash, including the `$'\344'` that `printf %q` writes. Nothing else is
/// special: `#` begins no comment, and nothing is expanded.
pub fn split_command(command: &str) -> Result<Vec<String>> {
    let mut rest = command.bytes().peekable();
    let mut words = Vec::new();
    loop {
        while rest.next_if(u8::is_ascii_whitespace).is_some() {}
        if rest.peek().is_none() {
            return Ok(words);
        }
        let word = word(&mut rest).context("it ends in a \\, or a quote is not closed")?;
        words.push(String::from_utf8(word).ok().context("a word is not UTF-8")?);
    }
}

type Rest<'a> = Peekable<Bytes<'a>>;

/// Nothing if the command ends inside a quote or an escape.
fn word(rest: &mut Rest) -> Option<Vec<u8>> {
    let mut word = Vec::new();
    while let Some(byte) = rest.next_if(|byte| !byte.is_ascii_whitespace()) {
        match byte {
            b'\\' => match rest.next()? {
                b'\n' => {}
                escaped => word.push(escaped),
            },
            b'\'' => quoted(rest, b'\'', &mut word, |_| None)?,
            b'"' => quoted(rest, b'"', &mut word, |rest| rest.next_if(|byte| b"\"\\$`".contains(byte)))?,
            b'$' if rest.next_if_eq(&b'\'').is_some() => quoted(rest, b'\'', &mut word, c_escape)?,
            _ => word.push(byte),
        }
    }
    Some(word)
}

/// Reads up to the closing quote. `escape` reads what follows a backslash, if that means anything.
fn quoted(rest: &mut Rest, quote: u8, word: &mut Vec<u8>, escape: fn(&mut Rest) -> Option<u8>) -> Option<()> {
    loop {
        match rest.next()? {
            byte if byte == quote => return Some(()),
            b'\\' => word.push(escape(rest).unwrap_or(b'\\')),
            byte => word.push(byte),
        }
    }
}

fn c_escape(rest: &mut Rest) -> Option<u8> {
    let digits = std::iter::from_fn(|| rest.next_if(|byte| matches!(byte, b'0'..=b'7'))).take(3);
    if let Some(byte) = digits.map(|digit| digit - b'0').reduce(|byte, digit| byte << 3 | digit) {
        return Some(byte);
    }
    Some(match rest.next_if(|byte| b"nrt\\'\"".contains(byte))? {
        b'n' => b'\n',
        b'r' => b'\r',
        b't' => b'\t',
        itself => itself,
    })
}

/// Words as one would type them into a shell.
pub fn command_line<W: AsRef<OsStr>>(words: impl IntoIterator<Item = W>) -> String {
    words.into_iter().map(|word| quote(&word.as_ref().to_string_lossy())).collect::<Vec<_>>().join(" ")
}

fn quote(word: &str) -> String {
    // Quotes around `a=b,c` would be harmless, but hard on the eye.
    if !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_./,=".contains(c)) {
        return word.to_owned();
    }
    if printable(word) == word {
        return shlex::try_quote(word).expect("it has no NUL").into_owned();
    }
    // A script of several lines must come back as it was, without steering the terminal on its way.
    let escaped = word.bytes().map(|byte| match byte {
        b'\n' => "\\n".to_owned(),
        b'\\' | b'\'' => format!("\\{}", char::from(byte)),
        b' '..=b'~' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    });
    format!("$'{}'", escaped.collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_spaces_quotes_and_backslashes_are_special() {
        for (command, words) in [
            ("python3 #1.py  a#b", &["python3", "#1.py", "a#b"][..]),
            (r#"a\ b 'c \d' "e \" \f $g" '' $HOME"#, &["a b", r"c \d", r#"e " \f $g"#, "", "$HOME"]),
            (r"python3 $'\345\274\240 o\'n.py'", &["python3", "张 o'n.py"]),
        ] {
            assert_eq!(split_command(command).unwrap(), words);
        }
        for command in ["o'neil", "\"a", "a\\", r"$'\377'"] {
            assert!(split_command(command).is_err(), "{command}");
        }
    }

    #[test]
    fn what_is_written_is_read_back() {
        let words = ["sh", "-c", "", "a 'b' \"c\" \\ $d #e", "one\n\ttwo\x1b7 张's \\n"];
        let line = command_line(words);
        assert_eq!(printable(&line), line);
        assert_eq!(split_command(&line).unwrap(), words);
    }
}
