//! A numbered family of random starts.

use alloc::{format, string::String, vec::Vec};
use sha2::{Digest, Sha256};

use super::identify::Limits;
use crate::cell_list::Cell;
use crate::document::Document;
use crate::geometry::board::Board;
use crate::grid::Grid;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::support::error::{Result, error};
use crate::support::memory::TryVec;

const MAX_SIDE: u32 = 4096;

/// All that settles a search's soups and their results.
///
/// The default soups are apgsearch's, so that a find can be checked in Catagolue: soup i is the
/// SHA-256 of the root followed by i in decimal, as a 16×16 square. For any other size or density,
/// that hash seeds [`Grid::randomize`].
#[derive(Clone, Debug, PartialEq)]
pub struct Soups {
    pub(super) root: String,
    pub(super) rule: Rule,
    pub(super) board: Board,
    pub(super) size: (u32, u32),
    pub(super) density: f64,
    pub(super) limits: Limits,
}

impl Soups {
    /// The limits for each soup unless others are set: 200,000 generations and 100,000 cells.
    pub const LIMITS: Limits = Limits::new().with_generations(200_000).with_population(100_000);

    /// Half-full 16×16 soups under B3/S23 on the unbounded plane.
    pub fn new(root: &str) -> Self {
        Self {
            root: root.into(),
            rule: Rule::LIFE,
            board: Board::INFINITE,
            size: (16, 16),
            density: 0.5,
            limits: Self::LIMITS,
        }
    }

    /// Chooses the rule.
    #[must_use]
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { rule, ..self }
    }

    /// Chooses the board, on which the soups are centred.
    #[must_use]
    pub fn with_board(self, board: Board) -> Self {
        Self { board, ..self }
    }

    /// Chooses the soups' size, up to 4096 a side.
    #[must_use]
    pub fn with_size(self, width: u32, height: u32) -> Self {
        Self { size: (width, height), ..self }
    }

    /// Chooses the share of live cells, from 0 to 1.
    #[must_use]
    pub fn with_density(self, density: f64) -> Self {
        Self { density, ..self }
    }

    /// Chooses when a soup is given up.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// The text that the soups are made from.
    pub fn root(&self) -> &str {
        &self.root
    }

    /// The rule.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The board.
    pub fn board(&self) -> Board {
        self.board
    }

    /// A soup's width and height.
    pub fn size(&self) -> (u32, u32) {
        self.size
    }

    /// The share of live cells.
    pub fn density(&self) -> f64 {
        self.density
    }

    /// When a soup is given up.
    pub fn limits(&self) -> Limits {
        self.limits
    }

    pub(super) fn check(&self) -> Result<()> {
        let (width, height) = self.size;
        if self.root.contains(char::is_control) || self.root.trim() != self.root {
            return Err(error!(
                Invalid,
                "a root has no control character, and no space at either end"
            ));
        }
        if !(0.0..=1.0).contains(&self.density)
            || [width, height].iter().any(|side| !(1..=MAX_SIDE).contains(side))
        {
            return Err(error!(
                Invalid,
                "a soup is 1 to {MAX_SIDE} cells a side, with a density from 0 to 1"
            ));
        }
        if self.board.strip().is_some() {
            return Err(error!(
                Unsupported,
                "soups cannot be searched on the strip {}", self.board
            ));
        }
        if self.board.size().is_some_and(|room| width > room.0 || height > room.1) {
            return Err(error!(
                DoesNotFit,
                "a {width}x{height} soup does not fit the board {}", self.board
            ));
        }
        Ok(())
    }

    /// Replaces `cells` with a soup's, in reading order from (0, 0).
    pub(super) fn fill(&self, number: u64, cells: &mut Vec<Cell>) -> Result<()> {
        let hash: [u8; 32] = Sha256::digest(format!("{}{number}", self.root)).into();
        cells.clear();
        if self.size == (16, 16) && self.density == 0.5 {
            for (y, &row) in (0..).zip(hash.as_chunks().0) {
                cells.extend(
                    crate::support::bits::ones(u16::from_be_bytes(row).reverse_bits().into())
                        .map(|x| (i64::from(x), y)),
                );
            }
        } else {
            let mut grid = Grid::new(self.size.0, self.size.1)?;
            grid.randomize(self.density, u64::from_le_bytes(hash.as_chunks().0[0]));
            cells.try_extend(grid.live_cells().map(|(x, y)| (i64::from(x), i64::from(y))))?;
        }
        Ok(())
    }

    /// One soup, centred on its board.
    pub fn soup(&self, number: u64) -> Result<Document> {
        self.check()?;
        let mut cells = Vec::new();
        self.fill(number, &mut cells)?;
        let (left, top) = (i64::from(self.size.0 / 2), i64::from(self.size.1 / 2));
        let mut document = Document::new(Pattern::from_cells(
            cells.into_iter().map(|(x, y)| (x - left, y - top)),
        )?);
        document.set_board(self.board)?;
        document.set_rule(self.rule);
        document.set_name(&format!("Soup {number} of {}", self.root));
        Ok(document)
    }
}
