//! Macrocell: a quadtree, one node a line, numbered from 1. A leaf is 8×8 cells of `.`, `*` and
//! `$`. A branch is its level and its four children. The last node is the root, and its south-east
//! quarter starts at (0, 1). Files for rules with more states have leaves of 2×2 states instead.

use core::fmt::Write;

use alloc::{vec, vec::Vec};
use num_bigint::BigInt;

use super::draft::{Draft, rule_on};
use super::input::{Line, Lines};
use super::labels;
use crate::document::Document;
use crate::geometry::number::Coord;
use crate::geometry::point::Point;
use crate::pattern::Pattern;
use crate::pattern::forest::Forest;
use crate::pattern::reframe::Sink;
use crate::pattern::tree::{EMPTY, Id, LEAF_LEVEL, Quad, check_level};
use crate::support::error::{Quoted, Result, error};
use crate::support::memory::{Memo, TryVec};

/// The most nodes of a grid that the writer remembers. A grid with more has few that repeat, and
/// a larger table would only miss the cache.
const GRID_MEMO: usize = 1 << 18;

#[derive(Clone, Copy, Default)]
struct Node {
    level: u32,
    /// The cells, up to the level of a leaf. Above it, the square's name in the forest.
    content: u64,
}

fn corner(level: u32) -> Point {
    let half = BigInt::from(1) << (level - 1);
    Point::new(Coord(-&half), Coord(1 - half))
}

/// `[M1]` is the tag of early versions of hlife.
pub(super) fn is_tag(line: Line<'_>) -> bool {
    line.after("[M2]").or(line.after("[M1]")).is_some()
}

pub(super) fn read(lines: Lines<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let mut forest = Forest::default();
    let mut nodes = vec![Node::default()];
    for line in lines.filled().skip_while(|&line| is_tag(line)) {
        let is_value = |rest: &Line<'_>| {
            rest.text.starts_with(|c: char| c.is_whitespace() || c.is_ascii_digit())
        };
        let setting = |letter| line.after(letter).filter(is_value).map(Line::trim);
        if let Some(rule) = setting("#R").or_else(|| rule_on(line)) {
            draft.read_rule(rule)?;
        } else if let Some(generation) = setting("#G") {
            draft.document.set_generation(generation.count()?);
        } else if let Some(comment) = line.text.strip_prefix('#') {
            labels::read_lettered(comment, draft)?;
        } else if line.text.starts_with(|c: char| c.is_ascii_digit()) {
            nodes.try_push(read_branch(line, &nodes, &mut forest, draft)?)?;
        } else {
            nodes.try_push(Node { level: LEAF_LEVEL, content: read_leaf(line)? })?;
        }
    }
    let Node { level, content } = nodes[nodes.len() - 1];
    let root = if level <= LEAF_LEVEL { forest.leaf(content) } else { content as Id };
    drop(nodes);
    let tree = forest.finish(root, level.max(LEAF_LEVEL))?;
    draft.pattern = Pattern::from_tree(tree, Default::default())?;
    draft.position = Some(corner(level.max(1)));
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

/// The nodes are written as they are cut from the pattern, so this takes little memory.
pub(super) fn write(document: &Document, out: &mut dyn Write) -> Result<()> {
    let (pattern, level) = (document.pattern(), root_level(document.pattern())?);
    writeln!(out, "[M2] (life-core)\n#R {}{}", document.rule(), document.board().suffix())?;
    if !document.generation().is_zero() {
        writeln!(out, "#G {}", document.generation())?;
    }
    labels::write_lettered(document, out)?;
    let most = if pattern.grid().is_some() { GRID_MEMO } else { usize::MAX };
    let (leaves, branches) = (Memo::new(most), Memo::new(most));
    let mut writer = Writer { leaves, branches, written: 0, text: Vec::new(), out };
    pattern.cut(&mut writer, corner(level), level)?;
    writer.flush()
}

/// The level of the smallest root that holds the pattern.
fn root_level(pattern: &Pattern) -> Result<u32> {
    // Golly 3 reads no file whose root is a leaf.
    const LEAST: u32 = LEAF_LEVEL + 1;
    let Some(bounds) = pattern.bounds() else { return Ok(LEAST) };
    let (end_x, end_y) = bounds.end();
    let reach = [bounds.x.0, bounds.y.0 - 1, end_x.0 - 1, end_y.0 - 2];
    let level = reach
        .map(|at| if at < BigInt::ZERO { !at } else { at }.bits() + 1)
        .into_iter()
        .fold(LEAST.into(), u64::max);
    check_level(level).map(|()| level as u32)
}

/// Writes each node unless it remembers having done so. A node's name is its number.
struct Writer<'a> {
    leaves: Memo<u64>,
    branches: Memo<Quad>,
    written: Id,
    /// Lines that are not yet passed on. They are ASCII.
    text: Vec<u8>,
    out: &'a mut dyn Write,
}

impl Writer<'_> {
    /// Ends a node's line, and returns the node's number.
    fn end_line(&mut self) -> Result<Id> {
        const PIECE: usize = 1 << 13;
        self.text.push(b'\n');
        if self.text.len() > PIECE {
            self.flush()?;
        }
        let too_many = || error!(TooLarge, "a macrocell file holds fewer than 2^32 nodes");
        self.written = self.written.checked_add(1).ok_or_else(too_many)?;
        Ok(self.written)
    }

    fn flush(&mut self) -> Result<()> {
        self.out.write_str(str::from_utf8(&self.text).unwrap_or_default())?;
        self.text.clear();
        Ok(())
    }
}

/// Each row of eight cells as `.` and `*`.
const ROWS: [[u8; 8]; 256] = {
    let (mut rows, mut at) = ([[b'.'; 8]; 256], 0);
    while at < 8 * 256 {
        if (at / 8) >> (at % 8) & 1 == 1 {
            rows[at / 8][at % 8] = b'*';
        }
        at += 1;
    }
    rows
};

// Out of line, to keep the frames of the recursion that calls these small.
impl Sink for Writer<'_> {
    #[inline(never)]
    fn leaf(&mut self, cells: u64) -> Result<Id> {
        if let Some(number) = if cells == 0 { Some(EMPTY) } else { self.leaves.get(&cells) } {
            return Ok(number);
        }
        for &row in &cells.to_le_bytes()[..=cells.ilog2() as usize / 8] {
            // Copying all eight and dropping the trailing dots takes no branch.
            self.text.extend_from_slice(&ROWS[usize::from(row)]);
            self.text.truncate(self.text.len() - row.leading_zeros() as usize);
            self.text.push(b'$');
        }
        self.end_line().inspect(|&number| self.leaves.insert(cells, number))
    }

    #[inline(never)]
    fn branch(&mut self, level: u32, children: Quad) -> Result<Id> {
        let known = if children == [EMPTY; 4] { Some(EMPTY) } else { self.branches.get(&children) };
        if let Some(number) = known {
            return Ok(number);
        }
        let mut digits = itoa::Buffer::new();
        self.text.extend_from_slice(digits.format(level).as_bytes());
        for child in children {
            self.text.push(b' ');
            self.text.extend_from_slice(digits.format(child).as_bytes());
        }
        self.end_line().inspect(|&number| self.branches.insert(children, number))
    }
}
