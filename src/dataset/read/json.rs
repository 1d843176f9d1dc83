//! JSON and JSON Lines: objects or boards, one after another or in an array.

use std::io::{BufReader, Read};

use anyhow::{Context, Result};
use serde_json::{Map, Value};

use super::columns::{Roles, holds_board};
use super::{Account, Hints, Take};

/// Boards may stand in braces too, but not with a name first.
pub fn fits(name: &str, head: &str) -> bool {
    let start: String = head.chars().filter(|c| !c.is_whitespace()).take(3).collect();
    start.trim_start_matches('[').starts_with("{\"")
        || head.contains("\n{\"")
        || name.to_lowercase().ends_with(".json")
}

pub fn read(input: impl Read, hints: &Hints, account: &mut Account, take: &mut Take) -> Result<String> {
    let (mut number, mut known) = (0, None::<(Vec<String>, Roles)>);
    let mut read = |object: Map<String, Value>| {
        let (names, cells): (Vec<_>, Vec<_>) =
            object.into_iter().map(|(key, value)| (key, text(&value))).unzip();
        let roles = match known.take() {
            Some((same, roles)) if same == names => roles,
            _ => Roles::new(&names, std::slice::from_ref(&cells), hints, account)?,
        };
        take(known.insert((names, roles)).1.entry(|column| &cells[column])?)
    };
    for value in serde_json::Deserializer::from_reader(BufReader::new(input)).into_iter() {
        for object in objects(value?) {
            number += 1;
            read(object).with_context(|| format!("instance {number}"))?;
        }
    }
    Ok("JSON".to_owned())
}

/// An object for each instance. A list of them may be the member of an object, whose goal and size are then theirs.
fn objects(value: Value) -> Vec<Map<String, Value>> {
    match value {
        Value::Array(items) if is_list(&items) => items.into_iter().flat_map(objects).collect(),
        Value::Object(mut outer) => {
            let has_own = outer.iter().any(|(key, value)| key != "goal" && holds_board(&text(value)));
            let mut lists =
                outer.values_mut().filter(|value| value.as_array().is_some_and(|items| is_list(items)));
            let (Some(list), None, false) = (lists.next(), lists.next(), has_own) else { return vec![outer] };
            let inner = objects(list.take()).into_iter();
            outer.retain(|key, _| key == "goal" || key == "size");
            inner.map(|own| outer.clone().into_iter().chain(own).collect()).collect()
        }
        board => vec![Map::from_iter([("start".to_owned(), board)])],
    }
}

/// Whether an array holds instances, and not the tiles or the rows of one.
fn is_list(items: &[Value]) -> bool {
    let is_instance = |item: &Value| item.is_object() || holds_board(&text(item));
    items.iter().any(is_instance) && !holds_board(&items.iter().map(text).collect::<Vec<_>>().join("/"))
}

fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.trim().to_owned(),
        // Arrays from numerical libraries have tiles such as `4.0`.
        value => value.to_string().replace("null", "0").replace(".0,", ",").replace(".0]", "]"),
    }
}
