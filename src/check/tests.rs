use super::*;
use crate::dataset::{Cases, Label, Record};
use crate::progress::Silent;
use crate::puzzle::{Claim, Instance, Move, Promise};
use crate::search::Limit;
use crate::search::heuristic::Estimator;

const BEST: &str = "lurdlu";
const TIE: &str = "uldrul";
const LONGER: &str = "dulurdlu";
const ANY: Promise = Promise::Legal { most_moves: None };

fn pair(start: &str) -> Instance {
    Instance::new(start.parse().unwrap(), "X12345678".parse().unwrap()).unwrap()
}

fn solvable() -> Instance {
    pair("4321X5678")
}

fn unsolvable() -> Instance {
    pair("X21345678")
}

/// A path, a length, both, or `unsolvable`.
fn claim(text: &str) -> Claim {
    match (text.parse(), text.split_once(' ')) {
        _ if text == "unsolvable" => Claim::Unsolvable,
        (Ok(length), _) => Claim::Length(length),
        (_, Some((length, path))) => Claim::counted(length.parse().unwrap(), path.parse().unwrap()),
        _ => Claim::Path(text.parse().unwrap()),
    }
}

fn outcome(text: &str) -> Outcome {
    match text {
        "limit" => Outcome::Limit(Limit::Time),
        "crash" => Outcome::fault(Verdict::NoAnswer, "crash"),
        _ => Outcome::Answer(claim(text)),
    }
}

fn weigh<T>(
    instance: Instance,
    promise: Promise,
    [table, dataset]: [&str; 2],
    answers: &[&str],
    read: impl Fn(&Evidence) -> T,
) -> T {
    let [table, dataset] = [table, dataset].map(|text| (!text.is_empty()).then(|| claim(text)));
    let outcomes: Vec<_> = answers.iter().map(|answer| outcome(answer)).collect();
    let entries: Vec<_> = outcomes.iter().map(|outcome| Entry { outcome, promise }).collect();
    read(&Evidence::new(instance, table.as_ref(), dataset.as_ref(), &entries))
}

/// Each verdict or, for `ok`, its witness.
fn rulings(instance: Instance, promise: Promise, known: [&str; 2], answers: &[&str]) -> String {
    weigh(instance, promise, known, answers, |evidence| {
        let word = |Ruling { verdict, witness }| {
            assert_eq!(verdict == Verdict::Ok, witness.is_some());
            witness.map_or(verdict.to_string(), |witness| witness.to_string())
        };
        (0..answers.len()).map(|index| word(evidence.ruling(index))).collect::<Vec<_>>().join(" ")
    })
}

#[test]
fn verdicts_on_a_solvable_pair() {
    let wrong = ["uu", "l", "5 lurdlu", "unsolvable", "crash", "limit"];
    for (known, answers, expected) in [
        (["", ""], &wrong[..], "illegal-move wrong-end wrong-length wrong-solvability no-answer unchecked"),
        (
            [BEST, ""],
            &[BEST, TIE, LONGER, "6", "4", "8"],
            "table not-smallest not-shortest table wrong-length not-shortest",
        ),
        (["", ""], &[BEST], "unchecked"),
        (["", ""], &[BEST, BEST], "algorithm algorithm"),
        (["", ""], &[TIE, TIE, BEST], "not-smallest not-smallest unchecked"),
        (["", ""], &[BEST, "4"], "disputed unchecked"),
        (["", BEST], &[BEST, TIE], "dataset not-smallest"),
        (["", "6"], &[BEST, "limit"], "dataset unchecked"),
        (["", "4"], &[BEST], "disputed"),
        (["", "8"], &[BEST], "dataset-wrong"),
        (["", TIE], &[BEST, LONGER], "dataset-wrong not-shortest"),
        ([BEST, "4"], &[BEST], "dataset-wrong"),
        // Even the table is refuted by a better path.
        ([TIE, ""], &[TIE, BEST], "not-smallest unchecked"),
    ] {
        assert_eq!(rulings(solvable(), Promise::Smallest, known, answers), expected, "{known:?} {answers:?}");
    }
}

#[test]
fn verdicts_on_an_unsolvable_pair() {
    for promise in [Promise::Smallest, ANY] {
        let rulings = |known, answers| rulings(unsolvable(), promise, known, answers);
        assert_eq!(
            rulings(["unsolvable", ""], &["unsolvable", "d", "3"]),
            "table wrong-solvability wrong-solvability"
        );
        assert_eq!(rulings(["", ""], &["unsolvable"]), "unchecked");
        assert_eq!(rulings(["", "3"], &["unsolvable"]), "dataset-wrong");
    }
}

#[test]
fn each_rule_accepts_what_its_judge_does() {
    let rulings = |promise, table| rulings(solvable(), promise, [table, ""], &[TIE, LONGER]);
    let at_most = |moves| Promise::Legal { most_moves: Some(moves) };
    assert_eq!(rulings(Promise::Shortest, BEST), "table not-shortest");
    assert_eq!(rulings(ANY, BEST), "table replay");
    assert_eq!(rulings(ANY, ""), "replay replay");
    assert_eq!(rulings(at_most(8), BEST), "table replay");
    assert_eq!(rulings(at_most(6), BEST), "table wrong-length");
    assert_eq!(
        rulings(at_most(5), BEST),
        "table replay",
        "no path is short enough, so the case is outside the contract"
    );
}

#[test]
fn the_best_answer_is_a_proved_one() {
    let sources = |instance, answers| {
        weigh(instance, Promise::Smallest, ["", ""], answers, |evidence| {
            [evidence.best(), evidence.shortest()].map(|best| Some(best?.source))
        })
    };
    assert_eq!(sources(solvable(), &["l", TIE, "4", BEST]), [Some(Source::Entry(3)), Some(Source::Entry(2))]);
    assert_eq!(sources(solvable(), &["4"]), [None, Some(Source::Entry(0))]);
    assert_eq!(sources(unsolvable(), &["d", "unsolvable"]), [Some(Source::Entry(1)); 2]);
}

#[test]
fn a_solver_is_judged_by_its_worse_pass() {
    for (first, second, kept) in [
        (BEST, TIE, TIE),
        (TIE, BEST, TIE),
        (BEST, "crash", "crash"),
        (BEST, "limit", BEST),
        ("l", "crash", "l"),
    ] {
        assert_eq!(worse(solvable(), Promise::Smallest, outcome(first), outcome(second)), outcome(kept));
    }
}

#[test]
fn which_outcomes_fail() {
    let verdicts =
        [Verdict::Ok, Verdict::Unchecked, Verdict::Disputed, Verdict::DatasetWrong, Verdict::WrongEnd];
    assert_eq!(verdicts.map(Verdict::fails), [false, false, true, true, true]);
    assert_eq!(verdicts.map(Verdict::blames_solver), [false, false, false, false, true]);
    let outcomes = [BEST, "unsolvable", "limit", "crash"].map(outcome);
    assert_eq!(outcomes.each_ref().map(|outcome| outcome.status().is_answer()), [true, true, false, false]);
    assert_eq!(
        outcomes.each_ref().map(|outcome| outcome.fails_strictly(Verdict::Unchecked)),
        [false, false, true, true]
    );
    assert!(outcomes[0].fails_strictly(Verdict::WrongEnd));
}

fn failure(instance: Instance, answer: &str, verdict: Verdict) -> Failure {
    let record = Record { id: Label::default(), instance, expected: None };
    Failure {
        record,
        solver: "mine".to_owned(),
        outcome: outcome(answer),
        verdict,
        against: Some(("the table".to_owned(), claim(BEST))),
    }
}

#[test]
fn a_failure_shows_the_boards_both_answers_and_the_blame() {
    let expected = "  4321X5678 -> X12345678 (3x3)
      4 3 2      X 1 2
      1 X 5  ->  3 4 5
      6 7 8      6 7 8
  mine:      3 lur
  the table: 6 lurdlu
  first difference at move 4: mine has stopped, the table plays d
  mine is wrong: its path does not end at the goal";
    assert_eq!(failure(solvable(), "lur", Verdict::WrongEnd).to_string(), expected);
    assert_eq!(failure(solvable(), "lur", Verdict::WrongEnd).headline(), "wrong-end");
    assert_eq!(failure(solvable(), "limit", Verdict::Unchecked).headline(), "time limit");
    for (instance, answer, verdict, reason) in [
        (solvable(), "uu", Verdict::IllegalMove, "move 2 takes the blank off the board"),
        (solvable(), "5 lurdlu", Verdict::WrongLength, "its path has 6 moves, not 5"),
        (solvable(), LONGER, Verdict::WrongLength, "longer than the judge allows"),
        (solvable(), "4", Verdict::WrongLength, "no path is that short"),
        (solvable(), "unsolvable", Verdict::WrongSolvability, "the pair is solvable"),
        (unsolvable(), "d", Verdict::WrongSolvability, "no path exists"),
    ] {
        assert!(failure(instance, answer, verdict).to_string().ends_with(reason), "{reason}");
    }
}

/// The blank's distance from home, times a factor; a move adds `slip` to it.
struct BlankDistance {
    factor: u8,
    slip: u8,
}

impl Estimator for BlankDistance {
    fn estimate(&self, instance: Instance) -> u8 {
        self.factor * instance.size().distance(instance.start().blank(), instance.goal().blank()) as u8
    }

    fn estimate_after(&self, instance: Instance, direction: Move) -> u8 {
        self.slip
            + self.estimate(Instance::towards(
                instance.goal(),
                instance.start().slide(direction).unwrap().packed(),
            ))
    }
}

#[test]
fn the_audit_counts_each_flaw_and_shows_the_shallowest() {
    // Each goal of 2x2 has a ring of twelve boards, around which the blank's distance goes 0, 1, 2, 1.
    let cases = Cases::new("2x2".parse().unwrap(), None);
    let audit =
        |factor, slip, consistent| audit(&BlankDistance { factor, slip }, consistent, &cases, &Silent);
    let flaws = |audit: Audit| {
        (
            [audit.overestimates, audit.inconsistencies, audit.wrong_updates].map(|found| found.boards),
            audit.passed(),
        )
    };
    assert_eq!(flaws(audit(1, 0, true)), ([0, 0, 0], true));
    assert_eq!(flaws(audit(2, 0, true)), ([16, 48, 0], false));
    assert_eq!(flaws(audit(2, 0, false)), ([16, 0, 0], false));
    assert_eq!(flaws(audit(1, 1, true)), ([0, 0, 48], false));

    let doubled = audit(2, 0, true);
    assert_eq!((doubled.boards, format!("{:.3}", doubled.mean())), (48, "2.000".to_owned()));
    assert_eq!(
        doubled.overestimates.shallowest.unwrap().to_string(),
        "21X3 -> X123 is at distance 1, but the estimate is 2"
    );
}
