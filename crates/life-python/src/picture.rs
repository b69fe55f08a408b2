//! Pictures, as the bytes of their files.

use life_render::{Colour, Format, Picture};
use pyo3::prelude::*;

use crate::document::Cells;
use crate::error::{Failure, Outcome, messages};
use crate::files::Capped;
use crate::numbers::{Natural, Rectangle, bounds_of};
use crate::run::{self, Callback};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Choices {
    format: String,
    last: Option<Natural>,
    every: Option<Natural>,
    plot: bool,
    delay: Natural,
    window: Option<Rectangle>,
    whole: bool,
    cell_size: Option<Natural>,
    max_size: Natural,
    grid: bool,
    line: Option<String>,
    alive: Option<String>,
    dead: Option<String>,
}

impl Choices {
    fn picture(self) -> Outcome<Picture> {
        let unknown = || Failure::invalid(format!("{:?} is not png, svg or gif", self.format));
        let colour = |text: Option<String>| text.map(|text| text.parse::<Colour>()).transpose();
        let window =
            |area| bounds_of(area).ok_or_else(|| Failure::invalid("the window has no cell"));
        let mut picture = Picture::new(Format::from_extension(&self.format).ok_or_else(unknown)?)
            .with_plot(self.plot)
            .with_whole(self.whole)
            .with_grid(self.grid)
            .with_max_size(self.max_size.small("max_size")?)
            .with_delay(self.delay.small("the delay")?);
        let cell_size = self.cell_size.map(|size| size.small("cell_size")).transpose()?;
        picture = cell_size.into_iter().fold(picture, Picture::with_cell_size);
        picture = self.last.map(|last| last.0).into_iter().fold(picture, Picture::with_last);
        picture = self.every.map(|every| every.0).into_iter().fold(picture, Picture::with_stride);
        picture =
            self.window.map(window).transpose()?.into_iter().fold(picture, Picture::with_window);
        picture = colour(self.line)?.into_iter().fold(picture, Picture::with_line_colour);
        picture = colour(self.alive)?.into_iter().fold(picture, Picture::with_alive_colour);
        Ok(colour(self.dead)?.into_iter().fold(picture, Picture::with_dead_colour))
    }
}

/// The file, a line that says what it holds, and the warnings. Progress is in percent.
#[pyfunction]
pub fn draw(
    py: Python<'_>,
    cells: &Cells,
    #[pyo3(from_py_with = crate::error::fields)] choices: Choices,
    progress: Callback,
) -> Outcome<(Vec<u8>, String, Vec<String>)> {
    let (document, picture) = (cells.0.clone(), choices.picture()?);
    run::watched(py, true, progress, move |watch| {
        let mut in_half =
            |half: f64, share: f64| watch.done(&(((half + share) * 50.0) as u64).into());
        let drawing = picture
            .prepare((*document).clone(), &run::settings(0), &mut |share| in_half(0.0, share))?;
        let mut file = Capped::default();
        drawing.write(&mut file, &mut |share| in_half(1.0, share))?;
        let left_out = drawing.left_out().map(|what| format!("; {what}")).unwrap_or_default();
        Ok((file.0, format!("{drawing}{left_out}"), messages(drawing.warnings())))
    })
}
