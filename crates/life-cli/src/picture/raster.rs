//! Pixels, and their PNG and GIF files.

use std::convert::Infallible;
use std::io::{self, Write};

use embedded_graphics::mono_font::{MonoTextStyle, iso_8859_1::FONT_7X13};
use embedded_graphics::pixelcolor::Gray8;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{Polyline, PrimitiveStyle};
use embedded_graphics::text::{Baseline, Text};

use super::{ALIVE, Area, Canvas, DEAD, Palette, Shade};
use crate::process::failure::Outcome;
use crate::process::memory;

pub struct Raster {
    size: [u32; 2],
    pixels: Vec<Shade>,
}

fn colours(palette: &Palette) -> Vec<u8> {
    (0..=Shade::MAX).flat_map(|shade| palette.colour(shade)).collect()
}

impl Raster {
    pub fn new(size: [u32; 2]) -> Outcome<Self> {
        let area = size[0] as usize * size[1] as usize;
        // An encoder holds the compressed picture too, which may be as large.
        memory::check(2 * area)?;
        Ok(Self { size, pixels: vec![DEAD; area] })
    }

    pub fn write_png(&self, palette: &Palette, out: impl Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(colours(palette));
        encoder.set_filter(png::Filter::Up);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.pixels)?;
        Ok(writer.finish()?)
    }
}

/// A GIF that loops for ever.
pub struct Animation<W: Write>(gif::Encoder<W>);

fn gif_error(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}

impl<W: Write> Animation<W> {
    pub fn new([width, height]: [u32; 2], palette: &Palette, out: W) -> io::Result<Self> {
        let mut encoder = gif::Encoder::new(out, width as u16, height as u16, &colours(palette))
            .map_err(gif_error)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(gif_error)?;
        Ok(Self(encoder))
    }

    pub fn add(&mut self, raster: Raster, milliseconds: u32) -> io::Result<()> {
        let [width, height] = raster.size.map(|side| side as u16);
        let frame = gif::Frame::from_indexed_pixels(width, height, raster.pixels, None);
        self.0
            .write_frame(&gif::Frame { delay: milliseconds.div_ceil(10) as u16, ..frame })
            .map_err(gif_error)
    }

    pub fn finish(self) -> io::Result<()> {
        self.0.into_inner().map(drop).map_err(gif_error)
    }
}

fn point([x, y]: [i64; 2]) -> Point {
    Point::new(x as i32, y as i32)
}

impl Canvas for Raster {
    fn fill(&mut self, [left, top, width, height]: Area, shade: Shade) {
        let [across, down] = self.size.map(i64::from);
        let [from, to] = [left, left + width].map(|x| x.clamp(0, across));
        for y in top.max(0)..(top + height).min(down) {
            self.pixels[(y * across + from) as usize..(y * across + to) as usize].fill(shade);
        }
    }

    fn polyline(&mut self, points: &[[i64; 2]], shade: Shade) {
        let points: Vec<_> = points.iter().copied().map(point).collect();
        let Ok(()) = Polyline::new(&points)
            .into_styled(PrimitiveStyle::with_stroke(Gray8::new(shade), 1))
            .draw(self);
    }

    fn text(&mut self, at: [i64; 2], text: &str) {
        let style = MonoTextStyle::new(&FONT_7X13, Gray8::new(ALIVE));
        let Ok(_) = Text::with_baseline(text, point(at), style, Baseline::Top).draw(self);
    }
}

/// Lends lines and a font to the raster. A "grey" is a shade.
impl DrawTarget for Raster {
    type Color = Gray8;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Gray8>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        pixels
            .into_iter()
            .for_each(|Pixel(at, grey)| self.fill([at.x.into(), at.y.into(), 1, 1], grey.luma()));
        Ok(())
    }
}

impl OriginDimensions for Raster {
    fn size(&self) -> Size {
        self.size.into()
    }
}
