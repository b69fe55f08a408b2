//! Lays the frames out, and writes them.

use std::io::Write;

use life_core::report::brief;
use life_core::{Bounds, Coord, Document};

use super::{Job, Kind, MAX_SIDE, too_large};
use crate::picture::cells::{LEAST_RULED_CELL, Look};
use crate::picture::frames::Frames;
use crate::picture::raster::{Animation, Raster};
use crate::picture::svg::Svg;
use crate::picture::{Canvas, LETTER, LINE, Palette, plot};
use crate::process::failure::Outcome;
use crate::terminal::report;

/// Pixels around each frame of a sheet.
const GUTTER: u32 = 6;

impl Job {
    fn palette(&self) -> Palette {
        Palette {
            dead: self.options.dead,
            alive: self.options.alive,
            line: self.options.grid.flatten(),
        }
    }

    /// Writes one picture that does not move.
    fn still(
        &mut self,
        size: [u32; 2],
        about: &Document,
        out: &mut dyn Write,
        draw: impl FnOnce(&mut Self, &mut dyn Canvas) -> Outcome,
    ) -> Outcome {
        let palette = self.palette();
        if self.kind == Kind::Svg {
            let mut svg = Svg::new(size, palette);
            draw(self, &mut svg)?;
            return svg.write(about, out);
        }
        let mut raster = Raster::new(size)?;
        draw(self, &mut raster)?;
        if self.kind == Kind::Png {
            return Ok(raster.write_png(&palette, out)?);
        }
        let mut gif = Animation::new(size, &palette, out)?;
        gif.add(raster, 0)?;
        Ok(gif.finish()?)
    }

    pub(super) fn plot(&mut self, frames: &Frames, out: &mut dyn Write) -> Outcome<String> {
        let mut samples = Vec::new();
        frames.each(&self.settings, &mut self.watcher, |_, universe| {
            samples.push(
                [universe.generation(), universe.population()]
                    .map(|count| count.to_f64().min(1e300)),
            );
            Ok(())
        })?;
        self.still(plot::SIZE, &frames.start, out, |_, canvas| {
            plot::draw(canvas, frames.start.name(), &samples);
            Ok(())
        })?;
        Ok(format!("{} populations, in steps of {}", frames.count, brief(&frames.every)))
    }

    /// The board, or all that lives in any frame with a margin, as the view sees it.
    fn window(&mut self, frames: &Frames) -> Outcome<Bounds> {
        if let Some(window) = self.options.window.clone().or(frames.start.board().bounds()) {
            return Ok(window);
        }
        let mut all: Option<Bounds> = None;
        frames.each(&self.settings, &mut self.watcher, |frame, universe| {
            let [dx, dy] = frames.shift(frame).0.map(|cells| Coord::from(-cells));
            let cells = universe.try_pattern()?.bounds().map(|bounds| bounds.translated(&dx, &dy));
            all = all.take().into_iter().chain(cells).reduce(|a, b| a.union(&b));
            Ok(())
        })?;
        let margin = if frames.travel == [0, 0] { 1 } else { 2 };
        Ok(all
            .or(Bounds::new(0, 0, 1, 1))
            .map(|all| all.padded(&margin.into()))
            .expect("1x1 is a size"))
    }

    pub(super) fn cells(&mut self, frames: &Frames, out: &mut dyn Write) -> Outcome<String> {
        let (window, options) = (self.window(frames)?, &self.options);
        let is_sheet = self.kind != Kind::Gif && frames.count > 1;
        let columns = match frames.count as u32 {
            _ if !is_sheet => 1,
            count @ ..=8 if window.width() <= &16 => count,
            count => (count - 1).isqrt() + 1,
        };
        let most = if options.cell_size.is_some() {
            MAX_SIDE - 1
        } else {
            (options.max_size / columns).max(1)
        };
        let look = Look::new(&window, options.cell_size, most, options.grid.is_some())?;
        if options.cell_size.is_some() && look.cells_per_dot != 1 {
            return Err(too_large(
                format!("the picture would be over {MAX_SIDE} pixels a side"),
                "leave out --cell-size, or choose a --window",
            ));
        }
        if options.grid.is_some() && !look.has_grid {
            report::warning(&format!(
                "there are no grid lines, since a cell is under {LEAST_RULED_CELL} pixels"
            ));
        }
        let draw = |canvas: &mut dyn Canvas, at, frame, pattern: &_| {
            let ([dx, dy], drift) = frames.shift(frame);
            look.draw(canvas, at, pattern, &window.translated(&dx.into(), &dy.into()), drift)
        };

        let mut size = look.size();
        if self.kind == Kind::Gif {
            let delay = options.delay;
            let mut gif = Animation::new(size, &self.palette(), out)?;
            frames.each(&self.settings, &mut self.watcher, |frame, universe| {
                let mut raster = Raster::new(size)?;
                draw(&mut raster, [0, 0], frame, &universe.try_pattern()?)?;
                Ok(gif.add(raster, delay)?)
            })?;
            gif.finish()?;
        } else {
            let (gutter, caption) = if is_sheet { (GUTTER, LETTER[1] as u32 + 4) } else { (0, 0) };
            let pitch = [size[0] + 2 * gutter, size[1] + 2 * gutter + caption];
            size = [pitch[0] * columns, pitch[1] * (frames.count as u32).div_ceil(columns)];
            if size.iter().any(|&side| side > MAX_SIDE) {
                return Err(too_large(
                    format!("the sheet would be over {MAX_SIDE} pixels a side"),
                    "--every skips generations",
                ));
            }
            self.still(size, &frames.start, out, |job, canvas| {
                frames.each(&job.settings, &mut job.watcher, |frame, universe| {
                    let slot = [frame as u32 % columns, frame as u32 / columns];
                    let [x, y] = [0, 1].map(|axis| i64::from(slot[axis] * pitch[axis] + gutter));
                    if is_sheet {
                        canvas.text([x, y], &brief(&universe.generation()));
                        canvas
                            .fill([x, y + i64::from(caption) - 2, look.size()[0].into(), 1], LINE);
                    }
                    draw(canvas, [x, y + i64::from(caption)], frame, &universe.try_pattern()?)
                })
            })?;
        }
        let [x, y] = [window.x(), window.y()].map(brief);
        let [width, height, scale] =
            [window.width(), window.height(), &look.cells_per_dot].map(brief);
        let scale = if look.cells_per_dot == 1 {
            String::new()
        } else {
            format!(", {scale} cells to a pixel's side")
        };
        Ok(format!(
            "{}x{} pixels, {} frame{}, window {x},{y},{width}x{height}{scale}",
            size[0],
            size[1],
            frames.count,
            if frames.count == 1 { "" } else { "s" }
        ))
    }
}
