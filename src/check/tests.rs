use super::*;
use crate::dataset::{Cases, Label, Record};
use crate::puzzle::{Board, Claim, Instance, Promise};
use crate::search::heuristic::{Incremental, Slide};
use crate::search::{Goals, Limit, PerGoal};

const BEST: &str = "lurdlu";
const TIE: &str = "uldrul";
const LONGER: &str = "dulurdlu";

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
        "gave-up" => Outcome::Limit(Limit::GaveUp),
        "crash" => Outcome::fault(Verdict::NoAnswer, "crash"),
        _ => Outcome::Answer(claim(text)),
    }
}

/// Each answer may have its promise in front, as in `legal:lurdlu`; `table:` is that algorithm's.
/// A `?` after the promise marks an entrant that is under test.
fn weigh<T>(
    instance: Instance,
    [table, dataset]: [&str; 2],
    answers: &[&str],
    read: impl Fn(&Evidence, &[(Source, Outcome)]) -> T,
) -> T {
    let [table, expected] = [table, dataset].map(|text| (!text.is_empty()).then(|| claim(text)));
    let entrant = |(number, answer): (usize, &&str)| {
        let (promise, answer) = answer.split_once(':').unwrap_or(("smallest", answer));
        let (promise, is_under_test) = (promise.trim_end_matches('?'), promise.ends_with('?'));
        let source = Source::under_test(&number.to_string(), promise.parse().unwrap_or_default());
        let witness = Some(promise.parse().unwrap_or(Witness::Algorithm)).filter(|_| !is_under_test);
        (Source { witness, ..source }, outcome(answer))
    };
    let entrants: Vec<_> = answers.iter().enumerate().map(entrant).collect();
    let claims = entrants.iter().filter_map(|(source, outcome)| Some((source, outcome.claim()?)));
    let statements = table.iter().map(|claim| (Source::TABLE, claim)).chain(claims);
    let record = Record { id: Label::default(), instance, expected };
    read(&Evidence::new(&record, statements.map(|(source, claim)| Statement { source, claim })), &entrants)
}

/// Each verdict or, for `ok`, its witness.
fn verdicts(instance: Instance, known: [&str; 2], answers: &[&str]) -> String {
    weigh(instance, known, answers, |evidence, entrants| {
        let word =
            |verdict: Verdict| verdict.witness().map_or(verdict.to_string(), |witness| witness.to_string());
        entrants
            .iter()
            .map(|(source, outcome)| word(evidence.verdict(source, outcome)))
            .collect::<Vec<_>>()
            .join(" ")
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
        (["", TIE], &[BEST, LONGER], "dataset not-shortest"),
        ([BEST, TIE], &[BEST], "table"),
        (["", LONGER], &[BEST], "dataset-wrong"),
        ([BEST, "4"], &[BEST], "dataset-wrong"),
        // Even the table is refuted by a better path.
        ([TIE, ""], &[TIE, BEST], "not-smallest unchecked"),
    ] {
        assert_eq!(verdicts(solvable(), known, answers), expected, "{known:?} {answers:?}");
    }
}

#[test]
fn verdicts_on_an_unsolvable_pair() {
    let verdicts = |known, answers| verdicts(unsolvable(), known, answers);
    assert_eq!(
        verdicts(["unsolvable", ""], &["unsolvable", "legal:d", "3"]),
        "table wrong-solvability wrong-solvability"
    );
    assert_eq!(verdicts(["", ""], &["legal:unsolvable"]), "unchecked");
    assert_eq!(verdicts(["", ""], &["legal:unsolvable", "unsolvable"]), "algorithm algorithm");
    assert_eq!(verdicts(["", "3"], &["unsolvable"]), "dataset-wrong");
}

#[test]
fn everyone_is_held_to_their_own_promise() {
    for (known, answers, expected) in [
        ([BEST, ""], &["shortest:uldrul", "shortest:dulurdlu"][..], "table not-shortest"),
        (
            [BEST, ""],
            &["legal:uldrul", "legal:dulurdlu", "legal:gave-up", "gave-up"],
            "table replay unchecked no-answer",
        ),
        ([BEST, ""], &["1.34:dulurdlu", "1.33:dulurdlu"], "table over-bound"),
        (["", ""], &["1.34:dulurdlu", "1.33:dulurdlu", "legal:uldrul"], "unchecked over-bound replay"),
        (["", "6"], &["1.34:dulurdlu", "1.33:dulurdlu"], "dataset disputed"),
        (["", ""], &["shortest:uldrul", BEST], "algorithm algorithm"),
        (["", ""], &[TIE, "legal:lurdlu"], "not-smallest replay"),
    ] {
        assert_eq!(verdicts(solvable(), known, answers), expected, "{known:?} {answers:?}");
    }
}

#[test]
fn only_another_source_that_promises_a_shortest_path_confirms_one() {
    for (known, answers, expected, optimal) in [
        (["", ""], &["legal:dulurdlu", "legal:dulurdlu"][..], "replay replay", None),
        (["", ""], &[BEST, "legal:lurdlu", "1.5:lurdlu"], "unchecked algorithm algorithm", Some(6)),
        ([BEST, ""], &["table:lurdlu"], "unchecked", Some(6)),
        ([BEST, ""], &["table:lurdlu", BEST], "algorithm table", Some(6)),
        ([BEST, "4"], &["legal:dulurdlu"], "dataset-wrong", Some(6)),
        (["", "4"], &[BEST], "disputed", None),
        (["", "7"], &["2:dulurdlu"], "disputed", None),
        (["", ""], &[LONGER, "legal:lurdlu"], "not-shortest replay", None),
    ] {
        assert_eq!(verdicts(solvable(), known, answers), expected, "{known:?} {answers:?}");
        assert_eq!(
            weigh(solvable(), known, answers, |evidence, _| evidence.optimal()),
            optimal,
            "{answers:?}"
        );
    }
}

#[test]
fn what_is_under_test_is_no_witness() {
    for (known, answers, expected, optimal) in [
        (["", ""], &["shortest?:dulurdlu", "shortest?:dulurdlu"][..], "unchecked unchecked", None),
        (["", ""], &["shortest?:lurdlu", BEST], "algorithm unchecked", Some(6)),
        (["", ""], &["shortest?:4", BEST], "wrong-length unchecked", Some(6)),
        (["", "6"], &["shortest?:4", "shortest?:uldrul"], "unchecked dataset", Some(6)),
        // A path is its own proof, whoever found it.
        (["", ""], &["legal?:lurdlu", LONGER], "replay not-shortest", None),
    ] {
        assert_eq!(verdicts(solvable(), known, answers), expected, "{known:?} {answers:?}");
        assert_eq!(
            weigh(solvable(), known, answers, |evidence, _| evidence.optimal()),
            optimal,
            "{answers:?}"
        );
    }
    assert_eq!(verdicts(unsolvable(), ["", ""], &["legal?:unsolvable"; 2]), "unchecked unchecked");
}

#[test]
fn a_wrong_dataset_is_explained_by_its_own_flaw() {
    for (expected, reason) in [
        ("uu", "the dataset is wrong: move 2 takes the blank off the board"),
        ("lur", "the dataset is wrong: its path does not end at the goal"),
        ("4", "the dataset is wrong: no path is that short"),
        (LONGER, "the dataset is wrong: the table has a legal path that is shorter"),
    ] {
        let failure = weigh(solvable(), [BEST, expected], &["legal:dulurdlu"], |evidence, entrants| {
            evidence.failure(&entrants[0].0, &Attempt::unasked(entrants[0].1.clone()))
        });
        assert_eq!(failure.headline(), "dataset-wrong");
        assert!(failure.to_string().ends_with(reason), "{failure}");
    }
}

#[test]
fn a_judge_may_bound_the_length() {
    let verdict = |most| {
        weigh(solvable(), [BEST, ""], &["legal:dulurdlu"], |evidence, entrants| {
            evidence.verdict(&Source { most_moves: Some(most), ..entrants[0].0.clone() }, &entrants[0].1)
        })
    };
    assert_eq!([verdict(8), verdict(7)], [Verdict::Ok(Witness::Replay), Verdict::WrongLength]);
}

#[test]
fn a_failure_is_held_against_a_proved_answer() {
    let against = |instance, answers| {
        weigh(instance, ["", ""], answers, |evidence, entrants| {
            evidence
                .failure(&entrants[0].0, &Attempt::unasked(entrants[0].1.clone()))
                .against
                .map(|other| other.name)
        })
    };
    assert_eq!(against(solvable(), &["l", TIE, "4", BEST]).unwrap(), "3");
    assert_eq!(against(solvable(), &[BEST, "6", "4"]).unwrap(), "2", "a dispute is with who claims less");
    assert_eq!(against(solvable(), &["l", "4"]), None);
    assert_eq!(against(unsolvable(), &["d", "unsolvable"]).unwrap(), "1");
}

#[test]
fn which_outcomes_fail() {
    let verdicts = [
        Verdict::Ok(Witness::Table),
        Verdict::Unchecked,
        Verdict::Disputed,
        Verdict::DatasetWrong,
        Verdict::WrongEnd,
    ];
    assert_eq!(verdicts.map(Verdict::fails), [false, false, true, true, true]);
    assert_eq!(verdicts.map(Verdict::blames_solver), [false, false, false, false, true]);
    let fail_strictly = weigh(
        solvable(),
        [BEST, ""],
        &[BEST, "legal:gave-up", TIE, "limit", "crash"],
        |evidence, entrants| {
            entrants
                .iter()
                .map(|(source, outcome)| {
                    evidence.strict_failure(source, &Attempt::unasked(outcome.clone())).is_some()
                })
                .collect::<Vec<_>>()
        },
    );
    assert_eq!(fail_strictly, [false, false, true, true, true]);
}

fn failure(instance: Instance, answer: &str, verdict: Verdict) -> Failure {
    let record = Record { id: Label::default(), instance, expected: None };
    Failure {
        record,
        source: Source::under_test("mine", Promise::Smallest),
        outcome: outcome(answer),
        verdict,
        against: Some(failure::Counterclaim { name: "the table".to_owned(), claim: claim(BEST) }),
        dataset_flaw: None,
        printed: None,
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
    goal: Board,
    factor: u8,
    slip: u8,
}

impl Incremental for BlankDistance {
    type State = u8;
    const IS_CONSISTENT: bool = true;

    fn begin(&self, board: Board) -> u8 {
        self.factor * board.size().distance(board.blank(), self.goal.blank()) as u8
    }

    fn advance(&self, _before: &u8, slide: Slide) -> u8 {
        self.begin(slide.board()) + self.slip
    }

    fn value(&self, state: &mut u8) -> u8 {
        *state
    }
}

#[test]
fn the_audit_counts_each_flaw_and_shows_the_shallowest() {
    // Each goal of 2x2 has a ring of twelve boards, around which the blank's distance goes 0, 1, 2, 1.
    let size = "2x2".parse().unwrap();
    let audit = |factor, slip, consistent| {
        let heuristic =
            PerGoal::new(Goals::all(size), |goal| Ok(BlankDistance { goal, factor, slip })).unwrap();
        audit(&heuristic, consistent, Known::all(&Cases::new(size, None)))
    };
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
