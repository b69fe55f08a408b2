//! `life-cli soup`.

use std::io::{self, Write};
use std::ops::{ControlFlow, Range};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use life_core::Board;
use life_core::analysis::{Limits, SoupSearch, Soups, Tally};
use life_core::format::Format;

use crate::files::input::{parse_bounded, parse_density, parse_number};
use crate::files::results::{self, Folder};
use crate::files::world::World;
use crate::process::ending;
use crate::process::failure::{Cause, Failure, Outcome};
use crate::process::memory::MemoryCap;
use crate::terminal::progress::Watcher;
use crate::terminal::report;

const SAVE_EVERY: Duration = Duration::from_secs(1);

/// Run random soups to their end, and count what they leave
#[derive(Args)]
#[command(
    mut_args(World::defaults("infinite")),
    after_help = "Examples:
  life-cli soup --seed k_test --count 1e5 --out results
  life-cli soup --seed k_test --show 4711 | life-cli identify -"
)]
pub struct Soup {
    /// The root that the soups are made from, as in apgsearch
    #[arg(long, value_name = "ROOT")]
    seed: String,

    /// How many soups to run
    #[arg(long, value_name = "N", value_parser = parse_number, required_unless_present = "show")]
    count: Option<u64>,

    /// The number of the first soup
    #[arg(long, value_name = "I", default_value = "0", value_parser = parse_number)]
    start: u64,

    /// Save the results, life.max and life.min here as it goes. The same command resumes
    #[arg(short, long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Print this soup as RLE in place of a search
    #[arg(long, value_name = "I", value_parser = parse_number, conflicts_with_all = ["count", "out", "json"])]
    show: Option<u64>,

    /// The size of a soup [default: 16x16, or a whole bounded board]
    #[arg(long, value_name = "WxH", value_parser = parse_bounded)]
    size: Option<Board>,

    /// The share of live cells in a soup
    #[arg(long, value_name = "D", default_value = "0.5", value_parser = parse_density)]
    density: f64,

    #[command(flatten)]
    world: World,

    /// List a soup as unknown after this many generations
    #[arg(long, value_name = "N", default_value = "200,000", value_parser = parse_number)]
    max_generations: u64,

    /// List a soup as unknown when it has more live cells than this
    #[arg(long, value_name = "N", default_value = "100,000", value_parser = parse_number)]
    max_population: u64,

    /// The threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    #[command(flatten)]
    memory: MemoryCap,

    /// Print the results as a JSON object
    #[arg(long)]
    json: bool,

    /// Print no summary and no progress bar
    #[arg(short, long)]
    quiet: bool,
}

impl Soup {
    fn soups(&self) -> Outcome<Soups> {
        let (rule, board) = self.world.chosen_for("soup")?;
        let (width, height) = self.size.or(board).and_then(Board::size).unwrap_or((16, 16));
        let limits = Limits::new()
            .with_generations(self.max_generations)
            .with_population(self.max_population);
        let soups = Soups::new(&self.seed).with_rule(rule).with_board(board.unwrap_or_default());
        Ok(soups.with_size(width, height).with_density(self.density).with_limits(limits))
    }

    pub fn run(self) -> Outcome {
        let soups = self.soups()?;
        let shown = soups.soup(self.show.unwrap_or(0)).map_err(Failure::of_flags)?;
        let Some(count) = self.count else {
            return Ok(io::stdout().write_all(Format::Rle.to_text(&shown)?.as_bytes())?);
        };
        let end = self
            .start
            .checked_add(count)
            .ok_or_else(|| Failure::usage("the soups' numbers must be below 2^64"))?;

        let folder = self.out.as_deref().map(Folder::open).transpose()?;
        let mut tally = Tally::new(soups);
        if let Some(earlier) = folder.as_ref().map(Folder::earlier).transpose()?.flatten() {
            tally.merge(&earlier).map_err(|error| {
                Failure::from(error).help("--out holds another search; choose another folder")
            })?;
        }
        let (missing, before) = (tally.missing(self.start..end), tally.count());
        let settings = self.memory.apply().with_threads(self.threads.map_or(0, usize::from));
        let mut search = SoupSearch::new(tally, &settings)?;

        let total: u64 = missing.iter().map(|range| range.end - range.start).sum();
        let deferral = ending::defer();
        let mut watcher = Watcher::new(&total.into(), self.quiet);
        let outcome = complete(&mut search, self.start..end, folder.as_ref(), &mut watcher);
        let seconds = watcher.finish().as_secs_f64();
        let (tally, done) = (search.tally(), search.tally().count() - before);
        match (&outcome, &folder) {
            // The save that failed has put the results elsewhere.
            (Err(failure), _) if failure.cause == Cause::Unwritten => return outcome,
            (_, Some(folder)) => folder.save(tally)?,
            _ => {}
        }
        drop(deferral);
        // Without a folder, what is printed is all that there is.
        let has_failed = outcome.as_ref().is_err_and(|failure| failure.cause != Cause::Interrupted);
        if !has_failed || (folder.is_none() && done > 0) {
            results::show(tally, seconds, self.json)?;
        }
        if !self.quiet {
            report::note(&format!(
                "{done} soups in {seconds:.2} s, {:.0} a second",
                done as f64 / seconds
            ));
        }
        outcome.map_err(|failure| {
            if folder.is_some() {
                failure.help("the results are saved, and the same command goes on")
            } else {
                failure
            }
        })
    }
}

/// Runs the soups that are missing, and saves the results every second.
fn complete(
    search: &mut SoupSearch,
    soups: Range<u64>,
    folder: Option<&Folder>,
    watcher: &mut Watcher,
) -> Outcome {
    let before = search.tally().count();
    let (mut saved_count, mut saved_at, mut saving) = (before, Instant::now(), Ok(()));
    let outcome = search.complete(soups, &mut |tally| {
        let count = tally.count();
        if let Some(folder) = folder
            && count > saved_count
            && saved_at.elapsed() > SAVE_EVERY
        {
            saving = folder.save(tally);
            (saved_count, saved_at) = (count, Instant::now());
        }
        let done = count - before;
        match saving {
            Ok(()) => watcher.update(done as f64, || format!("{done} soups")),
            Err(_) => ControlFlow::Break(()),
        }
    });
    saving.and(outcome.map_err(Failure::from))
}
