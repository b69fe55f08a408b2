//! Macrocell: a quadtree, one node a line, numbered from 1. A leaf is 8×8 cells of `.`, `*` and
//! `$`. A branch is its level and its four children. The last node is the root, and its south-east
//! quarter starts at (0, 1). Files for rules with more states have leaves of 2×2 states instead.

use core::fmt::Write;

use alloc::{string::String, vec, vec::Vec};
use num_bigint::BigInt;

use super::draft::Draft;
use super::input::{Line, Lines};
use super::labels;
use crate::document::Document;
use crate::error::{Quoted, Result, error};
use crate::number::{Coord, Count};
use crate::pattern::tree::{EMPTY, Forest, Id, LEAF_LEVEL, Tree, check_level};
use crate::pattern::{Pattern, reframe};

#[derive(Clone, Copy, Default)]
struct Node {
    level: u32,
    /// The cells, up to the level of a leaf. Above it, the square's name in the forest.
    content: u64,
}

fn corner(level: u32) -> [BigInt; 2] {
    let half = BigInt::from(1) << (level - 1);
    [-&half, 1 - half]
}

pub(super) fn read(lines: Lines<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let mut forest = Forest::default();
    let mut nodes = vec![Node::default()];
    for line in lines.filled().skip_while(|line| line.after("[M2]").is_some()) {
        let setting = |letter| {
            line.after(letter).filter(|rest| rest.text.starts_with([' ', '\t'])).map(Line::trim)
        };
        if let Some(rule) = setting("#R") {
            draft.read_rule(rule)?;
        } else if let Some(generation) = setting("#G") {
            draft.document.set_generation(generation.parse::<Count>()?);
        } else if let Some(comment) = line.text.strip_prefix('#') {
            labels::read_lettered(comment, &mut draft.document);
        } else if line.text.starts_with(|c: char| c.is_ascii_digit()) {
            nodes.push(read_branch(line, &nodes, &mut forest, draft)?);
        } else {
            nodes.push(Node { level: LEAF_LEVEL, content: read_leaf(line)? });
        }
    }
    let Node { level, content } = nodes[nodes.len() - 1];
    let root = if level <= LEAF_LEVEL { forest.leaf(content) } else { content as Id };
    draft.pattern =
        Pattern::from_tree(forest.finish(root, level.max(LEAF_LEVEL)), Default::default());
    draft.position = Some(corner(level.max(1)).map(Coord));
    Ok(())
}

fn read_leaf(line: Line<'_>) -> Result<u64> {
    let (mut cells, mut x, mut y) = (0, 0, 0);
    for (at, byte) in line.text.bytes().enumerate() {
        match byte {
            b'$' => (x, y) = (0, y + 1),
            b'.' | b'*' if x < 8 && y < 8 => {
                cells |= u64::from(byte == b'*') << (8 * y + x);
                x += 1;
            }
            b'.' | b'*' => {
                return Err(line.from(at).locate(error!(Malformed, "a leaf is 8x8 cells at most")));
            }
            _ => {
                return Err(line
                    .from(at)
                    .unexpected("in a leaf, which is made of `.`, `*` and `$`"));
            }
        }
    }
    Ok(cells)
}

fn read_branch(
    line: Line<'_>,
    nodes: &[Node],
    forest: &mut Forest,
    draft: &mut Draft<'_>,
) -> Result<Node> {
    let mut words = line.words();
    let mut number = || {
        let word = words.next().ok_or_else(|| {
            line.from(line.text.len())
                .locate(error!(Malformed, "a branch needs a level and four children"))
        })?;
        let value = word.text.parse::<u64>();
        value.map(|value| (value, word)).map_err(|_| {
            word.locate(error!(Malformed, "{} is not a node's number", Quoted(word.text)))
        })
    };
    let level = number()?.0;
    check_level(level).map_err(|error| line.locate(error))?;
    let level = level as u32;
    let mut children = [0; 4];
    for child in &mut children {
        let (value, word) = number()?;
        *child = match (level, usize::try_from(value).ok().and_then(|index| nodes.get(index))) {
            (0, _) => return Err(line.locate(error!(Malformed, "a node's level is at least 1"))),
            _ if value == 0 => 0,
            (1, _) if value == 1 => 1,
            (1, _) if draft.history && value <= 6 => draft.history_state(value as u32).into(),
            (1, _) => {
                return Err(word.locate(error!(
                    Malformed,
                    "the state {value} does not exist under this rule"
                )));
            }
            (_, None) => {
                return Err(word.locate(error!(Malformed, "node {value} is not yet defined")));
            }
            (_, Some(node)) if node.level == level - 1 => node.content,
            (_, Some(node)) => {
                let error = error!(
                    Malformed,
                    "node {value} has level {}, and level {} is needed",
                    node.level,
                    level - 1
                );
                return Err(word.locate(error));
            }
        };
    }
    if let Some(extra) = words.next() {
        return Err(extra.unexpected("after a branch's four children"));
    }
    let content = if level <= LEAF_LEVEL {
        let half = 1 << (level - 1);
        children[0] | children[1] << half | children[2] << (8 * half) | children[3] << (9 * half)
    } else {
        let children = children
            .map(|child| if level == LEAF_LEVEL + 1 { forest.leaf(child) } else { child as Id });
        forest.branch(level, children).into()
    };
    Ok(Node { level, content })
}

pub(super) fn write(document: &Document, out: &mut dyn Write) -> Result<()> {
    let tree = centred_tree(document.pattern())?;
    writeln!(out, "[M2] (life-core)\n#R {}{}", document.rule(), document.board().suffix())?;
    if !document.generation().is_zero() {
        writeln!(out, "#G {}", document.generation())?;
    }
    labels::write_lettered(document, out)?;
    let numbers = [vec![0; tree.leaves.len()], vec![0; tree.branches.len()]];
    Writer { tree: &tree, numbers, written: 0, out }.node(tree.root, tree.level).map(drop)
}

/// The smallest tree around the pattern that lies where the format's root does.
fn centred_tree(pattern: &Pattern) -> Result<Tree> {
    let Some(bounds) = pattern.bounds() else { return Ok(Tree::default()) };
    let (end_x, end_y) = bounds.end();
    let reach = [bounds.x.0, bounds.y.0 - 1, end_x.0 - 1, end_y.0 - 2];
    // Golly 3 reads no file whose root is a leaf.
    let level = reach
        .map(|at| if at < BigInt::ZERO { !at } else { at }.bits() + 1)
        .into_iter()
        .fold(4, u64::max);
    check_level(level)?;
    let (level, (tree, origin)) = (level as u32, pattern.to_tree());
    let [x, y] = corner(level);
    let mut forest = Forest::default();
    let root = reframe::cut(&mut forest, &tree, [x - &origin[0].0, y - &origin[1].0], level)?;
    Ok(forest.finish(root, level))
}

struct Writer<'a> {
    tree: &'a Tree,
    /// The line numbers of the leaves and of the branches, or 0 where they are not yet written.
    numbers: [Vec<u32>; 2],
    written: u32,
    out: &'a mut dyn Write,
}

impl Writer<'_> {
    fn node(&mut self, id: Id, level: u32) -> Result<u32> {
        let kind = usize::from(level > LEAF_LEVEL);
        if id == EMPTY || self.numbers[kind][id as usize] != 0 {
            return Ok(self.numbers[kind][id as usize]);
        }
        if level == LEAF_LEVEL {
            self.leaf(self.tree.leaf(id))?;
        } else {
            let mut children = self.tree.children(id);
            for child in &mut children {
                *child = self.node(*child, level - 1)?;
            }
            self.branch(level, children)?;
        }
        self.written += 1;
        self.numbers[kind][id as usize] = self.written;
        Ok(self.written)
    }

    // Out of line, to keep the recursion's frames small.
    #[inline(never)]
    fn branch(&mut self, level: u32, [nw, ne, sw, se]: [u32; 4]) -> core::fmt::Result {
        writeln!(self.out, "{level} {nw} {ne} {sw} {se}")
    }

    #[inline(never)]
    fn leaf(&mut self, cells: u64) -> core::fmt::Result {
        let mut line = String::new();
        for row in &cells.to_le_bytes()[..=cells.ilog2() as usize / 8] {
            line.extend(
                (0..8 - row.leading_zeros()).map(|x| if row >> x & 1 == 1 { '*' } else { '.' }),
            );
            line.push('$');
        }
        writeln!(self.out, "{line}")
    }
}
