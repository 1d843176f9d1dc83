use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};
use clap::Args;

use super::options::{self, Dialect};
use super::{Context, Exit};
use crate::dataset::{Columns, Depths, Format, Generator, Json, Recipe, Selection, write_in_order};
use crate::disk;
use crate::progress::Progress;
use crate::puzzle::{Goal, Size};

const USUAL_COUNT: u64 = 200;

/// Make a dataset of random, solvable pairs.
#[derive(Args)]
#[command(after_help = "\
Examples:
  tilebench generate --count 1000 --seed 7 -o pairs.csv
  tilebench generate --goal blank-last --depth 2..24 --per-depth 50 --answers
  tilebench generate --size 4x4 --walk 40
  tilebench generate --format hdu3567 > in.txt")]
pub struct Arguments {
    /// The size of the boards, up to 16 cells, or 4x5, 5x4 or 5x5 [default: 3x3]
    #[arg(long, value_name = "RxC")]
    size: Option<Size>,
    /// How many instances [default: 200, or 1 for a judge that gives one case]
    #[arg(long, value_name = "N", value_parser = options::count(1..=1 << 48))]
    count: Option<u64>,
    /// The same seed gives the same bytes [default: one is drawn and printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// One goal for all: a board, blank-last, blank-first or snail [default: a random goal each]
    #[arg(long, value_name = "G")]
    goal: Option<Goal>,
    /// Only instances whose optimal length is in this range, both ends included
    #[arg(long, value_name = "A..B")]
    depth: Option<Depths>,
    /// This many instances of each depth
    #[arg(long, value_name = "N", conflicts_with = "count", value_parser = options::count(1..=1 << 40))]
    per_depth: Option<u64>,
    /// Every solvable start for the goal, or for every canonical goal (up to 10 cells)
    #[arg(long, conflicts_with_all = ["count", "per_depth"])]
    all: bool,
    /// Starts that are this many random moves from their goals
    #[arg(long, value_name = "N", conflicts_with_all = ["depth", "per_depth", "all"], value_parser = options::count(0..=1_000_000))]
    walk: Option<u64>,
    /// The share of pairs to make unsolvable, from 0 to 1
    #[arg(long, value_name = "FRACTION", default_value_t = 0.0, conflicts_with_all = ["per_depth", "all"])]
    unsolvable: f64,
    /// Add the expected length and path
    #[arg(long)]
    answers: bool,
    /// Write a judge's input instead of CSV
    #[arg(long, value_name = "F", value_parser = options::dialect())]
    format: Option<Dialect>,
    /// Write to a file instead of standard output; a name that ends in .jsonl or .json gets JSON
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn execute(arguments: &Arguments, context: &Context) -> Result<Exit> {
    let recipe = arguments.recipe(arguments.seed.unwrap_or_else(options::draw_seed))?;
    let generator = Generator::new(recipe, &context.setup)?;
    if arguments.seed.is_none() && !arguments.all {
        context.console.note(&format!("seed: {}", recipe.seed));
    }
    let (format, columns) = (arguments.judges_format(), Columns { answers: recipe.answers });
    let json = arguments.output.as_deref().and_then(Json::by_name).filter(|_| arguments.format.is_none());
    let header = match (format, json) {
        (Some(format), _) => format.header(generator.count()),
        (None, Some(_)) => String::new(),
        (None, None) => columns.header().to_owned(),
    };
    let write = |out: &mut dyn Write, progress: &dyn Progress| {
        progress.begin("generating", generator.count());
        out.write_all(header.as_bytes())?;
        write_in_order::<io::Error>(out, generator.count(), generator.block_len(), |numbers| {
            if context.stop.is_raised() {
                return Err(io::ErrorKind::Interrupted.into());
            }
            progress.advance(numbers.end - numbers.start);
            let (first, records) = (numbers.start, generator.records(numbers));
            Ok(match (format, json) {
                (Some(format), _) => format.cases(records.map(|record| record.instance)),
                (None, Some(json)) => json.objects(records, first, generator.count()),
                (None, None) => columns.rows(records),
            })
        })
    };
    context.console.end_task();
    match arguments.output.as_deref().filter(|&path| path != "-") {
        Some(path) => {
            context.stop_on_signals()?;
            disk::replace(path, |file| write(file, &*context.console))?;
        }
        // A bar would get between the lines.
        None => write(&mut io::stdout().lock(), &crate::progress::Silent)?,
    }
    Ok(Exit::Success)
}

impl Arguments {
    fn judges_format(&self) -> Option<Format> {
        self.format?.0
    }

    fn recipe(&self, seed: u64) -> Result<Recipe> {
        ensure!((0.0..=1.0).contains(&self.unsolvable), "--unsolvable must be from 0 to 1");
        let format = self.judges_format();
        format.map(|format| self.check_contract(&format)).transpose()?;
        let size = options::size_of(self.size.or(format.map(|format| format.size)), self.goal.as_ref())?;
        let goal = self.goal.as_ref().map(|goal| goal.board(size)).transpose().context("--goal")?;

        let count = self.count.unwrap_or(if format.is_some_and(|format| format.batch == 1) {
            1
        } else {
            USUAL_COUNT
        });
        let deepest = format.and_then(|format| format.deepest);
        let depths = self.depth.or(deepest.map(|most| Depths { least: 0, most }));
        let selection = match (self.walk, self.per_depth, depths) {
            _ if self.all => Selection::All { depths, renamed: false },
            (Some(moves), ..) => Selection::Walks { count, moves: moves as usize },
            (_, Some(each), _) => Selection::PerDepth { each, depths },
            // Walks keep within the judge's depth without being solved.
            _ if let (None, Some(moves)) = (self.depth, deepest) => Selection::Walks { count, moves },
            (.., Some(depths)) => Selection::Within { count, depths },
            (.., None) => Selection::Uniform { count },
        };
        let goal = goal.or(format.and_then(|format| format.goal_board()));
        Ok(Recipe { size, seed, goal, selection, unsolvable: self.unsolvable, answers: self.answers })
    }

    fn check_contract(&self, format: &Format) -> Result<()> {
        options::check_format(format, self.size, self.goal.as_ref())?;
        ensure!(
            !self.answers,
            "a judge's input has no answers: pipe it into `solve --format {format}` for them"
        );
        ensure!(
            self.unsolvable == 0.0 || format.unsolvable.is_some(),
            "{format} never gives an unsolvable case"
        );
        let asked = self.depth.map(|depths| depths.most).or(self.walk.map(|moves| moves as usize));
        if let Some(deepest) = format.deepest {
            ensure!(asked <= Some(deepest), "{format}'s cases need at most {deepest} moves");
        }
        Ok(())
    }
}
