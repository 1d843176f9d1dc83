//! Every algorithm on every pair of the smallest sizes, against a search that shares no code with them.

use std::collections::{HashMap, VecDeque};

use tilebench::{Answer, Instance, Size};

use crate::{algorithms, boards, solve};

/// The smallest shortest path from `start` to every board that it can reach.
fn paths_from(start: Vec<u8>, columns: usize) -> HashMap<Vec<u8>, String> {
    let mut paths = HashMap::from([(start.clone(), String::new())]);
    let mut queue = VecDeque::from([start]);
    while let Some(board) = queue.pop_front() {
        let blank = board.iter().position(|&tile| tile == 0).unwrap();
        let moves = [
            ('d', (blank + columns < board.len()).then(|| blank + columns)),
            ('l', (blank % columns > 0).then(|| blank - 1)),
            ('r', (blank % columns + 1 < columns).then(|| blank + 1)),
            ('u', blank.checked_sub(columns)),
        ];
        for (letter, cell) in moves.into_iter().filter_map(|(letter, cell)| Some((letter, cell?))) {
            let mut next = board.clone();
            next.swap(blank, cell);
            if !paths.contains_key(&next) {
                paths.insert(next.clone(), format!("{}{letter}", paths[&board]));
                queue.push_back(next);
            }
        }
    }
    paths
}

fn every_pair(size: &str) {
    let size: Size = size.parse().unwrap();
    let (mut instances, mut expected) = (Vec::new(), Vec::new());
    for start in boards(size) {
        let paths = paths_from(start.tiles().collect(), size.columns());
        for goal in boards(size) {
            instances.push(Instance::new(start, goal).unwrap());
            let path = paths.get(&goal.tiles().collect::<Vec<_>>());
            expected.push(path.map_or(Answer::Unsolvable, |path| Answer::Path(path.parse().unwrap())));
        }
    }
    for algorithm in algorithms(size) {
        let answers = solve(&algorithm, &instances);
        let wrong = (0..instances.len()).find(|&index| answers[index] != expected[index]);
        assert_eq!(
            wrong.map(|index| (instances[index], &answers[index], &expected[index])),
            None,
            "{}",
            algorithm.name()
        );
    }
}

#[test]
fn every_2x2_pair() {
    every_pair("2x2");
}

#[test]
fn every_2x3_pair() {
    every_pair("2x3");
}

#[test]
fn every_3x2_pair() {
    every_pair("3x2");
}
