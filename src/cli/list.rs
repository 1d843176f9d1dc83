use anyhow::Result;
use bytesize::ByteSize;

use super::{Context, Exit};
use crate::dataset::{FORMATS, printable};
use crate::puzzle::{Promise, Size};
use crate::report::Grid;
use crate::search::heuristic::pattern::Cache;

pub fn execute(context: &Context) -> Result<Exit> {
    let console = &context.console;
    let algorithms = context.registry.iter().map(|algorithm| {
        let (works, by_default) =
            (sizes(|size| algorithm.supports(size)), sizes(|size| algorithm.is_default_for(size)));
        vec![algorithm.name().to_owned(), works, by_default, printable(&algorithm.description).into_owned()]
    });
    console.table(&Grid::new(["algorithm", "sizes", "by default", "what it is"], algorithms), usize::MAX)?;

    let judges = FORMATS.iter().map(|format| {
        let answer = match (format.promise, format.most_moves) {
            (Promise::Smallest, _) => "the smallest shortest path".to_owned(),
            (Promise::Legal, None) => "any legal path".to_owned(),
            (Promise::Legal, Some(most)) => format!("any legal path of at most {most} moves"),
            _ => "the shortest length".to_owned(),
        };
        let goal = format.goal.map_or_else(|| "per case".to_owned(), |goal| goal.to_string());
        vec![format.name.to_owned(), format.size.to_string(), goal, answer]
    });
    console.say("")?;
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
    match small.into_iter().chain(rest.iter().map(Size::to_string)).collect::<Vec<_>>() {
        _ if others.is_empty() => "all".to_owned(),
        parts if parts.is_empty() => "none".to_owned(),
        parts => parts.join(", "),
    }
}
