//! `solve` on standard input, as a program in some format.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io::{self, Write};

use anyhow::{Context as _, Result, anyhow, bail};

use super::{Arguments, Ready, prepare};
use crate::check::Outcome;
use crate::cli::Context;
use crate::dataset::{Format, LINES, Record, parse_line, read, write_in_order};
use crate::puzzle::Claim;
use crate::search::fastest::fastest_for_stream;
use crate::search::{Algorithm, Counters, Goals, Limit, has_table};

/// Answers each line before it reads the next.
pub fn answer_lines(arguments: &Arguments, named: Option<&Algorithm>, context: &Context) -> Result<()> {
    let mut solvers = HashMap::new();
    for (number, line) in (1..).zip(io::stdin().lines()) {
        let line = line.with_context(|| format!("stdin, line {number}"))?;
        let line = line.trim_start_matches('\u{feff}').trim();
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let instance = parse_line(line).with_context(|| format!("stdin, line {number}"))?;
        let (ready, session) = match solvers.entry(Goals::of(instance.goal())) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let (goals, setup) = (*place.key(), &context.setup);
                let prepared = match named {
                    Some(algorithm) => algorithm.prepare(goals, setup),
                    None => fastest_for_stream(goals, setup),
                };
                let ready = Ready::new(prepared?, arguments.budget(goals.size(), context), context);
                let session = ready.session();
                place.insert((ready, session))
            }
        };
        let mut reply = Vec::new();
        match ready.solve(session, instance) {
            Ok(answer) => LINES.write_reply(number, &answer, &mut reply),
            Err(Limit::Interrupted) => bail!(Limit::Interrupted),
            Err(_) => reply.extend(Claim::GAVE_UP.as_bytes()),
        }
        let (Counters { expanded, generated, stored }, reply) =
            (session.counters(), String::from_utf8(reply)?);
        writeln!(
            io::stdout(),
            "{} expanded={expanded} generated={generated} stored={stored}",
            reply.trim_end()
        )?;
    }
    Ok(())
}

pub fn answer_judge(
    arguments: &Arguments,
    format: Format,
    named: Option<&Algorithm>,
    context: &Context,
) -> Result<()> {
    let options = read::Hints { format: Some(format), ..read::Hints::default() };
    let mut instances = Vec::new();
    let mut take = |record: Record| {
        instances.push(record.instance);
        Ok(())
    };
    read::records(Box::new(io::stdin()), "stdin", &options, &mut read::Account::default(), &mut take)?;
    anyhow::ensure!(
        instances.iter().all(|instance| instance.size() == format.size),
        "{format} has only {} boards",
        format.size
    );
    let ready =
        Ready::new(prepare(named, &instances, context)?, arguments.budget(format.size, context), context);

    let longest_block = if has_table(format.size) { 4096 } else { 4 };
    let block_len = instances.len().div_ceil(rayon::current_num_threads()).min(longest_block);
    write_in_order(&mut io::stdout().lock(), instances.len() as u64, block_len as u64, |cases| {
        let (mut session, mut text) = (ready.session(), Vec::new());
        for case in cases {
            let answer = ready
                .solve(&mut session, instances[case as usize])
                .map_err(|limit| anyhow!("case {}: {}", case + 1, Outcome::Limit(limit)))?;
            format.write_reply(case + 1, &answer, &mut text);
        }
        Ok(text)
    })
}
