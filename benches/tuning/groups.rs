//! Chooses the pattern databases' groups by measurement, and prints a line of small.txt or large.txt for each cell
//! of the blank, up to symmetry:
//!
//!     cargo run --release --example groups -- SIZE GROUPS MOST_TILES CANDIDATES
//!
//! The candidates are the most compact partitions into connected groups. Pairs of them are ranked by their mean
//! estimate on boards like those that IDA* meets, and the best pairs then race on the same instances. Only nodes
//! are counted, so the result is the same on every machine.

use std::cmp::Reverse;
use std::collections::HashMap;

use anyhow::{Context, Result, bail};
use tilebench::internals::{Adjacency, Cells, GroupTrials, Mirror, Random, members};
use tilebench::{Board, Heuristic, Instance, Manhattan, Size};

const SAMPLES: usize = 1500;
/// So many partitions are paired, and so many pairs race.
const PAIRED: usize = 150;
const FINALISTS: usize = 12;
const INSTANCES: usize = 150;
/// An instance is taken if the first finalist expands no more than this.
const MOST_NODES: u64 = 150_000;

type Partition = Vec<Cells>;

fn main() -> Result<()> {
    let [size, groups, most_tiles, candidates] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        bail!("give SIZE GROUPS MOST_TILES CANDIDATES, with no more columns than rows");
    };
    let (size, mut trials): (Size, _) = (size.parse()?, GroupTrials::default());
    let grid = Adjacency::new(size);
    for blank in (0..size.cells()).filter(|&cell| Mirror::all(size).all(|mirror| mirror.image(cell) >= cell))
    {
        let mut all = partitions(grid, grid.all ^ 1 << blank, groups.parse()?, most_tiles.parse()?);
        let touching = |&group: &Cells| {
            members(group).map(|cell| (grid.around(1 << cell) & group).count_ones()).sum::<u32>()
        };
        all.sort_by_key(|groups| Reverse(groups.iter().map(touching).sum::<u32>()));
        all.truncate(candidates.parse()?);
        let mut tiles: Vec<_> = (1..size.cells() as u8).collect();
        tiles.insert(blank, 0);
        let [first, second] =
            best_pair(&mut trials, Board::new(size, &tiles)?, all)?.map(|groups| drawing(size, &groups));
        std::io::Write::write_all(&mut std::io::stdout(), format!("{first} {second}\n").as_bytes())?;
    }
    Ok(())
}

/// Every way to split `cells` into so many connected groups.
fn partitions(grid: Adjacency, cells: Cells, groups: u32, most_tiles: u32) -> Vec<Partition> {
    if cells == 0 || cells.count_ones() > groups * most_tiles {
        return if cells == 0 && groups == 0 { vec![Vec::new()] } else { Vec::new() };
    }
    let (mut all, mut grown) = (Vec::new(), vec![1 << cells.trailing_zeros()]);
    for _ in 0..most_tiles {
        for &group in &grown {
            all.extend(
                partitions(grid, cells ^ group, groups - 1, most_tiles)
                    .into_iter()
                    .map(|rest| [vec![group], rest].concat()),
            );
        }
        let next_to = |group| grid.around(group) & cells & !group;
        grown = grown
            .iter()
            .flat_map(|&group| members(next_to(group)).map(move |cell| group | 1 << cell))
            .collect();
        grown.sort_unstable();
        grown.dedup();
    }
    all
}

fn best_pair(trials: &mut GroupTrials, goal: Board, candidates: Vec<Partition>) -> Result<[Partition; 2]> {
    let (size, random) = (goal.size(), &mut Random::new(1, 0));
    let (samples, mut known) = (samples(goal, random)?, HashMap::new());
    let mut estimates = |groups: &Partition| -> Result<Vec<u8>> {
        let mut sums = vec![0; SAMPLES];
        for &group in groups {
            let distances =
                known.remove(&group).map_or_else(|| trials.distances(goal, group, &samples), Ok)?;
            sums.iter_mut().zip(&distances).for_each(|(sum, distance)| *sum += distance);
            known.insert(group, distances);
        }
        Ok(sums)
    };
    let total = |a: &[u8], b: &[u8]| a.iter().zip(b).map(|(a, b)| u32::from(*a.max(b))).sum::<u32>();
    let mut rated =
        candidates.into_iter().map(|groups| Ok((estimates(&groups)?, groups))).collect::<Result<Vec<_>>>()?;
    rated.sort_by_cached_key(|(sums, _)| Reverse(total(sums, sums)));
    rated.truncate(PAIRED);

    // Where the goal is symmetric, a partition is paired with its own image, which needs no more tables.
    let moves_a_cell = |mirror: &Mirror| (0..size.cells()).any(|cell| mirror.image(cell) != cell);
    let symmetries: Vec<_> = Mirror::all(size)
        .filter(|mirror| mirror.image(goal.blank()) == goal.blank())
        .filter(moves_a_cell)
        .collect();
    let mut pairs = Vec::new();
    for (place, (sums, groups)) in rated.iter().enumerate() {
        for mirror in &symmetries {
            let image: Partition = groups.iter().map(|&group| mirror.images(group)).collect();
            pairs.push((total(sums, &estimates(&image)?), [groups.clone(), image]));
        }
        for (other_sums, other) in rated[..=place].iter().filter(|_| symmetries.is_empty()) {
            pairs.push((total(sums, other_sums), [other.clone(), groups.clone()]));
        }
    }
    pairs.sort_by_key(|&(total, _)| Reverse(total));
    pairs.dedup_by_key(|&mut (total, _)| total);
    pairs.truncate(FINALISTS);

    // Walks of all lengths, up to as good as uniform. The hardest that are quick enough count.
    let walks: Vec<_> =
        (0..2 * INSTANCES).map(|number| random.walk(goal, size.cells() * (2 + number % 16))).collect();
    let nodes = trials.generated(goal, &pairs[0].1, &walks, MOST_NODES)?;
    let mut solved: Vec<_> = nodes.into_iter().zip(walks).filter(|(nodes, _)| nodes.is_some()).collect();
    solved.sort_by_key(|&(nodes, _)| Reverse(nodes));
    let starts: Vec<_> = solved.into_iter().take(INSTANCES).map(|(_, start)| start).collect();
    let mut results = Vec::new();
    for (_, pair) in pairs {
        // By the geometric mean, since the instances were picked for not being hard for the first.
        let nodes = trials.generated(goal, &pair, &starts, u64::MAX)?;
        results.push((nodes.into_iter().flatten().map(|nodes| (nodes as f64).ln_1p()).sum::<f64>(), pair));
    }
    Ok(results.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).context("there is no such partition")?.1)
}

/// Boards whose chance falls by a factor with each move of Manhattan distance, as a search's boards do. They are
/// drawn by Metropolis's rule.
fn samples(goal: Board, random: &mut Random) -> Result<Vec<Board>> {
    const PERCENT_KEPT_PER_MOVE: usize = 60;
    let (manhattan, mut board, mut samples) = (Manhattan::new(goal), goal, Vec::new());
    while samples.len() < SAMPLES {
        for _ in 0..200 {
            let mut tiles: Vec<_> = board.tiles().collect();
            tiles.swap(random.below(goal.size().cells()), random.below(goal.size().cells()));
            let next = Board::new(goal.size(), &tiles)?;
            if (manhattan.estimate(board)..manhattan.estimate(next))
                .all(|_| random.below(100) < PERCENT_KEPT_PER_MOVE)
            {
                board = next;
            }
        }
        if Instance::new(board, goal)?.is_solvable() {
            samples.push(board);
        }
    }
    Ok(samples)
}

fn drawing(size: Size, groups: &[Cells]) -> String {
    let letter = |cell: usize| {
        ('a'..).zip(groups).find(|(_, group)| *group >> cell & 1 == 1).map_or('.', |(letter, _)| letter)
    };
    let letters: Vec<_> = (0..size.cells()).map(letter).collect();
    letters.chunks(size.columns()).map(String::from_iter).collect::<Vec<_>>().join("/")
}
