//! JSON and JSON Lines: objects or boards, one after another or in an array.

mod raw;

use std::borrow::Cow;
use std::cell::Cell;
use std::io::{BufRead, BufReader};

use anyhow::{Result, bail};
use raw::{Bounded, Member, Members, for_each, is_bare, is_list, text};
use serde_json::value::RawValue;

use super::account::has_board;
use super::columns::{Content, Roles, TakeFields, describes_all, holds_board, plain};
use super::instances::Located;
use super::lines::Lines;
use super::{Account, Hint, Hints, Place};

fn opening(head: &str) -> String {
    head.chars().filter(|c| !c.is_whitespace()).take(3).collect()
}

/// Boards may stand in braces too, but not with a name first.
pub fn fits(name: &str, head: &str) -> bool {
    opening(head).trim_start_matches('[').starts_with("{\"")
        || head.starts_with("```json")
        || head.contains("\n{\"")
        || head.contains("\n[{\"")
        || (name.to_lowercase().ends_with(".json") && head.trim_start().starts_with(['[', '{', '"']))
}

/// A program's log may stand among the lines.
fn is_json_lines(head: &str) -> bool {
    let is_whole = |line: &str| serde_json::from_str::<&RawValue>(&with_nulls(line)).is_ok();
    let is_array = opening(head).starts_with("[{");
    !is_array && head.lines().filter(|line| line.starts_with('{')).take(2).any(is_whole)
}

/// Python writes these words, which are no JSON.
#[inline]
fn with_nulls(line: &str) -> Cow<'_, str> {
    if line.contains("NaN") || line.contains("Infinity") {
        line.replace("NaN", "null").replace("-Infinity", "null").replace("Infinity", "null").into()
    } else {
        line.into()
    }
}

pub fn read(
    lines: &mut Lines,
    head: &str,
    content: Content,
    hints: &Hints,
    account: &mut Account,
    take: &mut TakeFields,
) -> Result<String> {
    let mut reader = Reader {
        content,
        hints,
        account,
        take,
        count: 0,
        line: None,
        names: Vec::new(),
        roles: Roles::default(),
    };
    let bytes_held = Cell::new(0);
    let input = BufReader::new(Bounded { input: &mut lines.input, held: &bytes_held });
    let top_value = |value: &RawValue, reader: &mut Reader| {
        bytes_held.set(0);
        reader.value(value, &[])
    };
    if content == Content::Answers && is_json_lines(head) {
        // A job that was killed leaves half a line, which must cost only its own answer.
        for (number, line) in (1..).zip(input.lines()) {
            let line = line?;
            let line = with_nulls(&line);
            reader.line = Some(number);
            match serde_json::Deserializer::from_str(&line).into_iter().collect::<Result<Vec<&RawValue>, _>>()
            {
                Ok(values) => values.into_iter().try_for_each(|value| top_value(value, &mut reader))?,
                Err(_) => reader.row(&[], Some("it is no JSON".to_owned()))?,
            }
        }
        return Ok("JSON".to_owned());
    }
    if let Some(line) = head.lines().find(|line| !line.trim().is_empty())
        && line.trim_start().starts_with(['#', '/', '`'])
    {
        bail!("it looks like JSON, which has no comments or fences: remove `{line:.80}`");
    }
    let mut json = serde_json::Deserializer::from_reader(input);
    if opening(head).starts_with("[{") {
        for_each(&mut json, |item: Box<RawValue>| top_value(&item, &mut reader))?;
    }
    for value in json.into_iter::<Box<RawValue>>() {
        top_value(&value?, &mut reader)?;
    }
    Ok("JSON".to_owned())
}

struct Reader<'a, 't> {
    content: Content,
    hints: &'a Hints,
    account: &'a mut Account,
    take: &'a mut TakeFields<'t>,
    count: u64,
    /// Where the file is read line by line.
    line: Option<u64>,
    /// The latest object's keys, and their roles.
    names: Vec<String>,
    roles: Roles,
}

impl Reader<'_, '_> {
    /// `outer` is what the objects around the value say of all their instances.
    fn value(&mut self, value: &RawValue, outer: &[Member]) -> Result<()> {
        if is_list(value) {
            return for_each(&mut serde_json::Deserializer::from_str(value.get()), |item| {
                self.item(item, outer)
            });
        }
        let Members(mut members) = if value.get().starts_with('{') {
            serde_json::from_str(value.get())?
        } else {
            let key = self.hints.start_column.clone().unwrap_or_else(|| "start".to_owned());
            Members(vec![Member { key: key.into(), value }])
        };
        let own = members.len();
        for member in outer {
            if members[..own].iter().all(|own| plain(&own.key) != plain(&member.key)) {
                members.push(member.clone());
            }
        }
        let Some(place) = self.list_in(&members)? else { return self.row(&members, None) };
        let list = members.remove(place);
        if self.hints.start_column.as_ref().is_some_and(|name| plain(name) == plain(&list.key)) {
            self.account.hints.note(Hint::StartColumn);
        }
        if self.columns(&list, &members)? {
            return Ok(());
        }
        let (outer, others): (Vec<_>, Vec<_>) =
            members.into_iter().partition(|member| self.describes_all(member));
        for Member { key, value } in &others {
            if value.get().starts_with(['[', '{']) || has_board(&text(value)) {
                self.account.ignore(format!("the key `{key}`, which holds a board, a list or an object"));
            }
        }
        self.value(list.value, &outer)
    }

    /// Two boards that are one item of a list are a start and its goal.
    fn item(&mut self, item: &RawValue, outer: &[Member]) -> Result<()> {
        let pair = is_list(item).then(|| serde_json::from_str::<[&RawValue; 2]>(item.get()).ok()).flatten();
        match pair.filter(|pair| pair.iter().all(|board| is_bare(board))) {
            Some([start, goal]) => {
                self.account.hints.note(Hint::Pairs);
                let own = [
                    Member { key: "start".into(), value: start },
                    Member { key: "goal".into(), value: goal },
                ];
                self.row(&[&own, outer].concat(), None)
            }
            None => self.value(item, outer),
        }
    }

    /// Reads an object whose lists are a table's columns, if it is one.
    fn columns(&mut self, list: &Member, members: &[Member]) -> Result<bool> {
        let (columns, outer): (Vec<_>, Vec<_>) = members.iter().cloned().partition(|member| {
            is_list(member.value) || (member.value.get().starts_with('[') && !self.describes_all(member))
        });
        if columns.is_empty() {
            return Ok(false);
        }
        let columns: Vec<_> = std::iter::once(list.clone()).chain(columns).collect();
        let cells = columns.iter().map(|column| serde_json::from_str(column.value.get()));
        let cells = cells.collect::<Result<Vec<Vec<&RawValue>>, _>>()?;
        if cells.iter().any(|column| column.len() != cells[0].len())
            || !cells[0].iter().all(|start| is_bare(start))
        {
            return Ok(false);
        }
        for row in 0..cells[0].len() {
            let own = columns
                .iter()
                .zip(&cells)
                .map(|(column, cells)| Member { value: cells[row], ..column.clone() });
            self.row(&own.chain(outer.iter().cloned()).collect::<Vec<_>>(), None)?;
        }
        Ok(true)
    }

    fn describes_all(&self, member: &Member) -> bool {
        describes_all(&member.key)
            || self.hints.goal_column.as_ref().is_some_and(|name| plain(name) == plain(&member.key))
    }

    /// The place of the list that holds an object's instances, unless the object is an instance itself.
    fn list_in(&self, members: &[Member]) -> Result<Option<usize>> {
        let lists: Vec<_> = (0..members.len()).filter(|&place| is_list(members[place].value)).collect();
        if lists.is_empty() {
            return Ok(None);
        }
        let place_of = |name: &str| members.iter().position(|member| plain(&member.key) == plain(name));
        let id = place_of("id").filter(|_| self.content == Content::Answers);
        if let Some(named) =
            self.hints.start_column.as_deref().and_then(place_of).or(place_of("start")).or(id)
        {
            return Ok(lists.contains(&named).then_some(named));
        }
        let path = place_of(self.hints.path_column.as_deref().unwrap_or("path"));
        let may_hold_starts = |&place: &usize| {
            let member = &members[place];
            Some(place) != path
                && !self.describes_all(member)
                && (lists.contains(&place) || holds_board(&text(member.value)))
        };
        match (0..members.len()).filter(may_hold_starts).collect::<Vec<_>>()[..] {
            [] => Ok(None),
            [only] => Ok(lists.contains(&only).then_some(only)),
            ref several => {
                let keys: Vec<_> = several.iter().map(|&place| &*members[place].key).collect();
                bail!(
                    "the keys {} hold boards: name the one with the starts with --start-column",
                    keys.join(", ")
                )
            }
        }
    }

    fn row(&mut self, members: &[Member], flaw: Option<String>) -> Result<()> {
        self.count += 1;
        let place = self.line.map_or(Place::Item(self.count), Place::Line);
        let cells: Vec<_> = members.iter().map(|member| text(member.value)).collect();
        let read = || {
            if !members.iter().map(|member| &member.key).eq(&self.names) {
                self.names = members.iter().map(|member| member.key.to_string()).collect();
                // A key that has held starts still does, even where its board has a slip in it.
                let earlier = self.roles.start.as_ref().map(|column| column.name.clone());
                let start =
                    earlier.filter(|name| self.names.contains(name)).unwrap_or_else(|| "start".to_owned());
                let row = [cells.iter().map(Cow::to_string).collect()];
                self.roles = Roles::new(&self.names, &row, &start, self.content, self.hints, self.account)?;
            }
            let mut fields = self.roles.fields(place, |cell| &cells[cell], self.account);
            let is_unanswered = self.content == Content::Answers && !self.roles.has_answers();
            fields.flaw = flaw.or_else(|| {
                is_unanswered.then(|| "it lacks an id or a start, or a path or a length".to_owned())
            });
            (self.take)(fields, self.account)
        };
        read().map_err(|error| if error.is::<Located>() { error } else { Located { place, error }.into() })
    }
}
