//! The option that enters files of answers in a run.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context as _, Result};
use clap::Args;

use super::programs::check_name;

#[derive(Args)]
#[command(next_help_heading = "Answers that were made elsewhere")]
pub struct AnswerOptions {
    /// A table or JSON with `id` or `start`, and `path` or `length`; may be repeated. It may be the dataset itself
    #[arg(long = "answers", value_name = "NAME=FILE")]
    pub files: Vec<NamedFile>,
}

#[derive(Clone)]
pub struct NamedFile {
    pub name: String,
    pub path: PathBuf,
}

impl FromStr for NamedFile {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, path) = text.split_once('=').context("write --answers NAME=FILE")?;
        check_name(name)?;
        Ok(Self { name: name.to_owned(), path: path.into() })
    }
}

impl AnswerOptions {
    pub fn has(&self, name: &str) -> bool {
        self.files.iter().any(|file| file.name == name)
    }

    /// Whether a dataset is one of the files, under whatever name.
    pub fn include(&self, dataset: &Path) -> bool {
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        self.files.iter().any(|file| real(&file.path) == real(dataset))
    }
}
