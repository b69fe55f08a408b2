//! One generation as a picture.

use life_core::{Bounds, Count, Overview, Pattern};

use super::{ALIVE, Canvas, DEAD, LINE, Shade};
use crate::process::failure::Outcome;

/// A cell's side in pixels where there is room for it.
const LARGEST_CELL: u32 = 16;
/// Smaller cells would be all line.
pub const LEAST_RULED_CELL: u32 = 3;

/// How a window becomes pixels. It is the same for every frame.
pub struct Look {
    /// The window's size in dots, each of which is a cell or a square of cells.
    dots: [u32; 2],
    pub cells_per_dot: Count,
    /// A dot's side in pixels.
    side: u32,
    pub has_grid: bool,
}

impl Look {
    /// Without a cell size, the window is fitted to `most` pixels a side.
    pub fn new(
        window: &Bounds,
        cell_size: Option<u32>,
        most: u32,
        wants_grid: bool,
    ) -> Outcome<Self> {
        let most = cell_size.map_or(most, |side| most / side);
        let outline = Pattern::new().overview(window, most.max(1), most.max(1))?;
        let (dots, cells_per_dot) = ([outline.width(), outline.height()], outline.scale());
        let fitted = (most / dots[0].max(dots[1]))
            .clamp(1, if cells_per_dot == 1 { LARGEST_CELL } else { 1 });
        let side = cell_size.unwrap_or(fitted);
        Ok(Self {
            has_grid: wants_grid && side >= LEAST_RULED_CELL && cells_per_dot == 1,
            dots,
            cells_per_dot,
            side,
        })
    }

    pub fn size(&self) -> [u32; 2] {
        self.dots.map(|dots| dots * self.side + u32::from(self.has_grid))
    }

    /// `drift` is how much further than `window` the view has moved, in cells, from 0 to 1.
    pub fn draw(
        &self,
        canvas: &mut dyn Canvas,
        at: [i64; 2],
        pattern: &Pattern,
        window: &Bounds,
        drift: [f64; 2],
    ) -> Outcome {
        let picture = pattern.overview(window, self.dots[0], self.dots[1])?;
        let (side, [width, height]) = (i64::from(self.side), self.size().map(i64::from));
        let drift = drift
            .map(|share| if self.cells_per_dot == 1 { (share * side as f64) as i64 } else { 0 });
        let [left, top] = [at[0] - drift[0], at[1] - drift[1]];
        let shade_of = shading(&picture);
        for y in 0..picture.height() {
            let row: Vec<_> =
                (0..picture.width()).map(|x| shade_of(picture.density(x, y))).collect();
            let mut x = left;
            for run in row.chunk_by(Shade::eq) {
                let length = run.len() as i64 * side;
                if run[0] != DEAD {
                    canvas.fill([x, top + i64::from(y) * side, length, side], run[0]);
                }
                x += length;
            }
        }
        if self.has_grid {
            let lines = |first: i64, from: i64, length: i64| {
                (first..from + length).step_by(side as usize).filter(move |&line| line >= from)
            };
            lines(left, at[0], width).for_each(|x| canvas.fill([x, at[1], 1, height], LINE));
            lines(top, at[1], height).for_each(|y| canvas.fill([at[0], y, width, 1], LINE));
        }
        Ok(())
    }
}

/// The densest dot is fully alive, and even a lone cell can be seen.
fn shading(picture: &Overview) -> impl Fn(f32) -> Shade {
    const FAINTEST: f32 = 0.25;
    let densities = (0..picture.height())
        .flat_map(|y| (0..picture.width()).map(move |x| picture.density(x, y)));
    let densest = densities.fold(0.0, f32::max);
    move |density| match density {
        0.0 => DEAD,
        _ => {
            ((FAINTEST + (1.0 - FAINTEST) * (density / densest).sqrt()) * f32::from(ALIVE)).round()
                as Shade
        }
    }
}
