//! Pictures: what to draw, on a canvas that is pixels or SVG.

pub mod cells;
pub mod frames;
pub mod plot;
pub mod raster;
pub mod svg;

pub type Rgb = [u8; 3];

/// An index into the palette: a ramp from [`DEAD`] to [`ALIVE`], then [`LINE`].
pub type Shade = u8;

pub const DEAD: Shade = 0;
pub const ALIVE: Shade = 254;
pub const LINE: Shade = 255;

#[derive(Clone, Copy)]
pub struct Palette {
    pub dead: Rgb,
    pub alive: Rgb,
    pub line: Option<Rgb>,
}

impl Palette {
    pub fn colour(&self, shade: Shade) -> Rgb {
        if shade == LINE {
            return self.line.unwrap_or_else(|| self.colour(ALIVE / 5));
        }
        std::array::from_fn(|channel| {
            let (from, to) = (i32::from(self.dead[channel]), i32::from(self.alive[channel]));
            (from + (to - from) * i32::from(shade) / i32::from(ALIVE)) as u8
        })
    }
}

/// Left, top, width and height, in pixels.
pub type Area = [i64; 4];

/// The size of a character, in pixels.
pub const LETTER: [i64; 2] = [7, 13];

/// Starts out all [`DEAD`].
pub trait Canvas {
    fn fill(&mut self, area: Area, shade: Shade);

    fn polyline(&mut self, points: &[[i64; 2]], shade: Shade);

    /// `at` is the text's top-left corner.
    fn text(&mut self, at: [i64; 2], text: &str);
}
