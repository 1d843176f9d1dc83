use std::collections::HashMap;
use std::io::Read;

use crate::common::{Sandbox, finish, rows};

fn generate(arguments: &str) -> String {
    Sandbox::new().run(0, &format!("generate {arguments}")).stdout
}

#[test]
fn a_seed_gives_the_same_bytes_on_any_number_of_threads() {
    let one = generate("--seed 9 --count 20000 --threads 1");
    assert_eq!(one, generate("--seed 9 --count 20000 --threads 5"));
    assert!(one.starts_with(&generate("--seed 9")));
    assert_ne!(generate("--seed 9"), generate("--seed 10"));
}

#[test]
fn a_drawn_seed_is_printed() {
    let output = Sandbox::new().run(0, "generate");
    assert_eq!(rows(&output.stdout).len(), 200);
    assert_eq!(output.stdout, generate(&output.stderr.replace("seed:", "--seed")));
}

/// Asserts that there are `kinds` different pairs, as evenly spread as chance allows.
fn assert_uniform(arguments: &str, kinds: usize) {
    let (text, mut counts) = (generate(arguments), HashMap::new());
    for line in text.lines().skip(1) {
        *counts.entry(line.split_once(',').unwrap().1).or_insert(0.0) += 1.0;
    }
    assert_eq!(counts.len(), kinds);
    let (mean, freedom) = (counts.values().sum::<f64>() / kinds as f64, kinds as f64 - 1.0);
    let chi_squared: f64 = counts.values().map(|count| (count - mean).powi(2) / mean).sum();
    assert!(
        (chi_squared - freedom).abs() < 4.0 * (2.0 * freedom).sqrt(),
        "{chi_squared} for {freedom} degrees of freedom"
    );
}

#[test]
fn pairs_are_uniform() {
    assert_uniform("--seed 1 --size 2x2 --count 100000", 24 * 12);
    assert_uniform("--seed 1 --size 2x3 --goal snail --count 100000", 360);
    assert_uniform("--seed 1 --goal blank-last --depth 8..9 --count 100000", 116 + 152);
    assert_uniform("--seed 1 --size 2x3 --depth 1 --per-depth 200000", 720 / 6 * 14);
}

#[test]
fn depths_are_exact_on_small_and_large_sizes() {
    for size in ["3x3", "3x4"] {
        let rows = rows(&generate(&format!("--seed 1 --size {size} --depth 20..22 --per-depth 2 --answers")));
        assert_eq!(
            rows.iter().map(|row| &row["length"]).collect::<Vec<_>>(),
            ["20", "20", "21", "21", "22", "22"]
        );
    }
    let walks = rows(&generate("--seed 1 --size 4x3 --goal snail --walk 5 --answers"));
    assert!(walks.iter().all(|row| row["length"] == "5"));
}

#[test]
fn all_gives_every_solvable_start_once() {
    let rows = rows(&generate("--size 2x3 --all --answers"));
    let pairs: std::collections::HashSet<_> = rows.iter().map(|row| (&row["start"], &row["goal"])).collect();
    assert_eq!((rows.len(), pairs.len()), (6 * 360, 6 * 360));
    assert!(rows.iter().map(|row| row["length"].parse::<u32>().unwrap()).is_sorted());
    assert_eq!(generate("--goal 123/450 --all").lines().count(), 1 + 360);
}

#[test]
fn the_unsolvable_share_is_exact() {
    let rows = rows(&generate("--seed 1 --size 2x4 --unsolvable 0.15 --answers"));
    assert_eq!(rows.iter().filter(|row| row["length"] == "unsolvable" && row["path"].is_empty()).count(), 30);
}

#[test]
fn the_judges_input_is_byte_exact() {
    let solved = |format| generate(&format!("--format {format} --walk 0"));
    assert_eq!(solved("hdu3567 --goal snail --count 2"), "2\n1238X4765\n1238X4765\n1238X4765\n1238X4765\n");
    assert_eq!(solved("hdu1043 --count 2"), "1 2 3 4 5 6 7 8 x\n1 2 3 4 5 6 7 8 x\n");
    assert_eq!(solved("poj1077"), "1 2 3 4 5 6 7 8 x\n");
    assert_eq!(solved("uva652 --count 2"), "2\n\n1 2 3 4 5 6 7 8 x\n\n1 2 3 4 5 6 7 8 x\n");
    assert_eq!(solved("acwing845"), "1 2 3 4 5 6 7 8 x\n");
    assert_eq!([solved("boj1525"), solved("alds1-13-b")], ["1 2 3\n4 5 6\n7 8 0\n"; 2]);
    assert_eq!(solved("alds1-13-c"), "1 2 3 4\n5 6 7 8\n9 10 11 12\n13 14 15 0\n");
    assert_eq!(solved("p1379"), "123804765\n");
    assert_eq!(solved("uva10181 --count 1"), "1\n1 2 3 4\n5 6 7 8\n9 10 11 12\n13 14 15 0\n");
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let mut child = Sandbox::new().spawn("generate --seed 1 --count 100000000000");
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let output = finish(child);
    assert_eq!((output.status, output.stderr.as_str()), (0, ""));
}

#[test]
fn what_cannot_be_made_is_refused_and_overwrites_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("kept.csv", "kept");
    for (arguments, message) in [
        ("--depth 32..40", "no such 3x3 instance is deeper than 31"),
        ("--depth 9..3", "ends before it begins"),
        ("--size 4x4 --depth 60", "exact depths on 4x4 go up to 48"),
        ("--size 3x4 --all", "the limit is 10 cells"),
        ("--size 3x6", "limit of 16 cells"),
        ("--size 5x5 --answers", "can take days"),
        ("--size 4x5 --walk 61 --answers", "of up to 60 moves"),
        ("--size 5x5 --depth 70", "exact depths on 5x5 go up to 60"),
        ("--size 2x2 --goal 12345678X", "it has 9 cells, but a 2x2 board has 4"),
        ("--unsolvable 5", "from 0 to 1"),
        ("--format hdu3567 --unsolvable 0.5", "never gives an unsolvable case"),
        ("--format p1379 --goal blank-last", "goal is always snail"),
        ("--format uva10181 --walk 46", "at most 45 moves"),
    ] {
        sandbox.refuses(&format!("generate -o kept.csv {arguments}"), message);
    }
    assert_eq!(sandbox.read("kept.csv"), "kept");
}

#[cfg(unix)]
#[test]
fn ctrl_c_leaves_the_old_file_and_nothing_else() {
    let sandbox = Sandbox::new();
    sandbox.write("d/kept.csv", "kept");
    let child = sandbox.spawn("generate --size 4x4 --goal snail --answers --count 100000000 -o d/kept.csv");
    let files = || sandbox.path("d").read_dir().unwrap().count();
    crate::common::wait_until(|| files() == 2);
    crate::common::interrupt(&child);
    assert_eq!((finish(child).status, files(), sandbox.read("d/kept.csv").as_str()), (130, 1, "kept"));
}
