//! A search's results as text: a version, the settings, one result a line, and `end`.

use core::{fmt, str::FromStr};

use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};

use super::tally::{Counting, Record, Tally};
use super::{Soups, Symmetry};
use crate::analysis::Fate;
use crate::support::error::{Error, Quoted, Result, error};

const MAGIC: &str = "life-search";
/// Version 1 has no such line.
const SYMMETRY: &str = "symmetry";

impl Soups {
    pub(super) fn settings(&self) -> [(&'static str, String); 8] {
        [
            ("root", self.root.clone()),
            ("rule", self.rule.to_string()),
            ("board", self.board.to_string()),
            ("size", format!("{} {}", self.size.0, self.size.1)),
            ("density", self.density.to_string()),
            (SYMMETRY, self.symmetry.to_string()),
            ("max-generations", self.limits.generations.to_string()),
            ("max-population", self.limits.population.to_string()),
        ]
    }
}

impl Tally {
    fn settings_in_file(&self) -> impl Iterator<Item = (&'static str, String)> {
        let has_symmetry = self.counting != Counting::First;
        self.soups.settings().into_iter().filter(move |line| has_symmetry || line.0 != SYMMETRY)
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{MAGIC} {}", if self.counting == Counting::First { 1 } else { 2 })?;
        self.settings_in_file().try_for_each(|(name, value)| writeln!(f, "{name} {value}"))?;
        self.ranges
            .iter()
            .try_for_each(|range| writeln!(f, "range {} {}", range.start, range.end))?;
        for (name, record) in [("longest", self.longest), ("shortest", self.shortest)] {
            record.map_or(Ok(()), |Record { soup, lifespan }| {
                writeln!(f, "{name} {soup} {lifespan}")
            })?;
        }
        for (code, count) in self.census() {
            write!(f, "object {code} {count}")?;
            self.samples(code).iter().try_for_each(|soup| write!(f, " {soup}"))?;
            writeln!(f)?;
        }
        self.unsettled().try_for_each(|(soup, fate)| writeln!(f, "{fate} {soup}"))?;
        self.starts.iter().try_for_each(|(soup, cells)| writeln!(f, "start {soup} {cells}"))?;
        writeln!(f, "end")
    }
}

impl FromStr for Tally {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let lines = text
            .trim_start_matches('\u{FEFF}')
            .split(if text.contains('\n') { '\n' } else { '\r' })
            .map(str::trim);
        let mut lines = (1..)
            .zip(lines)
            .filter(|(_, line)| !line.is_empty())
            .map(|(number, line)| (number, line.split_once(' ').unwrap_or((line, ""))));
        let counting = match lines.next() {
            Some((_, (MAGIC, "1"))) => Counting::First,
            Some((_, (MAGIC, "2"))) => Counting::Second,
            Some((_, (MAGIC, other))) => {
                return Err(error!(
                    Unsupported,
                    "these are results of version {}, and only versions 1 and 2 are known",
                    Quoted(other)
                ));
            }
            _ => return Err(error!(Malformed, "these are not the results of a search")),
        };
        let mut tally = Self { counting, ..Self::new(Soups::new("")) };
        let mut unseen: Vec<_> = tally.settings_in_file().map(|(name, _)| name).collect();
        while let Some((number, (name, value))) = lines.next() {
            if name == "end" && unseen.is_empty() && lines.next().is_none() {
                return tally.soups.check().map(|()| tally);
            }
            unseen.retain(|&setting| setting != name);
            let unreadable = || {
                error!(Malformed, "the results are damaged: {} cannot be read", Quoted(name))
                    .at(number, 1)
            };
            tally.read_line(name, value).ok_or_else(unreadable)?;
        }
        Err(error!(Malformed, "the results are cut short"))
    }
}

impl Tally {
    fn read_line(&mut self, name: &str, value: &str) -> Option<()> {
        let numbers = |text: &str| {
            text.split_whitespace().map(|word| word.parse().ok()).collect::<Option<Vec<u64>>>()
        };
        let soups = &mut self.soups;
        match (name, numbers(value).as_deref()) {
            ("root", _) => soups.root = value.into(),
            ("rule", _) => soups.rule = value.parse().ok()?,
            ("board", _) => soups.board = value.parse().ok()?,
            ("density", _) => soups.density = value.parse().ok()?,
            (SYMMETRY, _) if self.counting != Counting::First => {
                soups.symmetry = value.parse().ok()?
            }
            ("size", Some(&[width, height])) => {
                soups.size = (width.try_into().ok()?, height.try_into().ok()?)
            }
            ("max-generations", Some(&[most])) => soups.limits.generations = most,
            ("max-population", Some(&[most])) => soups.limits.population = most,
            ("range", Some(&[start, end])) if start < end => {
                self.check_new(&(start..end)).ok()?;
                self.add_range(start..end);
            }
            ("longest" | "shortest", Some(&[soup, lifespan])) => {
                self.add_run(Record { soup, lifespan })
            }
            ("grows", Some(&[soup])) => _ = self.unsettled.insert(soup, Fate::Grows),
            ("unknown", Some(&[soup])) => _ = self.unsettled.insert(soup, Fate::Unknown),
            ("start", _) if soups.symmetry == Symmetry::STDIN => {
                let is_rle = |byte: u8| byte.is_ascii_digit() || b"bo$!".contains(&byte);
                let (soup, cells) = value.split_once(' ').filter(|it| it.1.bytes().all(is_rle))?;
                self.starts.insert(soup.parse().ok()?, cells.into());
            }
            ("object", _) => {
                let is_new = |code: &str| {
                    !self.census.contains_key(code)
                        && code.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_')
                };
                let (code, rest) = value.split_once(' ').filter(|(code, _)| is_new(code))?;
                let numbers = numbers(rest)?;
                let (&count, samples) = numbers.split_first()?;
                self.add_objects(code, count, samples);
            }
            _ => return None,
        }
        Some(())
    }
}
