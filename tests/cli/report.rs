use crate::common::Sandbox;
use crate::compare::edited;

#[test]
fn the_rows_alone_are_enough() {
    let sandbox = edited(|_| ());
    std::fs::remove_file(sandbox.path("new/run.json")).unwrap();
    sandbox.run(0, "report new").has("24 answers confirmed");
    let page = sandbox.read("new/report.html");
    assert_eq!(page.matches("<svg").count(), 5);
    assert!(
        !page.replace("xmlns=\"http:", "").contains("http")
            && !page.contains("<script")
            && !page.contains("NaN")
    );
    assert!(sandbox.read("new/charts/time-by-depth.svg").contains(">bfs-hash</text>"));
    assert!(sandbox.read("new/summary.md").contains("| astar |"));
}

#[test]
fn failures_are_drawn_and_missing_rows_are_not_called_passed() {
    let sandbox = edited(|row| row[9] = if row[1] == "2" { "wrong-end" } else { "ok" }.to_owned());
    sandbox.run(1, "report new").has("2 checks failed.");
    assert_eq!(sandbox.read("new/report.html").matches("class=\"board\"").count(), 2);
    edited(|row| row.truncate(if row[1] == "2" { 0 } else { usize::MAX }))
        .run(0, "report new")
        .has("The run is unfinished.");
}

#[test]
fn equal_times_are_no_clear_difference() {
    edited(|row| row[13] = "1000".to_owned()).run(0, "report new").has("no clear difference");
}

#[test]
fn the_page_does_not_grow_with_the_instances() {
    let sandbox = Sandbox::new();
    let sizes = [10, 1000].map(|each| {
        sandbox.run(0, &format!("generate --seed 1 --size 2x3 --per-depth {each} -o d.csv"));
        sandbox.run(0, &format!("run d.csv -a astar,table --repeats 1 --out {each}"));
        sandbox.read(&format!("{each}/report.html")).len()
    });
    assert!(sizes[1] < sizes[0] + sizes[0] / 5, "{sizes:?}");
}

#[cfg(unix)]
#[test]
fn text_stays_text() {
    let (sandbox, file) = (Sandbox::new(), "=<script>\u{1b}[2J,\".csv");
    let ids = ["=1+1", "@x", "\"a,\"\"b\"\"\"", "<script>alert(1)</script>", "\u{1b}[31m", "\"two\nlines\""];
    sandbox.write(
        file,
        format!("id,start,goal,length\n{}", ids.map(|id| format!("{id},12X453786,12345678X,4\n")).concat()),
    );
    let outputs = [
        sandbox.run(1, &format!("run '{file}' -a astar --out o")),
        sandbox.run(1, "compare o o"),
        sandbox.run(2, "run '\u{1b}[2J'"),
    ];
    assert!(
        outputs.iter().all(|output| !output.stdout.contains('\u{1b}') && !output.stderr.contains('\u{1b}'))
    );
    assert!(!outputs[1].has("fails its check on 6 instances").stdout.contains("no row"));

    assert_eq!(
        sandbox.column("o/results.csv", "id"),
        ["'=1+1", "'@x", "a,\"b\"", "<script>alert(1)</script>", "\\u{1b}[31m", "two\\nlines"]
    );
    assert_eq!(sandbox.column("o/summary.csv", "dataset"), ["'=<script>\\u{1b}[2J,\".csv"]);
    assert!(
        !sandbox.read("o/report.html").contains("<script")
            && !sandbox.read("o/summary.md").contains("<script>")
    );
}
