//! A grid as an image of `embedded-graphics`.

use embedded_graphics_core::pixelcolor::BinaryColor;
use embedded_graphics_core::prelude::{
    Dimensions, DrawTarget, ImageDrawable, OriginDimensions, Point, PointsIter, Size,
};
use embedded_graphics_core::primitives::Rectangle;

use super::Grid;

impl OriginDimensions for Grid {
    fn size(&self) -> Size {
        Size::new(self.width(), self.height())
    }
}

/// A live cell is a pixel that is on. `Image::new(&grid, corner)` places it, and
/// `display.color_converted()` suits a display with more colours.
impl ImageDrawable for Grid {
    type Color = BinaryColor;

    fn draw<D: DrawTarget<Color = BinaryColor>>(&self, target: &mut D) -> Result<(), D::Error> {
        self.draw_sub_image(target, &self.bounding_box())
    }

    fn draw_sub_image<D: DrawTarget<Color = BinaryColor>>(
        &self,
        target: &mut D,
        area: &Rectangle,
    ) -> Result<(), D::Error> {
        // A negative coordinate becomes one that is beyond every board.
        let colour = |Point { x, y }| self.get(x.cast_unsigned(), y.cast_unsigned()).into();
        target.fill_contiguous(&Rectangle::new(Point::zero(), area.size), area.points().map(colour))
    }
}
