//! Adding to the registry.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use tilebench::{
    Algorithm, Answer, Instance, Limit, Manhattan, Meter, Promise, Registry, Session, Size, Solver, internals,
};

/// It claims memory, and gives up.
struct Claims(usize);

impl Solver for Claims {
    fn solve(&mut self, _: Instance, meter: &mut Meter) -> Result<Answer, Limit> {
        meter.claim(self.0)?;
        Err(Limit::GaveUp)
    }
}

#[test]
fn an_algorithm_may_replace_any_built_in_one() {
    let instance = internals::uniform(Size::EIGHT, 1, 1).unwrap()[0];
    for name in ["bfs", "astar", "idastar-pdb", "table", "greedy"] {
        let registry = Registry::builtin().with(Algorithm::solver(name, || Claims(0)));
        assert_eq!(Session::new(registry.get(name).unwrap()).solve(instance), Err(Limit::GaveUp));
        let names: Vec<_> = registry.iter().map(Algorithm::name).collect();
        assert_eq!(names.iter().position(|&other| other == name), Some(names.len() - 1));
    }
}

#[test]
#[should_panic(expected = "the name `astar` is taken")]
fn but_not_one_of_your_own() {
    let own = || Algorithm::astar::<Manhattan>("astar");
    Registry::builtin().with(own()).with(own());
}

#[test]
fn what_is_declared_holds_under_any_options() {
    let search =
        Algorithm::astar::<Manhattan>("search").promising(Promise::Legal).only(|size| size.rows() == 2);
    let family = Algorithm::family("family", |options| {
        let promise = options.get("promise", Promise::Shortest)?;
        Ok(Algorithm::solver("member", || Claims(0)).promising(promise).only(|size| size.rows() == 5))
    });
    let registry = Registry::builtin().with(search).with(family.up_to_cells(25));
    for (name, promise, size) in
        [("search:h=pdb:w=2", Promise::Legal, "2x4"), ("family:promise=1.5", Promise::Factor(1.5), "5x5")]
    {
        let algorithm = registry.resolve(name).unwrap();
        assert_eq!(algorithm.promise(), promise);
        assert!(algorithm.supports(size.parse().unwrap()) && !algorithm.supports(Size::EIGHT), "{name}");
    }
}

#[test]
fn a_solver_is_set_up_once_for_each_size() {
    let calls = Arc::new(AtomicUsize::new(0));
    let counted = calls.clone();
    let algorithm = Algorithm::with_set_up("own", move |_| Ok(counted.fetch_add(1, Relaxed)), |_| Claims(0));
    let mut session = Session::new(&algorithm);
    for instance in internals::uniform(Size::EIGHT, 1, 50).unwrap() {
        session.set_up(instance).unwrap();
    }
    assert_eq!(calls.load(Relaxed), 1);
}

#[test]
fn a_session_has_a_memory_limit_unless_it_is_given_another() {
    let too_much = Session::DEFAULT_MEMORY_LIMIT as usize + 1;
    let mut session = Session::new(&Algorithm::solver("own", move || Claims(too_much)));
    assert_eq!(session.solve(internals::uniform(Size::EIGHT, 1, 1).unwrap()[0]), Err(Limit::Memory));
}
