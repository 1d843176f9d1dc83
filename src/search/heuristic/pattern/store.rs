//! Getting each table once: from the cache, if there is one, or else by building it.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use bytesize::ByteSize;

use super::build;
use super::cache::Cache;
use super::layout::TableLayout;
use super::table::{Entries, Pattern, PatternTable};
use crate::progress::Progress;
use crate::puzzle::{Size, factorial};
use crate::search::meter::MemoryPool;

/// The tables and layouts that have been made so far.
#[derive(Default)]
pub struct TableStore {
    cache: Option<Cache>,
    layouts: HashMap<(Size, usize), Arc<TableLayout>>,
    tables: HashMap<Pattern, Arc<PatternTable>>,
}

impl TableStore {
    pub fn with_cache(cache: Cache) -> Self {
        Self { cache: Some(cache), ..Self::default() }
    }

    pub(super) fn layout(&mut self, pattern: Pattern) -> Result<Arc<TableLayout>> {
        let (size, tiles) = (pattern.size, pattern.tiles());
        if let Some(known) = self.layouts.get(&(size, tiles)) {
            return Ok(known.clone());
        }
        let too_large = || format!("a table of {tiles} tiles on {size} is beyond 512 MiB");
        let layout = Arc::new(TableLayout::new(size, tiles).with_context(too_large)?);
        self.layouts.insert((size, tiles), layout.clone());
        Ok(layout)
    }

    pub(super) fn table(&mut self, pattern: Pattern, progress: &dyn Progress) -> Result<Arc<PatternTable>> {
        if let Some(known) = self.tables.get(&pattern) {
            return Ok(known.clone());
        }
        let layout = self.layout(pattern)?;
        check_memory("holding", layout.bytes())?;
        let build = || -> Result<_> {
            check_memory("building", build::bytes(&layout))?;
            let task = format!("building table {}, of {} tiles", self.tables.len() + 1, layout.tiles);
            progress.begin(&task, layout.zones.len() as u64 * factorial(layout.tiles));
            Ok(build::entries(&layout, pattern.goal(), progress))
        };
        let entries = match &self.cache {
            Some(cache) => {
                let bits = cache.load_or_build(pattern, layout.bytes(), || Ok(build()?.bits), progress)?;
                Entries { bits, distances: Box::default() }
            }
            None => build()?,
        };
        let table = Arc::new(PatternTable { layout, homes: pattern.homes, entries });
        self.tables.insert(pattern, table.clone());
        Ok(table)
    }
}

fn check_memory(purpose: &str, bytes: usize) -> Result<()> {
    let has_room = MemoryPool::shared_among(1).can_hold(bytes as u64);
    ensure!(
        has_room,
        "{purpose} a pattern database takes {}, and there is not that much memory",
        ByteSize(bytes as u64)
    );
    Ok(())
}
