//! `list`: the algorithms, heuristics, promises, formats and cached tables.

use anyhow::Result;
use bytesize::ByteSize;

use super::console::Console;
use super::{Context, Exit};
use crate::dataset::{FORMATS, Format, LINES, Reply, printable};
use crate::puzzle::{Promise, Size};
use crate::report::Grid;
use crate::search::heuristic::pattern::Cache;
use crate::search::{Algorithm, NamedHeuristic, Registry};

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
    let (console, registry) = (&context.console, context.registry);
    console.table(&algorithms(registry), usize::MAX)?;
    for (name, is_for) in registry.extras() {
        console.say(&format!("A default run adds {name} for these sizes: {}", sizes(is_for)))?;
    }
    console.say(OPTIONS)?;
    console.table(&heuristics(registry), usize::MAX)?;
    console.say(PROMISES)?;
    console.table(&formats(), usize::MAX)?;
    if let Ok(cache) = Cache::new(context.setup.cache.clone()) {
        show_cache(&cache, console)?;
    }
    Ok(Exit::Success)
}

fn algorithms(registry: &Registry) -> Grid {
    let row = |algorithm: &Algorithm, runs_unasked: bool| {
        vec![
            algorithm.name().to_owned(),
            printable(&algorithm.options()).into_owned(),
            algorithm.promise().to_string(),
            sizes(|size| algorithm.supports(size)),
            sizes(|size| runs_unasked && algorithm.is_default_for(size)),
            printable(&algorithm.entry.description).into_owned(),
        ]
    };
    let on_request = registry.on_request().map(|algorithm| row(algorithm, false));
    let rows = registry.iter().map(|algorithm| row(algorithm, true)).chain(on_request);
    Grid::new(["algorithm", "options", "promise", "sizes", "by default", "what it is"], rows)
}

fn heuristics(registry: &Registry) -> Grid {
    let row = |heuristic: &NamedHeuristic| {
        vec![
            format!("{} {}", heuristic.entry.name, printable(heuristic.options())),
            if heuristic.is_consistent { "yes" } else { "no" }.to_owned(),
            sizes(|size| heuristic.supports(size)),
            printable(&heuristic.entry.description).into_owned(),
        ]
    };
    Grid::new(["heuristic", "consistent", "sizes", "what it is"], registry.heuristics().iter().map(row))
}

fn formats() -> Grid {
    let row = |format: &Format| {
        let size = if format.is_lines() { "any".to_owned() } else { format.size.to_string() };
        let goal = format.goal.map_or_else(|| "per case".to_owned(), |goal| goal.to_string());
        let kind = match format.promise {
            Promise::Smallest => "the smallest shortest path".to_owned(),
            promise => format!("any {promise} path"),
        };
        let most = format.most_moves.map(|most| format!(" of at most {most} moves")).unwrap_or_default();
        let answer = match format.reply {
            Reply::Length => "the shortest length".to_owned(),
            Reply::Line(_) => format!("{kind}, a line at a time"),
            Reply::Path { .. } | Reply::NumberedLengthAndPath => kind + &most,
        };
        vec![format.name.to_owned(), size, goal, answer]
    };
    Grid::new(["format", "size", "goal", "answer"], [LINES].iter().chain(FORMATS).map(row))
}

fn show_cache(cache: &Cache, console: &Console) -> Result<()> {
    let files = cache.files();
    let total = if files.is_empty() {
        "none".to_owned()
    } else {
        ByteSize(files.iter().map(|file| file.bytes).sum()).to_string()
    };
    console.say(&format!("\ncached tables in {}: {total}", printable(&cache.folder.to_string_lossy())))?;
    for file in files {
        console.say(&format!("  {}  {}", file.name, ByteSize(file.bytes)))?;
    }
    Ok(())
}

/// A set of sizes in few words, such as `to 10 cells, 3x4, 4x3` or `from 14 cells`.
fn sizes(has: impl Fn(Size) -> bool) -> String {
    let (members, others): (Vec<_>, Vec<_>) = Size::all().partition(|&size| has(size));
    let Some(first_gap) = others.iter().map(|size| size.cells()).min() else { return "all".to_owned() };
    let (below_gap, beyond_gap): (Vec<_>, Vec<_>) =
        members.into_iter().partition(|size| size.cells() < first_gap);
    let mut parts = Vec::new();
    if let Some(cells) = below_gap.iter().map(|size| size.cells()).max() {
        parts.push(format!("to {cells} cells"));
    }
    match beyond_gap.iter().map(|size| size.cells()).min() {
        Some(cells) if others.iter().all(|size| size.cells() < cells) => {
            parts.push(format!("from {cells} cells"));
        }
        _ => parts.extend(beyond_gap.iter().map(Size::to_string)),
    }
    if parts.is_empty() { "none".to_owned() } else { parts.join(", ") }
}
