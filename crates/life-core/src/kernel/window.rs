//! A few generations of a 32×32 window, in registers: the heart of the tiled engine and HashLife.
//!
//! Lane i of vector k holds row `4i + k`, so the rows below are whole vectors and only two of the
//! four need rotating. Each generation loses a cell on every side, and moves what is left one
//! cell up and to the left, so that the valid part always starts at the corner.

use super::circuit::{Circuit, Gates, Line};
use super::vector::Rows;

/// `[k][i]` is row `4i + k`, and bit x of a row is column x.
pub(crate) type Window = [[u32; 8]; 4];

/// Advances by `generations`, and then moves the corner to where `margin` generations would have.
#[inline(always)]
pub(crate) fn advance<R: Rows>(
    mut rows: [R; 4],
    circuits: &[impl Circuit; 2],
    starts_odd: bool,
    generations: u32,
    margin: u32,
) -> [R; 4] {
    #[inline(always)]
    fn line<R: Rows>(row: R) -> Line<R> {
        Line::new([row, row.westward(1), row.westward(2)])
    }
    for generation in 0..generations {
        let circuit = &circuits[(generation as usize + usize::from(starts_odd)) % 2];
        let [a, b, c, d] = rows;
        let (e, f) = (a.rotate::<1>(), b.rotate::<1>());
        rows = circuit.ready(&mut None).next_four([
            line(a),
            line(b),
            line(c),
            line(d),
            line(e),
            line(f),
        ]);
    }
    for _ in generations..margin {
        rows = moved(rows);
    }
    rows
}

/// One cell up and to the left, as by a generation.
#[inline(always)]
pub(super) fn moved<R: Rows>([a, b, c, d]: [R; 4]) -> [R; 4] {
    [b.westward(1), c.westward(1), d.westward(1), a.rotate::<1>().westward(1)]
}
