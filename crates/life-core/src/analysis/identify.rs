//! The verdict on one pattern.

use core::{fmt, ops::ControlFlow};

use alloc::{collections::BTreeMap, string::String, vec::Vec};

use super::ash::Prover;
use super::plane::{Ending, PlaneRun};
use super::{Watch, board, report, steady_rule, whole};
use crate::cell_list::{apgcode, orbit::Repeat};
use crate::document::Document;
use crate::engine::{Progress, Settings};
use crate::geometry::number::{Coord, Count};
use crate::support::error::Result;
use crate::support::memory;

/// What a pattern is, or becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fate {
    /// It never changes.
    Still,
    /// It comes back in its place. A glider that circles a torus does.
    Oscillator,
    /// It comes back in another place.
    Spaceship,
    /// No cell is left.
    Dies,
    /// It becomes objects that repeat and never meet again, or comes to repeat as a whole.
    Stabilises,
    /// It is or becomes a gun, a puffer or a breeder.
    Grows,
    /// A limit was reached first.
    Unknown,
}

impl fmt::Display for Fate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Still => "still",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
            Self::Dies => "dies",
            Self::Stabilises => "stabilises",
            Self::Grows => "grows",
            Self::Unknown => "unknown",
        })
    }
}

/// When to give up with [`Fate::Unknown`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub(super) generations: u64,
    pub(super) population: u64,
}

impl Limits {
    /// Two million generations, and a million live cells.
    pub const fn new() -> Self {
        Self { generations: 2_000_000, population: 1_000_000 }
    }

    /// The most generations to run. Seeing that something repeats takes a few of its periods.
    #[must_use]
    pub const fn with_generations(self, generations: u64) -> Self {
        Self { generations, ..self }
    }

    /// The most live cells to follow on the unbounded plane.
    #[must_use]
    pub const fn with_population(self, population: u64) -> Self {
        Self { population, ..self }
    }

    /// The most generations that are run.
    pub const fn generations(self) -> u64 {
        self.generations
    }

    /// The most live cells that are followed.
    pub const fn population(self) -> u64 {
        self.population
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::new()
    }
}

/// All that [`identify`] found out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    fate: Fate,
    /// The lifespan, and the population then.
    end: Option<(u64, u64)>,
    period: Option<u64>,
    displacement: Option<(i64, i64)>,
    apgcode: Option<String>,
    /// `None` where the objects are not told apart.
    census: Option<BTreeMap<String, u64>>,
}

impl Identity {
    fn of(fate: Fate) -> Self {
        Self { fate, end: None, period: None, displacement: None, apgcode: None, census: None }
    }

    fn settled<'a>(
        fate: Fate,
        lifespan: u64,
        population: u64,
        objects: impl Iterator<Item = &'a str>,
    ) -> Self {
        let mut census = BTreeMap::new();
        objects.for_each(|code| *census.entry(code.into()).or_default() += 1);
        Self { end: Some((lifespan, population)), census: Some(census), ..Self::of(fate) }
    }

    #[cfg(feature = "serde")]
    pub(crate) fn has_census(&self) -> bool {
        self.census.is_some()
    }

    /// The verdict.
    pub fn fate(&self) -> Fate {
        self.fate
    }

    /// The generations until everything that is left repeats, escaping spaceships included.
    /// It is 0 for what repeats from the start, and `None` for what grows or is unknown.
    pub fn lifespan(&self) -> Option<Count> {
        self.end.map(|(lifespan, _)| lifespan.into())
    }

    /// The population at the end of the lifespan.
    pub fn final_population(&self) -> Option<Count> {
        self.end.map(|(_, population)| population.into())
    }

    /// The least period of a still life, oscillator or spaceship, or of a settled bounded board.
    pub fn period(&self) -> Option<Count> {
        self.period.map(Count::from)
    }

    /// How far a spaceship moves in its period, or what becomes one as a whole.
    pub fn displacement(&self) -> Option<(Coord, Coord)> {
        self.displacement.map(|(dx, dy)| (dx.into(), dy.into()))
    }

    /// The canonical apgcode of a still life, oscillator or spaceship. On a bounded board, that is
    /// the code of its one object, if there is only one.
    pub fn apgcode(&self) -> Option<&str> {
        self.apgcode.as_deref()
    }

    /// The objects that are left, by apgcode, the commonest first.
    pub fn census(&self) -> impl Iterator<Item = (&str, u64)> {
        let mut census: Vec<_> =
            self.census.iter().flatten().map(|(code, &count)| (code.as_str(), count)).collect();
        census.sort_by_key(|&(_, count)| core::cmp::Reverse(count));
        census.into_iter()
    }
}

/// Runs a pattern until its future is known, within the default [`Limits`].
///
/// Under any automaton but a [`Rule`](crate::Rule), and on a strip, it finds only a pattern that repeats
/// as a whole, with no apgcode and no census.
///
/// Fails for a B0 rule whose background flashes.
pub fn identify(document: &Document) -> Result<Identity> {
    identify_with(document, Limits::new(), &Settings::new(), &mut |_| ControlFlow::Continue(()))
}

/// As [`identify`]. `watch` is told the generation now and then, and may cancel. The engine of
/// `settings` is not used.
pub fn identify_with(
    document: &Document,
    limits: Limits,
    settings: &Settings,
    watch: &mut dyn FnMut(&Progress) -> ControlFlow<()>,
) -> Result<Identity> {
    let watch = &mut |generation: u64| watch(&Progress::new(generation.into(), None));
    match document.board().size() {
        _ if document.automaton().as_rule().is_none() || document.board().strip().is_some() => {
            as_a_whole(document, limits, settings, watch)
        }
        Some(_) => on_board(document, limits, settings, watch),
        None => on_plane(document, limits, settings, watch),
    }
}

fn as_a_whole(
    document: &Document,
    limits: Limits,
    settings: &Settings,
    watch: Watch<'_>,
) -> Result<Identity> {
    let Some(whole::Return { lifespan, population, period, displacement }) =
        whole::find(document, limits, settings, watch)?
    else {
        return Ok(Identity::of(Fate::Unknown));
    };
    let fate = match (population, lifespan, displacement, period) {
        (0, ..) => Fate::Dies,
        (_, 0, (0, 0), 1) => Fate::Still,
        (_, 0, (0, 0), _) => Fate::Oscillator,
        (_, 0, ..) => Fate::Spaceship,
        _ => Fate::Stabilises,
    };
    Ok(Identity {
        end: Some((lifespan, population)),
        period: (fate != Fate::Dies).then_some(period),
        displacement: Some(displacement).filter(|&moved| moved != (0, 0)),
        ..Identity::of(fate)
    })
}

fn on_board(
    document: &Document,
    limits: Limits,
    settings: &Settings,
    watch: Watch<'_>,
) -> Result<Identity> {
    let rule = steady_rule(document.rule())?;
    let Some(cycle) =
        board::find_cycle(&document.to_grid()?, rule, limits.generations, settings, watch)?
    else {
        return Ok(Identity::of(Fate::Unknown));
    };
    let fate = match (cycle.cells.population(), cycle.lifespan, cycle.period) {
        (0, ..) => Fate::Dies,
        (_, 0, 1) => Fate::Still,
        (_, 0, _) => Fate::Oscillator,
        _ => Fate::Stabilises,
    };
    let poll = &mut || report(watch, cycle.lifespan);
    let objects = board::objects(&cycle, &mut Prover::new(rule), poll)?;
    let mut identity = Identity::settled(
        fate,
        cycle.lifespan,
        cycle.cells.population(),
        objects.iter().map(String::as_str),
    );
    identity.period = (fate != Fate::Dies).then_some(cycle.period);
    if let (0, [only]) = (cycle.lifespan, &objects[..]) {
        identity.apgcode = Some(only.clone()).filter(|code| code.starts_with('x'));
    }
    Ok(identity)
}

fn on_plane(
    document: &Document,
    limits: Limits,
    settings: &Settings,
    watch: Watch<'_>,
) -> Result<Identity> {
    /// Phases times cells, beyond which a whole pattern is not searched for its shortest code.
    const MAX_SPELLED: u64 = 20_000_000;
    /// Cells are listed as `i64`, and their places must survive the arithmetic of the proof.
    const LONGEST_SIDE: u64 = 1 << 48;

    let (mut plane, pattern) = (PlaneRun::new(document.rule(), settings)?, document.pattern());
    let is_wide =
        |bounds: crate::Bounds| bounds.width.max(bounds.height).saturating_u64() > LONGEST_SIDE;
    if pattern.population().saturating_u64() > limits.population
        || pattern.bounds().is_some_and(is_wide)
    {
        return Ok(Identity::of(Fate::Unknown));
    }
    let start = pattern.cells_in_box()?;
    let settled = match plane.run(&start, limits.generations, limits.population, watch)? {
        Ending::Settled(settled) => settled,
        Ending::Grows => return Ok(Identity::of(Fate::Grows)),
        Ending::Unknown => return Ok(Identity::of(Fate::Unknown)),
    };
    let lifespan = plane.lifespan(&start, &settled, watch)?;
    let (prover, pieces) = (&plane.prover, &settled.pieces[..]);
    let population = prover.population(pieces, lifespan as i64 - settled.generation as i64);

    let period = prover.period(pieces);
    let mut displacements = pieces.iter().map(|piece| {
        let orbit = prover.orbit(piece);
        let laps = i64::try_from(period / orbit.period()).unwrap_or(i64::MAX);
        (orbit.displacement.0.saturating_mul(laps), orbit.displacement.1.saturating_mul(laps))
    });
    let shared = displacements.next().filter(|&first| {
        lifespan == 0 && period < u64::MAX && displacements.all(|other| other == first)
    });
    let fate = match shared {
        None if pieces.is_empty() => Fate::Dies,
        None => Fate::Stabilises,
        Some((0, 0)) if period == 1 => Fate::Still,
        Some((0, 0)) => Fate::Oscillator,
        Some(_) => Fate::Spaceship,
    };
    let mut identity = Identity::settled(fate, lifespan, population, prover.objects(pieces));
    if let Some(displacement) = shared {
        let spelled = if period.saturating_mul(population) <= MAX_SPELLED || period == 1 {
            period
        } else {
            0
        };
        let phases = (0..spelled).map(|time| {
            report(watch, settled.generation)?;
            memory::collect(prover.cells(pieces, time as i64))
        });
        identity.apgcode = Some(apgcode::canonical(Repeat { period, displacement }, phases)?);
        identity.period = Some(period);
        identity.displacement = (fate == Fate::Spaceship).then_some(displacement);
    }
    Ok(identity)
}
