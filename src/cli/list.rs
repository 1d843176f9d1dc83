use anyhow::Result;
use bytesize::ByteSize;

use super::{Context, Exit};
use crate::dataset::{FORMATS, LINES, printable};
use crate::puzzle::{Promise, Size};
use crate::report::Grid;
use crate::search::heuristic::HeuristicFamily;
use crate::search::heuristic::pattern::Cache;
use crate::search::{Algorithm, Registry};

const OPTIONS: &str = "
Options follow a name, as in -a astar:h=conflict:w=1.5
  h      a heuristic from the list below; bae needs a consistent one, and without one astar promises shortest
  w      the weight of h, from 1 up; above 1 it is the promise
  ties   path, or deep: the highest g first, which promises shortest
  order  the order of the moves; any but dlru promises shortest
  prune  off, or on: moves are left out that a better string of moves repeats; the path stays the same
  width  how many boards a beam keeps of each layer
";

const PROMISES: &str = "
promise   the path is
smallest  the shortest, and first in the order d < l < r < u
shortest  any shortest one
1.5       at most 1.5 times the optimal length, and so for any factor
legal     any that reaches the goal; the search may also give up
";

pub fn execute(context: &Context) -> Result<Exit> {
    let console = &context.console;
    let registry = context.registry;
    let row = |algorithm: &Algorithm, runs_unasked: bool| {
        vec![
            algorithm.name().to_owned(),
            printable(&algorithm.options).into_owned(),
            algorithm.promise().to_string(),
            sizes(|size| algorithm.supports(size)),
            sizes(|size| runs_unasked && algorithm.is_default_for(size)),
            printable(&algorithm.description).into_owned(),
        ]
    };
    let on_request = registry.on_request().iter().map(|algorithm| row(algorithm, false));
    let rows = registry.iter().map(|algorithm| row(algorithm, true)).chain(on_request);
    let grid = Grid::new(["algorithm", "options", "promise", "sizes", "by default", "what it is"], rows);
    console.table(&grid, usize::MAX)?;
    for (name, is_needed) in Registry::ADDED_DEFAULTS {
        console.say(&format!("A default run adds {name} for these sizes: {}", sizes(is_needed)))?;
    }
    console.say(OPTIONS)?;

    let heuristics =
        registry.heuristics().iter().map(|HeuristicFamily { usual, options, description, .. }| {
            let name = format!("{} {}", usual.name, printable(options));
            let consistent = if usual.consistent { "yes" } else { "no" };
            vec![name, consistent.to_owned(), sizes(|size| usual.suits(size)), (*description).to_owned()]
        });
    console.table(&Grid::new(["heuristic", "consistent", "sizes", "what it is"], heuristics), usize::MAX)?;
    console.say(PROMISES)?;

    let judges = [LINES].iter().chain(&FORMATS).map(|format| {
        let answer = match (format.promise, format.most_moves) {
            (Promise::Smallest, _) => "the smallest shortest path".to_owned(),
            (Promise::Legal, None) => "any legal path".to_owned(),
            (Promise::Legal, Some(most)) => format!("any legal path of at most {most} moves"),
            _ if format.is_lines() => "any shortest path, a line at a time".to_owned(),
            _ => "the shortest length".to_owned(),
        };
        let goal = format.goal.map_or_else(|| "per case".to_owned(), |goal| goal.to_string());
        vec![
            format.name.to_owned(),
            if format.is_lines() { "any".to_owned() } else { format.size.to_string() },
            goal,
            answer,
        ]
    });
    console.table(&Grid::new(["format", "size", "goal", "answer"], judges), usize::MAX)?;

    if let Ok(cache) = Cache::new(context.setup.cache.clone()) {
        let files = cache.files();
        let total = if files.is_empty() {
            "none".to_owned()
        } else {
            ByteSize(files.iter().map(|file| file.bytes).sum()).to_string()
        };
        console
            .say(&format!("\ncached tables in {}: {total}", printable(&cache.folder.to_string_lossy())))?;
        for file in files {
            console.say(&format!("  {}  {}", printable(&file.name), ByteSize(file.bytes)))?;
        }
    }
    Ok(Exit::Success)
}

/// A set of sizes, in few words.
fn sizes(has: impl Fn(Size) -> bool) -> String {
    let (members, others): (Vec<_>, Vec<_>) = Size::all().partition(|&size| has(size));
    let whole_up_to = others.iter().map(|size| size.cells()).min().unwrap_or(usize::MAX);
    let (small, rest): (Vec<_>, Vec<_>) = members.into_iter().partition(|size| size.cells() < whole_up_to);
    let small = small.iter().map(|size| size.cells()).max().map(|cells| format!("to {cells} cells"));
    let least = rest.iter().map(|size| size.cells()).min();
    let rest = match least.filter(|&least| others.iter().all(|size| size.cells() < least)) {
        Some(least) => vec![format!("from {least} cells")],
        None => rest.iter().map(Size::to_string).collect(),
    };
    match small.into_iter().chain(rest).collect::<Vec<_>>() {
        _ if others.is_empty() => "all".to_owned(),
        parts if parts.is_empty() => "none".to_owned(),
        parts => parts.join(", "),
    }
}
