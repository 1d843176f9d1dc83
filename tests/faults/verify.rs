//! What `verify` makes of heuristics that overestimate, and of solvers that give up.

use libtest_mimic::Trial;
use tilebench::{Algorithm, Answer, Instance, Limit, Meter, Path, Promise, Registry, Solver};

use crate::common::{Output, Sandbox};
use crate::{solvers, test};

pub fn tests() -> Vec<Trial> {
    vec![
        test("verify::an_overestimate_fails_only_a_promise_that_rests_on_it", overestimates),
        test("verify::a_heuristic_is_held_to_its_word_under_any_promise", held_to_its_word),
        test("verify::the_means_are_of_uniform_boards", means),
        test("verify::a_solver_that_only_gives_up_fails", gives_up),
        test("verify::a_promise_must_name_one_algorithm", bad_promises),
    ]
}

#[track_caller]
fn verify(status: i32, arguments: &str) -> Output {
    Sandbox::of(std::env::current_exe().unwrap()).run(status, &format!("verify {arguments}"))
}

/// The words of the line that begins with a name.
fn row<'a>(output: &'a Output, name: &str) -> Vec<&'a str> {
    let mut rows = output.stdout.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
    rows.find(|words| words.first() == Some(&name)).unwrap()
}

fn overestimates() {
    let shown = "is not admissible, but no promise here rests on that";
    verify(0, "--size 2x3 -a tripled --promise tripled=legal").has(shown);
    verify(0, "--size 2x3 -a tripled:prune=on --promise tripled:prune=on=5").has(shown);
    verify(1, "--size 2x3 -a tripled --promise tripled=1.01").has(shown).has("FAILED over-bound");

    verify(0, "--size 3x4 -a beam:h=wrong-when-large").has(shown);
    verify(1, "--size 3x4 -a beam:h=wrong-when-large,astar:h=wrong-when-large:w=2")
        .has("FAILED: wrong-when-large is not admissible");
}

fn held_to_its_word() {
    verify(1, "--size 2x2 -a never-updated --promise never-updated=legal").has("is updated wrongly");
    verify(1, "--size 2x2 -a counts-the-blank --promise counts-the-blank=legal")
        .has("FAILED: CountsTheBlank is not consistent");
}

/// Each tile is in any cell with the same chance, which makes the mean Manhattan distance 23.17 on 3x4 and 53.5 on 4x5.
fn means() {
    let output = verify(0, "--size 3x4 -a idastar");
    let ["manhattan", "yes", "yes", mean, ratio] = row(&output, "manhattan")[..] else {
        panic!("{}", output.stdout)
    };
    assert!((23.0..23.3).contains(&mean.parse().unwrap()), "{mean}");
    assert!((0.64..0.69).contains(&ratio.parse().unwrap()), "{ratio}");

    let output = verify(0, "--size 4x5 -a beam");
    let ["manhattan", "yes", "yes", mean, "-"] = row(&output, "manhattan")[..] else {
        panic!("{}", output.stdout)
    };
    assert!((53.3..53.7).contains(&mean.parse().unwrap()), "{mean}");
}

fn gives_up() {
    let output = verify(1, "--size 2x3 -a only-gives-up");
    output.has("FAILED: only-gives-up gave up on every case that needs moves").has("4,308 of 4,326");
    assert!(!output.stdout.contains("proved"), "{}", output.stdout);

    let output = verify(0, "--size 2x3 -a may-give-up,right");
    assert!(row(&output, "may-give-up").join(" ").contains(" 1 of 4,326 "), "{}", output.stdout);
    assert!(row(&output, "right").contains(&"never"), "{}", output.stdout);
}

fn bad_promises() {
    verify(2, "--size 2x2 -a astar --promise bfs=legal").has("`bfs`, which is none of astar");
    verify(2, "--size 2x2 -a astar --promise legal").has("write NAME=legal");
}

/// It answers only what needs no search.
struct OnlyGivesUp;

impl Solver for OnlyGivesUp {
    fn solve(&mut self, instance: Instance, _meter: &mut Meter) -> Result<Answer, Limit> {
        if instance.start() == instance.goal() {
            Ok(Answer::Path(Path::new()))
        } else if instance.is_solvable() {
            Err(Limit::GaveUp)
        } else {
            Ok(Answer::Unsolvable)
        }
    }
}

/// The wrong solvers, and the one that only these tests use.
pub fn registry() -> Registry {
    solvers::registry().with(Algorithm::solver("only-gives-up", || OnlyGivesUp).promising(Promise::Legal))
}
