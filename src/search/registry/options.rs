//! The options that follow an algorithm's name, as in `astar:h=conflict:w=1.5`.

use std::fmt::Display;
use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};

/// The `KEY=VALUE` options that follow an algorithm's name. One that nobody asks for is an error.
#[derive(Default)]
pub struct Options<'a> {
    given: Vec<Given<'a>>,
    asked: Vec<Asked>,
}

struct Given<'a> {
    key: &'a str,
    value: &'a str,
}

struct Asked {
    key: String,
    default: String,
}

impl<'a> Options<'a> {
    pub(super) fn parse(settings: impl Iterator<Item = &'a str>) -> Result<Self> {
        let mut options = Self::default();
        for setting in settings {
            let (key, value) =
                setting.split_once('=').with_context(|| format!("write `{setting}` as KEY=VALUE"))?;
            // They go into CSV cells and commands as they are.
            ensure!(
                value.chars().all(|c| c.is_alphanumeric() || "-_.+*/".contains(c)),
                "a value has only letters, digits and -_.+*/"
            );
            ensure!(options.given(key).is_none(), "`{key}` is given twice");
            options.given.push(Given { key, value });
        }
        Ok(options)
    }

    /// The value of an option, or else its default.
    ///
    /// # Errors
    /// If the value is no `T`.
    pub fn get<T: FromStr<Err: Display> + Display>(&mut self, key: &str, default: T) -> Result<T> {
        let Some(value) = self.ask(key, &default) else { return Ok(default) };
        value.parse().map_err(|error| anyhow!("`{key}={value}`: {error}"))
    }

    /// Notes that there is such an option, and returns its value if it was given.
    pub(super) fn ask(&mut self, key: &str, default: &impl Display) -> Option<&'a str> {
        self.asked.push(Asked { key: key.to_owned(), default: default.to_string() });
        self.given(key)
    }

    fn given(&self, key: &str) -> Option<&'a str> {
        self.given.iter().find(|given| given.key == key).map(|given| given.value)
    }

    /// The given options that have been asked for, but for `h`, as they follow a name: `:top=3`.
    pub(super) fn suffix(&self) -> String {
        let mut suffix = String::new();
        for Asked { key, .. } in self.asked.iter().filter(|asked| asked.key != "h") {
            if let Some(value) = self.given(key) {
                suffix.extend([":", key, "=", value]);
            }
        }
        suffix
    }

    /// Those that were asked for, with their defaults, as in `h=manhattan w=1`.
    pub(super) fn defaults(&self) -> String {
        let defaults: Vec<_> =
            self.asked.iter().map(|Asked { key, default }| format!("{key}={default}")).collect();
        defaults.join(" ")
    }

    pub(super) fn check_all_asked(&self) -> Result<()> {
        for Given { key, .. } in &self.given {
            ensure!(!self.asked.is_empty(), "it takes no options");
            if self.asked.iter().all(|asked| asked.key != *key) {
                bail!("unknown option `{key}`; the options, with their defaults, are {}", self.defaults());
            }
        }
        Ok(())
    }
}

type Read<T> = Arc<dyn Fn(&mut Options) -> Result<T> + Send + Sync>;

/// A value that may be made anew from options.
#[derive(Clone)]
pub struct Configurable<T> {
    pub value: T,
    /// Its options, as in `w=1 ties=path`.
    pub defaults: String,
    read: Option<Read<T>>,
}

impl<T: Clone> Configurable<T> {
    /// One that takes no options.
    pub fn fixed(value: T) -> Self {
        Self { value, defaults: String::new(), read: None }
    }

    /// What `read` makes when no option is given. It is a bug in `name` if that fails.
    pub fn new(name: &str, read: impl Fn(&mut Options) -> Result<T> + Send + Sync + 'static) -> Self {
        let mut options = Options::default();
        let value = read(&mut options).unwrap_or_else(|error| panic!("the defaults of {name}: {error}"));
        Self { value, defaults: options.defaults(), read: Some(Arc::new(read)) }
    }

    pub fn is_fixed(&self) -> bool {
        self.read.is_none()
    }

    pub fn configure(&mut self, options: &mut Options) -> Result<()> {
        if let Some(read) = &self.read {
            self.value = read(options)?;
        }
        Ok(())
    }
}
