//! Where tables come from, and the ones that a whole job shares.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::Result;

use super::algorithms::table::Table;
use super::goals::Goals;
use super::heuristic::pattern::CACHE_VARIABLE;
use super::session::Prepared;
use crate::progress::{Progress, Silent};
use crate::sync::lock;

pub struct Setup {
    /// The folder of the large tables; without one, the user's cache folder.
    pub cache: Option<PathBuf>,
    /// Hears how far the tables have got.
    pub progress: Arc<dyn Progress>,
    /// The checker and the `table` algorithm share these.
    tables: Mutex<HashMap<Goals, Arc<Table>>>,
    /// A job may need the reference solver in several places, and its tables can be large.
    references: Mutex<HashMap<Goals, Prepared>>,
}

impl Setup {
    pub fn new(cache: Option<PathBuf>, progress: Arc<dyn Progress>) -> Self {
        Self { cache, progress, tables: Mutex::default(), references: Mutex::default() }
    }

    /// The reference solver for some goals. `prepare` is called only the first time.
    pub(super) fn reference(
        &self,
        goals: Goals,
        prepare: impl FnOnce() -> Result<Prepared>,
    ) -> Result<Prepared> {
        if let Some(known) = lock(&self.references).get(&goals) {
            return Ok(known.clone());
        }
        let prepared = prepare()?;
        Ok(lock(&self.references).entry(goals).or_insert(prepared).clone())
    }

    pub fn table(&self, goals: Goals) -> Arc<Table> {
        lock(&self.tables).entry(goals).or_insert_with(|| Arc::new(Table::new(goals))).clone()
    }
}

impl Default for Setup {
    fn default() -> Self {
        Self::new(std::env::var_os(CACHE_VARIABLE).map(PathBuf::from), Arc::new(Silent))
    }
}
