//! `life-cli render`.

mod draw;
mod plan;

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use life_core::{Bounds, Coord, Count, Settings};

use crate::files::destination::Destination;
use crate::files::input::Input;
use crate::files::rescue::write_or_rescue;
use crate::files::write;
use crate::picture::Rgb;
use crate::process::failure::{Cause, Failure, Outcome};
use crate::process::memory::MemoryCap;
use crate::terminal::progress::Watcher;
use crate::terminal::report;

const MAX_SIDE: u32 = 16_384;

/// Draw a pattern as PNG, SVG or animated GIF, or plot its population
#[derive(Args)]
#[command(after_help = "Examples:
  life-cli render @pulsar -o pulsar.gif --grid
  life-cli render @acorn -n 5206 -o acorn.png
  life-cli render @glider -n 0..4 -o phases.svg
  life-cli render @r-pentomino --plot -o population.svg")]
pub struct Render {
    /// The picture's file, or `-` for standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,

    /// The picture's format [default: by OUT's extension]
    #[arg(long, value_name = "FORMAT")]
    to: Option<Kind>,

    /// Advance by N generations first, or show A..B, both included: as a GIF's frames, or side by
    /// side. Without a range, a GIF is one loop of an oscillator or spaceship, or else 100 frames
    #[arg(short = 'n', long, value_name = "N|A..B", default_value = "0", value_parser = parse_range)]
    generations: (Count, Option<Count>),

    /// The generations from one frame to the next
    #[arg(long, value_name = "N", value_parser = parse_stride)]
    every: Option<Count>,

    /// Plot the population over the range, over N generations, or until the pattern has settled
    #[arg(long, conflicts_with_all = ["window", "cell_size", "grid", "max_size"])]
    plot: bool,

    /// The cells to show, such as -10,-5,40x30 [default: the board, or all live cells]
    #[arg(long, value_name = "X,Y,WxH", value_parser = parse_window, allow_hyphen_values = true)]
    window: Option<Bounds>,

    /// A cell's side in pixels [default: what fits --max-size, up to 16]
    #[arg(long, value_name = "PIXELS", conflicts_with = "max_size", value_parser = clap::value_parser!(u32).range(1..=1024))]
    cell_size: Option<u32>,

    /// The longest side of the picture, without captions and gaps. A larger pattern is scaled down and shaded by density
    #[arg(long, value_name = "PIXELS", default_value = "1024", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_SIDE - 1)))]
    max_size: u32,

    /// Draw lines between the cells, faint, or in a colour as in --grid=red
    #[arg(long, value_name = "COLOUR", require_equals = true, value_parser = parse_colour)]
    grid: Option<Option<Rgb>>,

    /// The colour of live cells, as in CSS: black, '#ffcc00' or 'rgb(0 80 160)'
    #[arg(long, value_name = "COLOUR", default_value = "white", value_parser = parse_colour)]
    alive: Rgb,

    /// The colour of dead cells
    #[arg(long, value_name = "COLOUR", default_value = "#0055aa", value_parser = parse_colour)]
    dead: Rgb,

    /// The milliseconds that a GIF shows each frame
    #[arg(long, value_name = "MS", default_value = "100", value_parser = clap::value_parser!(u32).range(20..=600_000))]
    delay: u32,

    #[command(flatten)]
    memory: MemoryCap,

    /// Print no summary and no progress bar
    #[arg(short, long)]
    quiet: bool,

    #[command(flatten)]
    input: Input,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Kind {
    Png,
    Svg,
    Gif,
}

impl Kind {
    fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Svg => "svg",
            Self::Gif => "gif",
        }
    }
}

fn parse_range(text: &str) -> Result<(Count, Option<Count>), String> {
    let count = |text: &str| text.parse::<Count>().map_err(|error| error.to_string());
    let Some((first, last)) = text.split_once("..") else { return Ok((count(text)?, None)) };
    let (first, last) = (
        if first.is_empty() { 0.into() } else { count(first)? },
        count(last.trim_start_matches('='))?,
    );
    if first <= last {
        Ok((first, Some(last)))
    } else {
        Err("the range ends before it starts".into())
    }
}

fn parse_stride(text: &str) -> Result<Count, String> {
    let stride = text.parse::<Count>().map_err(|error| error.to_string())?;
    if stride.is_zero() { Err("it is at least 1".into()) } else { Ok(stride) }
}

fn parse_window(text: &str) -> Result<Bounds, &'static str> {
    let read = || {
        let [x, y, width, height] = text.split([',', 'x']).collect::<Vec<_>>().try_into().ok()?;
        let size = |text: &str| text.parse::<Count>().ok();
        Bounds::new(x.parse::<Coord>().ok()?, y.parse::<Coord>().ok()?, size(width)?, size(height)?)
    };
    read().ok_or("expected the top-left cell and a size, such as -10,-5,40x30")
}

fn parse_colour(text: &str) -> Result<Rgb, &'static str> {
    match csscolorparser::parse(text).map(|colour| colour.to_rgba8()) {
        Ok([red, green, blue, u8::MAX]) => Ok([red, green, blue]),
        _ => Err("expected an opaque colour such as navy or #ffcc00"),
    }
}

fn too_large(message: String, remedy: &str) -> Failure {
    Failure::new(Cause::Failed, message).help(remedy)
}

/// One picture being made.
struct Job {
    options: Render,
    kind: Kind,
    settings: Settings,
    watcher: Watcher,
}

impl Render {
    pub fn run(self) -> Outcome {
        let by_name = || Kind::from_str(self.output.extension()?.to_str()?, true).ok();
        let kind = self.to.or_else(by_name).ok_or_else(|| {
            Failure::usage("the output's name does not end in .png, .svg or .gif")
                .help("--to names the format")
        })?;
        if kind != Kind::Svg && Destination::of(&self.output).is_ok_and(|found| found.is_terminal())
        {
            return Err(Failure::usage(
                "a terminal cannot show a PNG or GIF; name a file or use a pipe",
            ));
        }
        let settings = self.memory.apply();
        self.input.check_distinct(&self.output)?;
        let document = self.input.load()?.document;
        write::check(&self.output)?;
        let (path, watcher) = (self.output.clone(), Watcher::new(&1.into(), self.quiet));
        let mut job = Job { kind, settings, watcher, options: self };
        let frames = job.frames(document)?;
        let summary = write_or_rescue(&path, kind.extension(), |out| {
            if job.options.plot { job.plot(&frames, out) } else { job.cells(&frames, out) }
        });
        job.watcher.finish();
        let summary = summary?;
        if !job.options.quiet {
            report::note(&summary);
        }
        Ok(())
    }
}
