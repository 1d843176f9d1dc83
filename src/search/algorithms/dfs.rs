//! Depth-first search that tries moves smallest first, and visits no board twice.
//!
//! It reaches every board in the end, so it finds a path, but one that may wander through most of them.
//!
//! ```
//! # use tilebench::{Answer, NamedGoal, Registry, Session};
//! let mut session = Session::new(&Registry::builtin().resolve("dfs")?);
//! let instance = NamedGoal::BlankLast.instance_from("1253467X8".parse()?);
//! let Answer::Path(path) = session.solve(instance)? else { panic!("it is solvable") };
//! assert!(path.len() > 1000); // 15 moves would do
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use crate::puzzle::{Instance, Path, Size};
use crate::search::kernel::memory::Buffer;
use crate::search::kernel::step::{Step, Steps};
use crate::search::kernel::visited::{HashedSet, Visited};
use crate::search::kernel::word::Word;
use crate::search::meter::{Limit, Meter};
use crate::search::solver::Search;

/// A board on the path, and how many of its moves have been tried.
#[derive(Clone, Copy)]
struct Frame<W> {
    tiles: W,
    step: Step,
    tried: u8,
}

pub struct Dfs<W: Word> {
    steps: Steps<W>,
    path: Vec<Frame<W>>,
    visited: HashedSet<W>,
}

impl<W: Word> Dfs<W> {
    pub fn new(size: Size) -> Self {
        Self { steps: Steps::new(size), path: Vec::new(), visited: HashedSet::default() }
    }
}

impl<W: Word> Search for Dfs<W> {
    fn search(&mut self, instance: Instance, meter: &mut Meter) -> Result<Path, Limit> {
        let Self { steps, path, visited } = self;
        let (mut tiles, mut step, mut seen) =
            (W::of(instance.start()), Step::start(instance.start().blank()), 0);
        let goal = W::of(instance.goal());
        while tiles != goal {
            visited.make_room(1, meter)?;
            if visited.insert(tiles) {
                meter.expand(0)?;
                seen += 1;
                meter.store(seen);
                path.make_room(1, meter)?;
                path.push(Frame { tiles, step, tried: 0 });
            }
            while path.pop_if(|frame| frame.tried == steps[frame.step].successor_count).is_some() {}
            let frame = path.last_mut().expect("the goal can be reached");
            step = steps[frame.step].successors[usize::from(frame.tried)];
            tiles = steps[step].apply(frame.tiles);
            frame.tried += 1;
            meter.count(0, 1);
        }
        visited.clear(meter);
        Ok(path.drain(..).skip(1).map(|frame| frame.step).chain([step]).map(Step::direction).collect())
    }
}
