//! JSON and JSON Lines: objects or boards, one after another or in an array.

use std::io::{BufReader, Read};

use anyhow::{Context, Result};
use serde::de::{Deserializer, Error, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::columns::{Roles, holds_board};
use super::{Account, Hints, Take};

fn opening(head: &str) -> String {
    head.chars().filter(|c| !c.is_whitespace()).take(3).collect()
}

/// Boards may stand in braces too, but not with a name first.
pub fn fits(name: &str, head: &str) -> bool {
    opening(head).trim_start_matches('[').starts_with("{\"")
        || head.contains("\n{\"")
        || name.to_lowercase().ends_with(".json")
}

pub fn read(
    input: impl Read,
    head: &str,
    hints: &Hints,
    account: &mut Account,
    take: &mut Take,
) -> Result<String> {
    let (mut number, mut known) = (0, None::<(Vec<String>, Roles)>);
    let mut read_object = |object: Map<String, Value>| {
        let (names, cells): (Vec<_>, Vec<_>) =
            object.into_iter().map(|(key, value)| (key, text(&value))).unzip();
        let roles = match known.take() {
            Some((same, roles)) if same == names => roles,
            _ => Roles::new(&names, std::slice::from_ref(&cells), hints, account)?,
        };
        take(known.insert((names, roles)).1.entry(|column| &cells[column])?)
    };
    let mut read = |value| {
        objects(value).into_iter().try_for_each(|object| {
            number += 1;
            read_object(object).with_context(|| format!("instance {number}"))
        })
    };
    let mut json = serde_json::Deserializer::from_reader(BufReader::new(input));
    if opening(head).starts_with("[{") {
        json.deserialize_seq(Each(&mut read))?;
    }
    json.into_iter().try_for_each(|value| read(value?)).map(|()| "JSON".to_owned())
}

/// Takes an array's items one at a time, since as a whole it needs thirty times the memory of its text.
struct Each<'a>(&'a mut dyn FnMut(Value) -> Result<()>);

impl<'de> Visitor<'de> for Each<'_> {
    type Value = ();

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while let Some(item) = items.next_element()? {
            self.0(item).map_err(|error| A::Error::custom(format!("{error:#}")))?;
        }
        Ok(())
    }
}

/// An object for each instance. A list of them may be the member of an object, whose goal and size are then theirs.
fn objects(value: Value) -> Vec<Map<String, Value>> {
    match value {
        Value::Array(items) if is_list(&items) => items.into_iter().flat_map(objects).collect(),
        Value::Object(mut outer) => {
            let mut lists =
                outer.iter().filter(|(_, value)| value.as_array().is_some_and(|items| is_list(items)));
            let has_own = || outer.iter().any(|(key, value)| key != "goal" && holds_board(&text(value)));
            let list = match (lists.next(), lists.next()) {
                (Some((key, _)), None) if !has_own() => key.clone(),
                _ => return vec![outer],
            };
            let inner = objects(outer[&list].take()).into_iter();
            outer.retain(|key, _| key == "goal" || key == "size");
            inner.map(|own| outer.clone().into_iter().chain(own).collect()).collect()
        }
        board => vec![Map::from_iter([("start".to_owned(), board)])],
    }
}

/// Whether an array holds instances, and not the tiles or the rows of one.
fn is_list(items: &[Value]) -> bool {
    let is_tile = |item: &Value| item.as_u64().is_some_and(|number| number < 100);
    let is_instance = |item: &Value| item.is_object() || (!is_tile(item) && holds_board(&text(item)));
    items.iter().any(is_instance) && !holds_board(&items.iter().map(text).collect::<Vec<_>>().join("/"))
}

fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.trim().to_owned(),
        value => match value.to_string() {
            // Arrays from numerical libraries have tiles such as `4.0`.
            text if text.contains(['n', '.']) => {
                text.replace("null", "0").replace(".0,", ",").replace(".0]", "]")
            }
            text => text,
        },
    }
}
