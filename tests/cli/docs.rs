//! The commands in the documentation, run as they stand.

use std::path::Path;

use crate::common::Sandbox;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Runs the plain `tilebench` commands in a page's `sh` blocks, and counts them. Blocks that are slow, or
/// need something of the reader's, are marked `bash`.
fn run_examples(sandbox: &Sandbox, page: &Path) -> usize {
    let text = std::fs::read_to_string(page).unwrap();
    let blocks = text.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix("sh\n"));
    let commands = blocks.flat_map(str::lines).filter_map(|line| line.strip_prefix("tilebench "));
    let run = |line: &&str| {
        let command = line.split(" #").next().unwrap().trim_end();
        let (command, file) =
            command.split_once(" > ").map_or((command, None), |(command, file)| (command, Some(file)));
        let output = sandbox.run(0, command);
        file.inspect(|file| sandbox.write(file, output.stdout));
    };
    commands.inspect(run).count()
}

#[test]
fn the_datasets_are_what_their_commands_make() {
    let (sandbox, folder) = (Sandbox::new(), Path::new(ROOT).join("datasets"));
    let files: Vec<_> = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .filter(|name| name != "README.md")
        .collect();
    assert_eq!(run_examples(&sandbox, &folder.join("README.md")), files.len());
    for name in files {
        assert!(sandbox.read(&name) == std::fs::read_to_string(folder.join(&name)).unwrap(), "{name}");
    }
}

#[test]
fn the_examples_work() {
    let docs = Path::new(ROOT).join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages = docs
        .chain([Path::new(ROOT).join("README.md")])
        .filter(|path| path.extension().is_some_and(|end| end == "md"));
    assert!(pages.map(|page| run_examples(&Sandbox::new(), &page)).sum::<usize>() > 15);
}
