//! Moves squares between a pattern's tree, whose leaves are 8×8, and HashLife's store.

use alloc::vec::Vec;
use hashbrown::HashMap;

use super::store::{LEAF, Leaf, STORE_LEAF_LEVEL, Store};
use crate::pattern::forest::Forest;
use crate::pattern::tree::{Branch, EMPTY, Id, Tree};
use crate::support::error::Result;
use crate::support::memory::{self, TryRoom, TryVec};

fn merge(quarters: [u64; 4]) -> Leaf {
    let rows = quarters.map(u64::to_le_bytes);
    let row = |y: usize| u16::from_le_bytes([rows[y / 8 * 2][y % 8], rows[y / 8 * 2 + 1][y % 8]]);
    core::array::from_fn(|k| core::array::from_fn(|i| row(4 * i + k)))
}

fn split(leaf: &Leaf) -> [u64; 4] {
    let byte =
        |quarter: usize, y: usize| leaf[y % 4][quarter / 2 * 2 + y / 4].to_le_bytes()[quarter % 2];
    core::array::from_fn(|quarter| u64::from_le_bytes(core::array::from_fn(|y| byte(quarter, y))))
}

/// The most nodes and leaves that [`import`] adds.
pub(super) fn size(tree: &Tree) -> (usize, usize) {
    let leaves = tree.branches.iter().filter(|branch| branch.level == STORE_LEAF_LEVEL).count();
    (tree.branches.len() - leaves + 1, leaves + 1)
}

/// Returns the root and its level, which is above a leaf's. Its corner is the tree's.
pub(super) fn import(store: &mut Store, tree: &Tree) -> Result<(Id, u32)> {
    let mut ids: Vec<Id> = memory::with_capacity(tree.branches.len())?;
    for &Branch { level, children } in &tree.branches {
        ids.push(match level {
            ..=STORE_LEAF_LEVEL => store.leaf(merge(children.map(|id| tree.leaf(id)))),
            _ => store.join(children.map(|id| ids[id as usize])),
        });
    }
    let leaf = match tree.level {
        STORE_LEAF_LEVEL => ids[tree.root as usize],
        ..STORE_LEAF_LEVEL => store.leaf(merge([tree.leaf(tree.root), 0, 0, 0])),
        level => return Ok((ids[tree.root as usize], level)),
    };
    Ok((store.join([leaf, EMPTY, EMPTY, EMPTY]), STORE_LEAF_LEVEL + 1))
}

pub(super) fn export(store: &Store, root: Id, level: u32) -> Result<Tree> {
    let mut export = Export { store, forest: Forest::default(), done: HashMap::new() };
    let root = export.square(root, level);
    export.forest.finish(root, level)
}

/// As [`export`], for when memory is short: it frees the store on the way, and needs no map.
pub(super) fn export_taking(mut store: Store, root: Id, level: u32) -> Result<Tree> {
    let root = store.collect(Vec::from([root]), false)?.get(root).unwrap_or(EMPTY);
    let (mut nodes, mut leaves) = store.into_items();
    nodes.shrink_to_fit();
    leaves.shrink_to_fit();

    // The store's leaves become the first branches, and its nodes the rest, in their order.
    let last_leaf = leaves.len() as Id - 1;
    let branch = |id: Id| if id & LEAF != 0 || id == EMPTY { id & !LEAF } else { last_leaf + id };
    let mut forest = Forest::default();
    forest.tree.branches.try_room_exact(leaves.len() + nodes.len() + level as usize)?;
    for leaf in leaves.into_iter().skip(1) {
        let children = split(&leaf).map(|cells| forest.leaf(cells));
        forest.new_branch(STORE_LEAF_LEVEL, children);
    }
    for node in nodes.into_iter().skip(1) {
        let children = node.children.map(branch);
        let below = children.map(|child| forest.tree.branches[child as usize].level);
        forest.new_branch(below.into_iter().fold(0, u32::max) + 1, children);
    }
    forest.finish(branch(root), level)
}

struct Export<'a> {
    store: &'a Store,
    forest: Forest,
    done: HashMap<Id, Id>,
}

impl Export<'_> {
    fn square(&mut self, id: Id, level: u32) -> Id {
        if id == EMPTY || self.forest.has_failed() {
            return EMPTY;
        }
        if let Some(&done) = self.done.get(&id) {
            return done;
        }
        let children = match id & LEAF {
            0 => self.store.children(id).map(|child| self.square(child, level - 1)),
            _ => split(self.store.cells(id)).map(|cells| self.forest.leaf(cells)),
        };
        // The store has each square once, so the tree need not look for it.
        let exported = self.forest.new_branch(level, children);
        if let Err(error) = self.done.try_room(1) {
            return self.forest.fail(error);
        }
        self.done.insert(id, exported);
        exported
    }
}
