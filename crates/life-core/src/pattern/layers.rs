//! How a state is spread over layers of bits, and walks over all the layers at once.
//!
//! Layer 0 has the cells that are not 0. The further layers hold the state less one, in binary. So two
//! states need one layer, and whatever asks only whether a cell is occupied reads just that.

use alloc::{borrow::Cow, vec::Vec};

use super::forest::Forest;
use super::tree::{EMPTY, Id, Quad, Tree};
use super::{Pattern, Run, States};
use crate::geometry::point::Point;
use crate::support::error::Result;
use crate::support::memory::{self, Memo, TryVec};

/// The layers of 256 states.
pub(crate) const MOST: usize = 9;

/// The layers that this many states need.
pub(crate) const fn count_for(states: u16) -> usize {
    1 + (u16::BITS - (states - 2).leading_zeros()) as usize
}

/// A state's bits, with layer 0 lowest.
#[inline]
pub(crate) fn bits_of(state: u8) -> u16 {
    (2 * u16::from(state)).saturating_sub(1)
}

#[inline]
pub(crate) fn has(state: u8, layer: usize) -> bool {
    bits_of(state) >> layer & 1 == 1
}

/// What a cell adds to its state by being in a layer.
#[inline]
pub(crate) fn worth(layer: usize) -> u8 {
    1 << layer.saturating_sub(1)
}

/// From whether a cell is in each layer.
#[inline]
pub(crate) fn state_of(layers: impl Iterator<Item = bool>) -> u8 {
    layers.enumerate().map(|(layer, is_in)| u8::from(is_in) * worth(layer)).sum()
}

/// The layers as trees that cover the same square.
pub(crate) struct Stack<'a> {
    pub trees: Vec<Cow<'a, Tree>>,
    pub corner: Point,
}

/// Takes a stack's squares, children first, and names them. Empty ones are not passed on.
pub(crate) trait StackSink {
    /// A square of the lowest level that was asked for, by its name in each layer.
    fn unit(&mut self, ids: &[Id]) -> Result<Id>;
    fn branch(&mut self, level: u32, children: Quad) -> Result<Id>;
}

impl Stack<'_> {
    pub fn level(&self) -> u32 {
        self.trees[0].level
    }

    /// Gives each distinct square from the level `unit` up to `sink`. Returns the root's name, whose
    /// level is `top`. Above its own level, the stack is the north-west quarter of an empty square.
    pub fn walk(&self, unit: u32, top: u32, sink: &mut dyn StackSink) -> Result<Id> {
        let roots =
            core::array::from_fn(|layer| self.trees.get(layer).map_or(EMPTY, |tree| tree.root));
        self.square(roots, top, unit, sink, &mut Memo::new(usize::MAX))
    }

    fn square(
        &self,
        ids: [Id; MOST],
        level: u32,
        unit: u32,
        sink: &mut dyn StackSink,
        done: &mut Memo<([Id; MOST], u32)>,
    ) -> Result<Id> {
        if let Some(id) = if ids[0] == EMPTY { Some(EMPTY) } else { done.get(&(ids, level)) } {
            return Ok(id);
        }
        let id = if level == unit {
            sink.unit(&ids[..self.trees.len()])?
        } else {
            let mut children = [EMPTY; 4];
            for (quarter, child) in children.iter_mut().enumerate() {
                let mut below = ids;
                for (id, tree) in below.iter_mut().zip(&self.trees) {
                    *id = tree.quarters(*id, level)[quarter];
                }
                *child = self.square(below, level - 1, unit, sink, done)?;
            }
            sink.branch(level, children)?
        };
        done.insert((ids, level), id);
        Ok(id)
    }

    pub fn into_owned(self) -> Stack<'static> {
        let trees = self.trees.into_iter().map(|tree| Cow::Owned(tree.into_owned())).collect();
        Stack { trees, corner: self.corner }
    }
}

fn cut(layer: &Pattern, corner: &Point, level: u32) -> Result<Cow<'static, Tree>> {
    let mut forest = Forest::default();
    let root = layer.cut(&mut forest, corner.clone(), level)?;
    forest.finish(root, level).map(Cow::Owned)
}

impl States {
    /// In the square of the occupied cells' own tree.
    pub(crate) fn to_stack(&self) -> Result<Stack<'_>> {
        let (first, corner) = self.occupied().to_tree()?;
        let level = first.level;
        let mut trees = Vec::from([first]);
        for layer in self.layers().skip(1) {
            trees.push(cut(layer, corner, level)?);
        }
        Ok(Stack { trees, corner: corner.clone() })
    }

    /// In the square of `level` whose top-left cell is `corner`.
    pub(crate) fn cut(&self, corner: Point, level: u32) -> Result<Stack<'static>> {
        Ok(Stack {
            trees: memory::gather_results(self.layers().map(|layer| cut(layer, &corner, level)))?,
            corner,
        })
    }

    /// Visits a layer's runs in reading order, counted from the corner of all the occupied cells.
    fn for_each_run_of(
        &self,
        layer: usize,
        mut visit: impl FnMut(Run) -> Result<()>,
    ) -> Result<()> {
        let layer = self.layer(layer);
        let Some((own, all)) = layer.bounds().zip(self.occupied().bounds()) else { return Ok(()) };
        self.occupied().check_expandable()?;
        let margin =
            (&own.corner() - &all.corner()).to_i64().unwrap_or_default().map(|cells| cells as u64);
        layer.for_each_run(|run| visit(Run { x: run.x + margin.x, y: run.y + margin.y, ..run }))
    }

    /// Visits the longest runs of one state in the same way.
    pub(crate) fn for_each_run(&self, mut visit: impl FnMut(Run, u8) -> Result<()>) -> Result<()> {
        let mut digits = Vec::new();
        for layer in 1..self.layer_count() {
            let mut runs = Vec::new();
            self.for_each_run_of(layer, |run| runs.try_push(run))?;
            digits.push(runs.into_iter().peekable());
        }
        self.occupied().for_each_run(|Run { mut x, y, length }| {
            let last = x + length;
            while x < last {
                let (mut state, mut end) = (1, last);
                for (bit, runs) in digits.iter_mut().enumerate() {
                    runs.next_if(|run| (run.y, run.x + run.length) <= (y, x));
                    match runs.peek().filter(|run| run.y == y) {
                        Some(run) if run.x <= x => {
                            (state, end) = (state + (1 << bit), end.min(run.x + run.length))
                        }
                        Some(run) => end = end.min(run.x),
                        None => {}
                    }
                }
                visit(Run { x, y, length: end - x }, state)?;
                x = end;
            }
            Ok(())
        })
    }
}
