//! The `tilebench` command.

fn main() -> std::process::ExitCode {
    tilebench::main(tilebench::Registry::builtin())
}
