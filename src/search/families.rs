//! The options of the built-in searches, and what each choice promises.

use std::fmt;
use std::str::FromStr;

use anyhow::{Result, anyhow, ensure};

use super::algorithms::Informed;
use super::algorithms::best_first::Priority;
use super::heuristic::NamedHeuristic;
use super::{Algorithm, Pace};
use crate::puzzle::{Move, Promise};

const MOST_WEIGHT: f64 = 1000.0;
const MOST_WIDTH: usize = 1 << 28;

pub fn astar(name: &str, usual: NamedHeuristic) -> Algorithm {
    Algorithm::family(name, move |options| {
        let (heuristic, weight, ties) =
            (options.heuristic(&usual)?, options.get("w", 1.0)?, options.get("ties", "path".to_owned())?);
        ensure!((1.0..=MOST_WEIGHT).contains(&weight), "`w` must be from 1 to {MOST_WEIGHT}");
        ensure!(ties == "path" || ties == "deep", "`ties` must be path or deep");
        let best_first = Informed::BestFirst(Priority::Weighted(weight));
        let (search, promise) = match () {
            () if weight > 1.0 => (best_first, Promise::Factor(weight)),
            () if ties == "path" && heuristic.consistent => (Informed::AStar, Promise::Smallest),
            () => (best_first, Promise::Shortest),
        };
        Ok(Algorithm::informed(search, heuristic, promise))
    })
}

pub fn idastar(name: &str, usual: NamedHeuristic) -> Algorithm {
    Algorithm::family(name, move |options| {
        let (heuristic, Order(order)) = (options.heuristic(&usual)?, options.get("order", Order(Move::ALL))?);
        let promise = if order == Move::ALL { Promise::Smallest } else { Promise::Shortest };
        let prune = options.get("prune", "off".to_owned())?;
        ensure!(prune == "off" || prune == "on", "`prune` must be off or on");
        let search = Informed::IdaStar { order, prunes: prune == "on" };
        Ok(Algorithm::informed(search, heuristic, promise))
    })
}

pub fn bae(name: &str, usual: NamedHeuristic) -> Algorithm {
    Algorithm::family(name, move |options| {
        let heuristic = options.heuristic(&usual)?;
        ensure!(
            heuristic.consistent,
            "it needs a consistent heuristic, and {} is none; `list` shows which are",
            heuristic.name
        );
        Ok(Algorithm::informed(Informed::Bae, heuristic, Promise::Shortest))
    })
}

pub fn greedy(name: &str, usual: NamedHeuristic) -> Algorithm {
    Algorithm::family(name, move |options| {
        Ok(Algorithm::informed(
            Informed::BestFirst(Priority::Greedy),
            options.heuristic(&usual)?,
            Promise::Legal,
        ))
    })
}

pub fn beam(name: &str, usual: NamedHeuristic) -> Algorithm {
    let family = Algorithm::family(name, move |options| {
        let (heuristic, width) = (options.heuristic(&usual)?, options.get("width", 100)?);
        ensure!((1..=MOST_WIDTH).contains(&width), "`width` must be from 1 to {MOST_WIDTH}");
        Ok(Algorithm::informed(Informed::Beam { width }, heuristic, Promise::Legal))
    });
    family.paced(Pace::Slow)
}

/// The order in which moves are tried.
struct Order([Move; 4]);

impl FromStr for Order {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let moves: Option<Vec<_>> = text.chars().map(Move::from_letter).collect();
        let order = moves.and_then(|moves| <[Move; 4]>::try_from(moves).ok());
        let order = order.filter(|order| Move::ALL.iter().all(|direction| order.contains(direction)));
        order.map(Self).ok_or_else(|| anyhow!("give each of d, l, r and u once, as in ulrd"))
    }
}

impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|direction| direction.letter().fmt(f))
    }
}
