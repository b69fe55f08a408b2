//! Draws a scene, at 2×4 dots a character.

use life_core::editor::{Ink, Scene};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Color;

use crate::terminal::glyphs::{braille, half_block};

/// The Amiga's white on blue. The numbered colours are the same in every theme.
const BOARD: Color = Color::Indexed(19);
const SELECTED: Color = Color::Indexed(28);
const OUTSIDE: Color = Color::Indexed(16);

fn colour(ink: Ink) -> Color {
    match ink {
        Ink::Live => Color::Indexed(231),
        Ink::Cursor => Color::Indexed(214),
        _ => Color::Indexed(69),
    }
}

pub fn size_in_dots(area: Rect) -> (u32, u32) {
    (2 * u32::from(area.width), 4 * u32::from(area.height))
}

pub fn draw(scene: &Scene, area: Rect, buffer: &mut Buffer) {
    let has_blocks = scene.camera().dots_per_cell() > 1;
    for place in area.positions() {
        let (left, top) = (2 * u32::from(place.x - area.x), 4 * u32::from(place.y - area.y));
        let ink = |x: u32, y: u32| scene.ink(left + x, top + y);
        let inks = || (0..8).map(|dot| ink(dot % 2, dot / 2));
        // A character has one colour, so cells hide the grid in theirs.
        let strongest = inks().max().unwrap_or(Ink::Outside);
        let least_lit = strongest.clamp(Ink::Line, Ink::Live);
        let is_lit = |x, y| ink(x, y) >= least_lit;
        let mut background = if strongest < Ink::Live
            && inks().any(|ink| ink == Ink::Outside)
            && !inks().any(|ink| ink == Ink::Empty)
        {
            OUTSIDE
        } else if (0..8).any(|dot| scene.is_selected(left + dot % 2, top + dot / 2)) {
            SELECTED
        } else {
            BOARD
        };
        let glyph = match (ink(0, 0), ink(0, 2)) {
            _ if !has_blocks || strongest < Ink::Live => braille(is_lit),
            (upper @ Ink::Cursor, Ink::Live) | (Ink::Live, upper @ Ink::Cursor)
                if is_coloured() =>
            {
                background = colour(Ink::Live);
                half_block(ink(0, 0) == upper, ink(0, 2) == upper)
            }
            _ => half_block(is_lit(0, 0), is_lit(0, 2)),
        };
        buffer[place].set_char(glyph).set_fg(colour(strongest)).set_bg(background);
    }
}

/// Under NO_COLOR the backend drops every colour, so only glyphs can tell things apart.
pub fn is_coloured() -> bool {
    std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}
