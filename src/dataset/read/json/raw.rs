//! JSON values kept as their text and taken apart one at a time, since a parsed tree needs thirty times the memory.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;
use std::io::{self, Read};

use anyhow::Result;
use serde::Deserialize;
use serde::de::{Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::dataset::read::columns::holds_board;

/// The most text that is held at once: an object with all that is in it, or an array of bare boards.
const LARGEST_VALUE: usize = 256 << 20;
/// No board is longer, however it is indented.
const LONGEST_BOARD: usize = 2000;

/// Whether a value is an array of instances, and not the tiles or the rows of one.
#[inline]
pub fn is_list(value: &RawValue) -> bool {
    let Some(inside) = value.get().strip_prefix('[').map(str::trim_start) else { return false };
    let is_short = value.get().len() <= LONGEST_BOARD;
    // Nearly every array is a flat board, which its first tile shows.
    if inside.find(|c: char| !c.is_ascii_digit()).is_some_and(|digits| (1..=2).contains(&digits)) {
        return false;
    } else if !is_short || inside.starts_with('{') {
        return true;
    }
    let items: Vec<&RawValue> = serde_json::from_str(value.get()).unwrap_or_default();
    let is_instance =
        |item: &&RawValue| item.get().starts_with('{') || holds_board(&text(item)) || is_list(item);
    items.iter().any(is_instance)
        && !holds_board(&items.iter().map(|item| text(item)).collect::<Vec<_>>().join("/"))
}

/// Whether a value is no more than one board.
pub fn is_bare(value: &RawValue) -> bool {
    !value.get().starts_with('{') && !is_list(value)
}

/// A value as a table's cell would have it.
#[inline]
pub fn text(value: &RawValue) -> Cow<'_, str> {
    let raw = value.get();
    match raw.as_bytes()[0] {
        b'n' => "".into(),
        b'"' if !raw.contains('\\') => raw[1..raw.len() - 1].trim().into(),
        b'"' => serde_json::from_str::<String>(raw).map_or(raw.into(), |text| text.trim().to_owned().into()),
        b'[' if raw.contains(['\n', '\r', 'n', '.']) => {
            // Arrays from numerical libraries have tiles such as `4.0`, and a line end is no end of a row here.
            let words: Vec<_> = raw.split_whitespace().collect();
            words
                .join(" ")
                .replace(" ]", "]")
                .replace("null", "0")
                .replace(".0,", ",")
                .replace(".0]", "]")
                .into()
        }
        _ => raw.into(),
    }
}

#[derive(Clone)]
pub struct Member<'a> {
    pub key: Cow<'a, str>,
    pub value: &'a RawValue,
}

/// An object's members in their order, with any that share a key.
pub struct Members<'a>(pub Vec<Member<'a>>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut members: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = members.next_entry()? {
            self.0.push(Member { key: text(key), value });
        }
        Ok(self)
    }
}

/// Takes an array's items one at a time.
pub fn for_each<'de, T: Deserialize<'de>>(
    json: impl Deserializer<'de, Error = serde_json::Error>,
    mut take: impl FnMut(T) -> Result<()>,
) -> Result<()> {
    struct Each<'a, T>(&'a mut dyn FnMut(T) -> bool);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for Each<'_, T> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("an array")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
            while let Some(item) = items.next_element()? {
                if !self.0(item) {
                    return Err(A::Error::custom("an item was refused"));
                }
            }
            Ok(())
        }
    }

    let mut taken = Ok(());
    let parsed = json.deserialize_seq(Each(&mut |item| {
        taken = take(item);
        taken.is_ok()
    }));
    taken.and(parsed.map_err(Into::into))
}

/// Input that fails once too much of it is held.
pub struct Bounded<'a, R> {
    pub input: R,
    pub held: &'a Cell<usize>,
}

impl<R: Read> Read for Bounded<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.held.get() > LARGEST_VALUE {
            let limit = LARGEST_VALUE >> 20;
            return Err(io::Error::other(format!(
                "one value is over {limit} MiB: write JSON Lines, or an array of objects"
            )));
        }
        self.input.read(buffer).inspect(|read| self.held.set(self.held.get() + read))
    }
}
