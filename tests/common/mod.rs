//! Running the real binary in a folder of its own.
#![allow(dead_code, reason = "each test program uses a part of this")]

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

pub struct Sandbox {
    folder: tempfile::TempDir,
    program: PathBuf,
}

pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

pub type Row = HashMap<String, String>;

impl Sandbox {
    pub fn new() -> Self {
        Self::of(env!("CARGO_BIN_EXE_tilebench").into())
    }

    pub fn of(program: PathBuf) -> Self {
        Self { folder: tempfile::tempdir().unwrap(), program }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn rows(&self, name: &str) -> Vec<Row> {
        rows(&self.read(name))
    }

    pub fn column(&self, file: &str, column: &str) -> Vec<String> {
        self.rows(file).iter().map(|row| row[column].clone()).collect()
    }

    /// `arguments` is split as a shell would, and may end in `< FILE`.
    pub fn spawn(&self, arguments: &str) -> Child {
        self.start(&self.program, arguments)
    }

    /// Starts a script of bash, in which `$0` is the program.
    pub fn script(&self, script: &str) -> Child {
        self.start("bash".as_ref(), &shlex::try_join(["-c", script, self.program.to_str().unwrap()]).unwrap())
    }

    fn start(&self, program: &Path, arguments: &str) -> Child {
        let (arguments, input) =
            arguments.split_once(" < ").map_or((arguments, None), |(before, file)| (before, Some(file)));
        let mut command = Command::new(program);
        command
            .args(shlex::split(arguments).unwrap())
            .current_dir(&self.folder)
            .env("TILEBENCH_CACHE", self.path("cache"));
        command.stdin(input.map_or_else(Stdio::null, |file| fs::File::open(self.path(file)).unwrap().into()));
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    /// Runs a command, and asserts its exit status.
    #[track_caller]
    pub fn run(&self, status: i32, arguments: &str) -> Output {
        let output = finish(self.spawn(arguments));
        assert_eq!(output.status, status, "{arguments}\n{}\n{}", output.stdout, output.stderr);
        output
    }

    /// Runs a command that must be refused with a message.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, message: &str) {
        self.run(2, arguments).has(message);
    }
}

pub fn finish(child: Child) -> Output {
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Output {
        status: output.status.code().unwrap_or(-1),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

pub fn rows(csv: &str) -> Vec<Row> {
    csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect()
}

/// Waits for something that another process will do.
#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let started = std::time::Instant::now();
    while !condition() {
        assert!(started.elapsed().as_secs() < 120, "it never happened");
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
}

#[cfg(unix)]
pub fn interrupt(child: &Child) {
    signal(child, rustix::process::Signal::INT);
}

#[cfg(unix)]
pub fn signal(child: &Child, signal: rustix::process::Signal) {
    rustix::process::kill_process(rustix::process::Pid::from_child(child), signal).unwrap();
}

impl Output {
    #[track_caller]
    pub fn has(&self, text: &str) -> &Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no `{text}` in:\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    /// The arguments of the command that follows `label` on its line.
    pub fn command_after(&self, label: &str) -> String {
        let command = self.stdout.lines().find_map(|line| line.split_once(label)).unwrap().1;
        shlex::try_join(shlex::split(command).unwrap()[1..].iter().map(String::as_str)).unwrap()
    }
}
