//! SVG. Text from a file is escaped, and so stays text.

use std::collections::BTreeMap;
use std::io::Write;

use life_core::Document;
use life_core::report::printable;

use super::{ALIVE, Area, Canvas, DEAD, LETTER, Palette, Shade};
use crate::process::failure::Outcome;
use crate::process::memory;

pub struct Svg {
    size: [u32; 2],
    palette: Palette,
    /// One path for each shade, so that the grid's lines come last.
    areas: BTreeMap<Shade, String>,
    marks: String,
    /// An error once a path could not grow.
    room: Outcome,
}

fn escaped(text: &str) -> String {
    let text = printable(text).replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

impl Svg {
    pub fn new(size: [u32; 2], palette: Palette) -> Self {
        Self { size, palette, areas: BTreeMap::new(), marks: String::new(), room: Ok(()) }
    }

    fn colour(&self, shade: Shade) -> String {
        let [red, green, blue] = self.palette.colour(shade);
        format!("#{red:02x}{green:02x}{blue:02x}")
    }

    pub fn write(mut self, about: &Document, mut out: impl Write) -> Outcome {
        std::mem::replace(&mut self.room, Ok(()))?;
        let [width, height] = self.size;
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">"#
        )?;
        if let Some(name) = about.name() {
            writeln!(out, "<title>{}</title>", escaped(name))?;
        }
        let lines: Vec<_> =
            about.author().into_iter().chain(about.comments()).map(escaped).collect();
        if !lines.is_empty() {
            writeln!(out, "<desc>{}</desc>", lines.join("\n"))?;
        }
        writeln!(out, r#"<rect width="{width}" height="{height}" fill="{}"/>"#, self.colour(DEAD))?;
        for (&shade, path) in &self.areas {
            writeln!(
                out,
                r#"<path shape-rendering="crispEdges" fill="{}" d="{path}"/>"#,
                self.colour(shade)
            )?;
        }
        Ok(writeln!(out, "{}</svg>", self.marks)?)
    }
}

impl Canvas for Svg {
    fn fill(&mut self, [left, top, width, height]: Area, shade: Shade) {
        let (path, more) = (
            self.areas.entry(shade).or_default(),
            format!("M{left} {top}h{width}v{height}h-{width}z"),
        );
        if self.room.is_ok() && path.capacity() - path.len() < more.len() {
            self.room = memory::check(path.len());
        }
        if self.room.is_ok() {
            *path += &more;
        }
    }

    fn polyline(&mut self, points: &[[i64; 2]], shade: Shade) {
        let points: Vec<_> = points.iter().map(|[x, y]| format!("{x},{y}")).collect();
        self.marks += &format!(
            "<polyline fill=\"none\" stroke=\"{}\" points=\"{}\"/>\n",
            self.colour(shade),
            points.join(" ")
        );
    }

    fn text(&mut self, [x, top]: [i64; 2], text: &str) {
        let (y, colour, text) = (top + LETTER[1] - 3, self.colour(ALIVE), escaped(text));
        self.marks += &format!(
            "<text x=\"{x}\" y=\"{y}\" font-family=\"monospace\" font-size=\"11.6\" fill=\"{colour}\">{text}</text>\n"
        );
    }
}
