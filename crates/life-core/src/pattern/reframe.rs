//! Moves a tree's frame: the square that it covers, and so where its squares are cut.

use hashbrown::HashMap;
use num_bigint::{BigInt, BigUint};

use super::tree::{Branch, EMPTY, Forest, Id, LEAF_LEVEL, Quad, Tree, inner_quad};
use crate::error::{Result, error};

/// Cutting a tree anew can multiply its distinct squares, by any factor in a crafted file.
const MAX_GROWTH: usize = 64;
const ALWAYS_ALLOWED: usize = 1 << 20;

/// Drops empty margins until the side is at most four times the pattern's, without cutting
/// anything anew. Returns how far the top-left corner moved.
pub(super) fn shrink(tree: &mut Tree) -> [BigUint; 2] {
    let mut moved = [BigUint::ZERO; 2];
    if tree.root == EMPTY {
        *tree = Tree::default();
    }
    while tree.level > LEAF_LEVEL + 1 {
        let children = tree.children(tree.root).map(|id| tree.children(id));
        let occupied = |ids: &[Id]| ids.iter().filter(|&&id| id != EMPTY).count();
        let mut places = [1, 0, 2].into_iter().flat_map(|y| [1, 0, 2].map(|x| (x, y)));
        let holds_all = |&(x, y): &(usize, usize)| {
            occupied(&inner_quad(&children, x, y)) == occupied(children.as_flattened())
        };
        let Some((x, y)) = places.find(holds_all) else { break };
        moved[0] += BigUint::from(x) << (tree.level - 2);
        moved[1] += BigUint::from(y) << (tree.level - 2);
        tree.level -= 1;
        tree.root = tree.branches.len() as Id;
        tree.branches.push(Branch { level: tree.level, children: inner_quad(&children, x, y) });
    }
    moved
}

/// Adds to `forest` the square of `level` whose corner lies at `corner` from the tree's.
pub(crate) fn cut(forest: &mut Forest, tree: &Tree, corner: [BigInt; 2], level: u32) -> Result<Id> {
    let budget = ALWAYS_ALLOWED + MAX_GROWTH * (tree.branches.len() + tree.leaves.len());
    cut_within(forest, tree, corner, level, budget)
}

/// As [`cut`], with a limit on the number of new squares.
pub(super) fn cut_within(
    forest: &mut Forest,
    tree: &Tree,
    corner: [BigInt; 2],
    level: u32,
    budget: usize,
) -> Result<Id> {
    // Make the tree the south-east of four squares so large that they hold all of the wanted one.
    let reach = corner.iter().map(|at| at.bits() as u32).max().unwrap_or(0);
    let top = reach.max(level).max(tree.level) + 1;
    let mut root = forest.adopt(tree);
    for level in tree.level..top {
        root = forest.branch(level + 1, [root, EMPTY, EMPTY, EMPTY]);
    }
    let mut quad = [EMPTY; 4];
    quad[usize::from(corner[0] < BigInt::ZERO) + 2 * usize::from(corner[1] < BigInt::ZERO)] = root;

    let mut cutter = Cutter { forest, corner, done: HashMap::new(), budget };
    for above in (level + 1..=top).rev() {
        quad = cutter.quarter(quad, above, 0);
    }
    cutter.square(quad, level)
}

struct Cutter<'a> {
    forest: &'a mut Forest,
    /// In two's complement, its low bits are the offset within a square of any level.
    corner: [BigInt; 2],
    done: HashMap<(Quad, u32), Id>,
    budget: usize,
}

impl Cutter<'_> {
    /// The four squares, one level down, that hold one quarter of the square that `quad` holds.
    fn quarter(&self, quad: Quad, level: u32, quarter: usize) -> Quad {
        let [x, y] = [0, 1].map(|axis| usize::from(self.corner[axis].bit((level - 1).into())));
        let children = quad.map(|id| self.forest.tree.children(id));
        inner_quad(&children, x + quarter % 2, y + quarter / 2)
    }

    fn square(&mut self, quad: Quad, level: u32) -> Result<Id> {
        let aligned = |at: &BigInt| at.trailing_zeros().is_none_or(|zeros| zeros >= level.into());
        if quad == [EMPTY; 4] || self.corner.iter().all(aligned) {
            return Ok(quad[0]);
        }
        if level == LEAF_LEVEL {
            return Ok(self.leaf(quad));
        }
        if let Some(&id) = self.done.get(&(quad, level)) {
            return Ok(id);
        }
        if self.done.len() >= self.budget {
            return Err(error!(TooLarge, "the pattern has too many distinct parts to be moved"));
        }
        let mut children = [EMPTY; 4];
        for (quarter, child) in children.iter_mut().enumerate() {
            *child = self.square(self.quarter(quad, level, quarter), level - 1)?;
        }
        let id = self.forest.branch(level, children);
        self.done.insert((quad, level), id);
        Ok(id)
    }

    fn leaf(&mut self, quad: Quad) -> Id {
        let offset = |at: &BigInt| (0..3).map(|bit| usize::from(at.bit(bit)) << bit).sum::<usize>();
        let (x, y) = (offset(&self.corner[0]), offset(&self.corner[1]));
        let rows = quad.map(|id| self.forest.tree.leaf(id).to_le_bytes());
        let cells = core::array::from_fn(|row| {
            let (west, row) = ((y + row) / 8 * 2, (y + row) % 8);
            (u16::from_le_bytes([rows[west][row], rows[west + 1][row]]) >> x) as u8
        });
        self.forest.leaf(u64::from_le_bytes(cells))
    }
}
