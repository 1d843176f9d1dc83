//! Calling the searches from a program: `solve`, and a `Session` with its limits.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use rayon::prelude::*;
use tilebench::{Answer, Instance, Limit, NamedGoal, Registry, Session, Size, internals};

use crate::{instance, solve};

fn session(name: &str) -> Session {
    Session::new(&Registry::builtin().resolve(name).unwrap())
}

fn uniform(size: &str, count: u64) -> Vec<Instance> {
    internals::uniform(size.parse().unwrap(), 1, count).unwrap()
}

/// There are enough instances for every thread to go from searching without tables to sharing them.
#[test]
fn solve_gives_the_smallest_path_on_any_number_of_threads() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(6).build().unwrap();
    for instances in [uniform("2x2", 50), uniform("3x3", 20_000), uniform("3x4", 300)] {
        let expected = solve(Registry::builtin().get("idastar-pdb").unwrap(), &instances);
        let answer = |&instance| tilebench::solve(instance).unwrap();
        assert!(pool.install(|| instances.par_iter().map(answer).collect::<Vec<_>>()) == expected);
    }
}

#[test]
fn solve_takes_large_boards_and_unsolvable_ones() {
    let easy = &internals::read("datasets/5x5-easy.csv".as_ref()).unwrap()[..3];
    let answers: Vec<_> = easy.iter().map(|&instance| tilebench::solve(instance).unwrap()).collect();
    assert_eq!(answers, solve(Registry::builtin().get("astar-conflict").unwrap(), easy));

    let other_goal = NamedGoal::BlankLast.instance_from(NamedGoal::BlankFirst.board(Size::FIFTEEN));
    assert_eq!(tilebench::solve(other_goal).unwrap(), Answer::Unsolvable);
}

#[test]
fn a_session_takes_any_goal_and_size() {
    let instances = [uniform("3x3", 30), uniform("2x3", 30), uniform("3x3", 30)].concat();
    let expected = solve(Registry::builtin().get("bidirectional").unwrap(), &instances);
    for name in ["table", "astar", "idastar-pdb"] {
        let for_the_first = Registry::builtin().get(name).unwrap().session(&instances[..1]).unwrap();
        for mut session in [session(name), for_the_first] {
            let answers: Vec<_> =
                instances.iter().map(|&instance| session.solve(instance).unwrap()).collect();
            assert_eq!(answers, expected, "{name}");
        }
    }
}

#[test]
fn a_size_that_the_algorithm_lacks_is_an_error_with_a_reason() {
    let (mut table, large) = (session("table"), uniform("4x4", 1)[0]);
    assert_eq!(table.solve(large), Err(Limit::SetUp));
    assert_eq!(table.set_up(large).unwrap_err().to_string(), "table does not work on 4x4 boards");
}

#[test]
fn each_limit_ends_a_solve_and_leaves_the_session_usable() {
    let (hard, easy) = (uniform("5x5", 1)[0], instance("12X453786", "12345678X"));
    for (mut session, limit) in [
        (session("idastar").with_node_limit(1000), Limit::Nodes),
        (session("idastar").with_time_limit(Duration::from_millis(200)), Limit::Time),
        (session("astar").with_memory_limit(1 << 20).with_node_limit(u64::MAX), Limit::Memory),
    ] {
        assert_eq!(session.solve(hard), Err(limit));
        assert!(session.lower_bound().unwrap() > 50);
        assert_eq!(session.solve(easy), Ok(Answer::Path("dd".parse().unwrap())));
    }
}

#[test]
fn another_thread_can_cancel_a_solve() {
    let stop = Arc::new(AtomicBool::new(false));
    let mut session = session("idastar").with_stop_flag(stop.clone());
    std::thread::scope(|scope| {
        let solving = scope.spawn(|| session.solve(uniform("5x5", 1)[0]));
        std::thread::sleep(Duration::from_millis(20));
        stop.store(true, Relaxed);
        assert_eq!(solving.join().unwrap(), Err(Limit::Interrupted));
    });
    stop.store(false, Relaxed);
    assert!(session.solve(uniform("3x3", 1)[0]).is_ok());
}

#[test]
fn a_set_up_that_fails_leaves_nothing_of_the_last_solve() {
    let mut session = Session::new(&Registry::builtin().resolve("idastar:h=walking").unwrap());
    session.solve(NamedGoal::BlankLast.instance_from("8672543X1".parse().unwrap())).unwrap();
    assert_eq!(session.lower_bound(), Some(31));
    let large = NamedGoal::BlankLast.instance_from(NamedGoal::Snail.board(Size::TWENTY_FOUR));
    assert_eq!(session.solve(large), Err(Limit::SetUp));
    assert_eq!((session.lower_bound(), session.counters().expanded), (None, 0));
}
