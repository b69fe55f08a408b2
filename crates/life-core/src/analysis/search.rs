//! Runs soups, on several threads where there are any.

use core::ops::{ControlFlow, Range};

use alloc::vec::Vec;

use super::identify::Fate;
use super::plane::{Ending, PlaneRun};
use super::tally::{Record, Tally};
use super::{Watch, board, report};
use crate::cell_list::Cell;
use crate::engine::{Progress, Settings};
use crate::support::error::Result;

/// A search that can be extended range by range. Its results depend on the soups alone, and not on
/// the threads or on how the ranges were cut.
///
/// ```
/// use life_core::Settings;
/// use life_core::analysis::{SoupSearch, Soups, Tally};
///
/// let mut search = SoupSearch::new(Tally::new(Soups::new("k_one")), &Settings::new())?;
/// search.run(0..1)?;
/// assert!(search.tally().census().eq([("xs4_33", 2)]));
/// # Ok::<(), life_core::Error>(())
/// ```
pub struct SoupSearch {
    tally: Tally,
    searchers: Vec<Searcher>,
}

/// What one thread keeps from soup to soup.
struct Searcher {
    plane: PlaneRun,
    settings: Settings,
    start: Vec<Cell>,
}

impl core::fmt::Debug for SoupSearch {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("SoupSearch").field("tally", &self.tally).finish_non_exhaustive()
    }
}

impl SoupSearch {
    /// Goes on from these results, which may be empty. The engine of `settings` is not used.
    pub fn new(tally: Tally, settings: &Settings) -> Result<Self> {
        tally.soups.check()?;
        let threads = settings.thread_count();
        let settings =
            settings.clone().with_threads(1).with_memory_limit(settings.memory / threads as u64);
        let searcher = |_| {
            Ok(Searcher {
                plane: PlaneRun::new(tally.soups().rule(), &settings)?,
                settings: settings.clone(),
                start: Vec::new(),
            })
        };
        Ok(Self { searchers: (0..threads).map(searcher).collect::<Result<_>>()?, tally })
    }

    /// The results so far.
    pub fn tally(&self) -> &Tally {
        &self.tally
    }

    /// Runs these soups and adds their results. Fails if any was run before. If it fails, none
    /// counts. To show progress or save as it goes, call it with short ranges.
    pub fn run(&mut self, soups: Range<u64>) -> Result<()> {
        self.run_with(soups, &mut |_| ControlFlow::Continue(()))
    }

    /// As [`run`](Self::run), and `watch` may cancel.
    pub fn run_with(
        &mut self,
        soups: Range<u64>,
        watch: &mut dyn FnMut(&Progress) -> ControlFlow<()>,
    ) -> Result<()> {
        let progress = Progress::new(Default::default(), None);
        self.run_batch(soups, &mut |_| watch(&progress))
    }

    /// Runs those of these soups that have not been run, so that a search from a saved tally goes
    /// on where it stopped.
    ///
    /// `watch` is called every few milliseconds with the results so far, which grow several times
    /// a second. It may save them, and may cancel. They are kept whatever fails.
    #[cfg(feature = "std")]
    pub fn complete(
        &mut self,
        soups: Range<u64>,
        watch: &mut dyn FnMut(&Tally) -> ControlFlow<()>,
    ) -> Result<()> {
        /// Batches take about this long, which is all that cancelling loses.
        const BATCH_TIME: core::time::Duration = core::time::Duration::from_millis(200);
        const FIRST_BATCH: u64 = 8;

        let mut batch = FIRST_BATCH;
        for mut range in self.tally.missing(soups) {
            while !range.is_empty() {
                let (count, began) =
                    (batch.min(range.end - range.start), std::time::Instant::now());
                self.run_batch(range.start..range.start + count, watch)?;
                range.start += count;
                let is_quick = began.elapsed() < BATCH_TIME;
                batch = if is_quick { 2 * count } else { (count - count / 4).max(2) };
            }
        }
        Ok(())
    }

    fn run_batch(
        &mut self,
        soups: Range<u64>,
        watch: &mut dyn FnMut(&Tally) -> ControlFlow<()>,
    ) -> Result<()> {
        self.tally.check_new(&soups)?;
        // With the records so far, so that few soups need their exact lifespan.
        let (longest, shortest) = (self.tally.longest, self.tally.shortest);
        let blank = Tally { longest, shortest, ..Tally::new(self.tally.soups.clone()) };
        for part in share(&mut self.searchers, soups.clone(), &blank, &mut |_| watch(&self.tally))?
        {
            self.tally.merge(&part)?;
        }
        self.tally.add_range(soups);
        Ok(())
    }
}

#[cfg(not(feature = "parallel"))]
fn share(
    searchers: &mut [Searcher],
    mut soups: Range<u64>,
    blank: &Tally,
    watch: Watch<'_>,
) -> Result<Vec<Tally>> {
    Ok(Vec::from([searchers[0].work(blank, || soups.next(), watch)?]))
}

/// This thread is one of the searchers, and the one that asks `watch`.
#[cfg(feature = "parallel")]
fn share(
    searchers: &mut [Searcher],
    soups: Range<u64>,
    blank: &Tally,
    watch: Watch<'_>,
) -> Result<Vec<Tally>> {
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
    use std::sync::{Mutex, mpsc};

    let (soups, is_off) = (Mutex::new(soups), AtomicBool::new(false));
    let next = || soups.lock().ok()?.next();
    let carry_on =
        |_| if is_off.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    let (sender, results) = mpsc::channel();
    std::thread::scope(|scope| {
        let (own, others) = searchers.split_at_mut(1);
        for searcher in others {
            let sender = sender.clone();
            let work = move || sender.send(searcher.work(blank, next, &mut { carry_on })).is_ok();
            // If a thread cannot be started, the others take its share.
            std::thread::Builder::new().spawn_scoped(scope, work).ok();
        }
        drop(sender);
        let mut gather = || {
            let mut parts = Vec::from([own[0].work(blank, next, watch)?]);
            loop {
                match results.recv_timeout(core::time::Duration::from_millis(10)) {
                    Ok(part) => parts.push(part?),
                    Err(mpsc::RecvTimeoutError::Timeout) => report(watch, 0)?,
                    Err(mpsc::RecvTimeoutError::Disconnected) => return Ok(parts),
                }
            }
        };
        gather().inspect_err(|_| is_off.store(true, Relaxed))
    })
}

impl Searcher {
    fn work(
        &mut self,
        blank: &Tally,
        next: impl FnMut() -> Option<u64>,
        watch: Watch<'_>,
    ) -> Result<Tally> {
        let mut tally = blank.clone();
        core::iter::from_fn(next).try_for_each(|soup| self.run(soup, &mut tally, watch))?;
        Ok(tally)
    }

    fn run(&mut self, soup: u64, tally: &mut Tally, watch: Watch<'_>) -> Result<()> {
        report(watch, 0)?;
        let limits = tally.soups.limits;
        if tally.soups.board.size().is_some() {
            let start = tally.soups.soup(soup)?.to_grid()?;
            let Some(cycle) = board::find_cycle(
                &start,
                tally.soups().rule(),
                limits.generations,
                &self.settings,
                watch,
            )?
            else {
                tally.unsettled.insert(soup, Fate::Unknown);
                return Ok(());
            };
            board::objects(&cycle, &mut self.plane.prover, &mut || report(watch, 0))?
                .iter()
                .for_each(|code| tally.add_objects(code, 1, &[soup]));
            tally.add_run(Record { soup, lifespan: cycle.lifespan });
            return Ok(());
        }

        tally.soups.fill(soup, &mut self.start)?;
        match self.plane.run(&self.start, limits.generations, limits.population, watch)? {
            Ending::Grows => _ = tally.unsettled.insert(soup, Fate::Grows),
            Ending::Unknown => _ = tally.unsettled.insert(soup, Fate::Unknown),
            Ending::Settled(settled) => {
                self.plane
                    .prover
                    .objects(&settled.pieces)
                    .for_each(|code| tally.add_objects(code, 1, &[soup]));
                if tally.is_contender(soup, settled.least_lifespan, settled.generation) {
                    tally.add_run(Record {
                        soup,
                        lifespan: self.plane.lifespan(&self.start, &settled, watch)?,
                    });
                }
            }
        }
        Ok(())
    }
}
