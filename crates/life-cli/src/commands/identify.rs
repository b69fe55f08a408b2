//! `life-cli identify`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use life_core::analysis::{Fate, Identity, Limits, common_name, identify_with};
use life_core::{Document, Rule, Settings};
use serde_json::{Map, Value, json};

use crate::files::input::{Source, check_distinct, name_of, parse_number};
use crate::files::rescue::write_or_rescue;
use crate::files::write;
use crate::process::failure::{Cause, Failure, Outcome};
use crate::process::memory::MemoryCap;
use crate::terminal::progress::Watcher;
use crate::terminal::report::printable;
use crate::terminal::summary::print_json;

/// How far the population is written for a pattern that has no end.
const ENDLESS_HISTORY: u64 = 10_000;

/// Say what a pattern is, or what it becomes
#[derive(Args)]
#[command(after_help = "Examples:
  life-cli identify @acorn
  life-cli identify patterns/known/*.rle --json
  life-cli identify @r-pentomino --csv population.csv")]
pub struct Identify {
    /// Pattern files, `-` for standard input, built-in @names, or apgcodes
    #[arg(required_unless_present = "random", conflicts_with = "random")]
    file: Vec<PathBuf>,

    /// Give up, with the verdict `unknown`, after this many generations
    #[arg(short = 'n', long, value_name = "N", default_value = "2,000,000", value_parser = parse_number)]
    max_generations: u64,

    /// Give up when there are more live cells than this on the unbounded plane
    #[arg(long, value_name = "N", default_value = "1,000,000", value_parser = parse_number)]
    max_population: u64,

    #[command(flatten)]
    memory: MemoryCap,

    /// Write the population of each generation to this file, until the pattern has settled.
    /// `-` prints it in place of the verdict
    #[arg(long, value_name = "OUT")]
    csv: Option<PathBuf>,

    /// Print one JSON object for each pattern
    #[arg(long)]
    json: bool,

    /// Print no progress bar
    #[arg(short, long)]
    quiet: bool,

    #[command(flatten)]
    source: Source,
}

impl Identify {
    pub fn run(self) -> Outcome {
        let files: Vec<_> = if self.file.is_empty() {
            vec![None]
        } else {
            self.file.iter().map(|file| Some(file.as_path())).collect()
        };
        if let Some(csv) = &self.csv {
            self.file.iter().try_for_each(|file| check_distinct(file, csv))?;
            if self.json && csv == "-" {
                return Err(Failure::usage("--json and `--csv -` both want standard output"));
            }
            write::check(csv)?;
        }
        let settings = self.memory.apply();
        let mut watcher = Watcher::new(&self.max_generations.into(), self.quiet);
        let (mut histories, mut failures) = (Vec::new(), 0);
        for &file in &files {
            let outcome = self.one(file, &settings, &mut watcher);
            watcher.hide();
            match outcome {
                Ok(history) => histories.extend(history),
                // One bad file does not hold up the rest.
                Err(failure) if failure.cause == Cause::Failed && files.len() > 1 => {
                    failure.report();
                    failures += 1;
                }
                Err(failure) => return Err(failure),
            }
        }
        watcher.finish();
        if let Some(path) = self.csv.as_ref().filter(|_| !histories.is_empty()) {
            let with_names = files.len() > 1;
            write_or_rescue(path, "csv", |out| {
                write_populations(&histories, with_names, &settings, out)
            })?;
        }
        match failures {
            0 => Ok(()),
            _ => Err(Failure::new(
                Cause::Failed,
                format!("{failures} of {} patterns could not be identified", files.len()),
            )),
        }
    }

    /// Prints the verdict, and returns what the CSV needs if there is to be one.
    fn one(
        &self,
        file: Option<&Path>,
        settings: &Settings,
        watcher: &mut Watcher,
    ) -> Outcome<Option<(String, Document, u64)>> {
        let name = file.map_or("random".into(), name_of);
        let document = self.source.load(file)?.document;
        let limits = Limits::new()
            .with_generations(self.max_generations)
            .with_population(self.max_population);

        let found =
            identify_with(&document, limits, settings, &mut |progress| watcher.watch(progress))
                .map_err(|error| Failure::in_file(&error, &name, &[]))?;
        watcher.hide();
        if self.json {
            print_json(&object(&name, &found, document.rule()))?;
        } else if self.csv.as_deref().is_none_or(|csv| csv != "-") {
            write!(io::stdout(), "{}: {}", printable(&name), self.prose(&found, document.rule()))?;
        }
        let end = found.lifespan().map(|lifespan| &lifespan + &found.period().unwrap_or_default());
        let end =
            end.and_then(|end| end.to_u64()).unwrap_or(self.max_generations.min(ENDLESS_HISTORY));
        Ok(self.csv.is_some().then_some((name, document, end)))
    }

    fn prose(&self, found: &Identity, rule: Rule) -> String {
        let named = |code: &str| {
            common_name(code, rule).map_or(code.into(), |name| format!("{code} ({name})"))
        };
        let [lifespan, population, period] =
            [found.lifespan(), found.final_population(), found.period()]
                .map(Option::unwrap_or_default);
        let (dx, dy) = found.displacement().unwrap_or_default();
        let mut text = match found.fate() {
            Fate::Still => format!("a still life of {population} cells"),
            Fate::Oscillator => format!("an oscillator with period {period}"),
            Fate::Spaceship => {
                format!("a spaceship that moves ({dx}, {dy}) in {period} generations")
            }
            Fate::Dies => format!("dies at generation {lifespan}"),
            Fate::Stabilises if period.is_zero() => {
                format!("stabilises at generation {lifespan} with {population} cells")
            }
            Fate::Stabilises => format!(
                "stabilises at generation {lifespan} with {population} cells and period {period}"
            ),
            Fate::Grows => "grows without end".into(),
            _ => format!(
                "unknown: it reached --max-generations {} or --max-population {}",
                self.max_generations, self.max_population
            ),
        };
        text += &found.apgcode().map_or("\n".into(), |code| format!(", {}\n", named(code)));
        for (code, count) in found.census().filter(|&(code, _)| Some(code) != found.apgcode()) {
            text += &format!("{count:>8}  {}\n", named(code));
        }
        text
    }
}

fn object(name: &str, found: &Identity, rule: Rule) -> Value {
    let census: Map<_, _> =
        found.census().map(|(code, count)| (code.into(), count.into())).collect();
    let names: Map<_, _> = found
        .census()
        .filter_map(|(code, _)| Some((code.into(), common_name(code, rule)?.into())))
        .collect();
    json!({
        "file": name,
        "fate": found.fate().to_string(),
        "lifespan": found.lifespan().map(|count| count.to_string()),
        "final_population": found.final_population().map(|count| count.to_string()),
        "period": found.period().map(|count| count.to_string()),
        "displacement": found.displacement().map(|(dx, dy)| [dx.to_i64(), dy.to_i64()]),
        "apgcode": found.apgcode(),
        "census": found.lifespan().map(|_| census),
        "names": names,
    })
}

/// A file's name as a field of a CSV file. A spreadsheet would run one that starts like a formula,
/// so that gets `./` before it, which names the same file.
fn csv_field(name: &str) -> String {
    let is_builtin = name.strip_prefix('@').and_then(life_core::builtin::find).is_some();
    let is_formula = name.trim_start().starts_with(['=', '+', '-', '@']) && !is_builtin;
    format!("\"{}{}\"", if is_formula { "./" } else { "" }, printable(name).replace('"', "\"\""))
}

fn write_populations(
    histories: &[(String, Document, u64)],
    with_names: bool,
    settings: &Settings,
    out: &mut dyn Write,
) -> Outcome {
    writeln!(out, "{}generation,population", if with_names { "file," } else { "" })?;
    for (name, document, end) in histories {
        let name = if with_names { csv_field(name) + "," } else { String::new() };
        let mut universe = life_core::start_with(document, settings)?;
        for _ in 0..=*end {
            writeln!(out, "{name}{},{}", universe.generation(), universe.population())?;
            universe.advance(1)?;
        }
    }
    Ok(())
}
