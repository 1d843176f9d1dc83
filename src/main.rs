//! The `tilebench` command.

fn main() {}
