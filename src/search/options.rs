//! The options that follow an algorithm's name, as in `astar:h=conflict:w=1.5`.

use std::fmt::Display;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, ensure};

use super::heuristic::{HeuristicFamily, NamedHeuristic};

/// The `KEY=VALUE` options that follow an algorithm's name. One that nobody asks for is an error.
#[derive(Default)]
pub struct Options<'a> {
    given: Vec<Setting>,
    /// With their defaults.
    asked: Vec<Setting>,
    heuristics: &'a [HeuristicFamily],
}

#[derive(Clone)]
struct Setting {
    key: String,
    value: String,
}

impl<'a> Options<'a> {
    pub(super) fn parse<'t>(
        settings: impl Iterator<Item = &'t str>,
        heuristics: &'a [HeuristicFamily],
    ) -> Result<Self> {
        let mut options = Self { heuristics, ..Self::default() };
        for setting in settings {
            let (key, value) =
                setting.split_once('=').with_context(|| format!("write `{setting}` as KEY=VALUE"))?;
            // They go into CSV cells and commands as they are.
            ensure!(
                value.chars().all(|c| c.is_alphanumeric() || "-_.+*/".contains(c)),
                "a value has only letters, digits and -_.+*/"
            );
            ensure!(options.given(key).is_none(), "`{key}` is given twice");
            options.given.push(Setting { key: key.to_owned(), value: value.to_owned() });
        }
        Ok(options)
    }

    fn given(&self, key: &str) -> Option<&str> {
        self.given.iter().find(|setting| setting.key == key).map(|setting| setting.value.as_str())
    }

    /// The value of an option, or else its default.
    ///
    /// # Errors
    /// If the value is no `T`.
    pub fn get<T: FromStr<Err: Display> + Display>(&mut self, key: &str, default: T) -> Result<T> {
        self.asked.push(Setting { key: key.to_owned(), value: default.to_string() });
        let Some(value) = self.given(key) else { return Ok(default) };
        value.parse().map_err(|error| anyhow!("`{key}={value}`: {error}"))
    }

    /// The heuristic that `h` names, which takes its own options from here too.
    pub(super) fn heuristic(&mut self, default: &NamedHeuristic) -> Result<NamedHeuristic> {
        let name = self.get("h", default.short_name().to_owned())?;
        if self.given("h").is_none() {
            return Ok(default.clone());
        }
        let heuristics = self.heuristics;
        let family = heuristics.iter().find(|family| family.usual.name == name).with_context(|| {
            let names: Vec<_> = heuristics.iter().map(|family| family.usual.name.as_str()).collect();
            format!("unknown heuristic `{name}`; the heuristics are {}", names.join(", "))
        })?;
        let before = self.asked.len();
        let mut heuristic = family.configure(self)?;
        for Setting { key, .. } in &self.asked[before..] {
            heuristic.name.extend(self.given(key).map(|value| format!(":{key}={value}")));
        }
        Ok(heuristic)
    }

    /// Those that were asked for, with their defaults, as in `h=manhattan w=1`.
    pub(super) fn defaults(&self) -> String {
        self.asked.iter().map(|Setting { key, value }| format!("{key}={value}")).collect::<Vec<_>>().join(" ")
    }

    pub(super) fn check_all_asked(&self) -> Result<()> {
        let unknown = self.given.iter().find(|given| self.asked.iter().all(|asked| asked.key != given.key));
        let Some(Setting { key, .. }) = unknown else { return Ok(()) };
        ensure!(!self.asked.is_empty(), "it takes no options");
        Err(anyhow!("unknown option `{key}`; the options, with their defaults, are {}", self.defaults()))
    }
}
