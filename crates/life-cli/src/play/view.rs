//! The lines of text around the board.

use life_core::editor::{Editor, Mode, Speed};
use life_core::report::{brief, printable};
use ratatui_core::layout::{Constraint, Layout, Position, Rect};
use ratatui_core::style::Stylize;
use ratatui_core::terminal::Frame;
use ratatui_core::text::Line;
use ratatui_widgets::clear::Clear;
use ratatui_widgets::paragraph::{Paragraph, Wrap};

use super::bindings::{self, Command};
use crate::terminal::screen::dots;

/// The title, the board, the status and the bar.
pub fn layout(screen: Rect) -> [Rect; 4] {
    let line = Constraint::Length(1);
    Layout::vertical([line, Constraint::Fill(1), line, line]).areas(screen)
}

pub fn speed_name(speed: Speed) -> String {
    speed.per_second().map_or("full speed".into(), |speed| format!("{speed}/s"))
}

/// `rate` is the measured generations a second.
pub fn title(editor: &Editor, rate: Option<f64>, file: &str) -> String {
    let document = editor.document();
    let (generation, population) =
        (brief(&document.generation()), brief(&document.pattern().population()));
    let state = if editor.is_running() { "Running" } else { "Stopped" };
    let mut speed = speed_name(editor.speed());
    let lags =
        |rate: &f64| editor.speed().per_second().is_none_or(|wanted| *rate < 0.7 * wanted as f64);
    if let Some(rate) = rate.filter(lags) {
        speed += &format!(" ({}/s)", brief(&format!("{rate:.0}")));
    }
    let mark = if editor.has_unsaved_work() { "*" } else { "" };
    let (rule, board) = (document.automaton(), document.board());
    format!(" {state}  gen {generation}  pop {population}  {speed}  {file}{mark}  {board}  {rule}")
}

pub fn status(editor: &Editor) -> String {
    let (camera, (x, y)) = (editor.camera(), editor.cursor());
    let (rule, pen) = (editor.document().automaton(), editor.pen());
    let name = rule.state_name(pen).map(|name| format!(" ({name})")).unwrap_or_default();
    let state =
        if rule.state_count() > 2 { format!(" in state {pen}{name}") } else { String::new() };
    let of_key = || format!("{} [{}]{state}", editor.shape().name(), editor.shape().key_label());
    let shape = editor.stamp_name().map_or_else(of_key, String::from);
    let tool = match (editor.mode(), editor.selection()) {
        (Mode::Select, Some(area)) => {
            format!("SELECT {}x{}", brief(area.width()), brief(area.height()))
        }
        (Mode::Select, None) => "SELECT: drag, or Enter at two corners".into(),
        (Mode::Erase, _) => format!("ERASE {shape}"),
        (Mode::Tile, _) => format!("TILE {shape}"),
        _ => format!("Place {shape}"),
    };
    let zoom = format!("{}:{}", camera.dots_per_cell(), brief(&camera.cells_per_dot()));
    let depth = match editor.history().depth() {
        u64::MAX => "all".into(),
        depth => depth.to_string(),
    };
    format!(" {tool}  at {},{}  zoom {zoom}  depth {depth}", brief(&x), brief(&y))
}

fn bar_items(mode: Mode, bar: Rect) -> impl Iterator<Item = (Rect, &'static str, Command)> {
    bindings::bar(mode).iter().scan(bar.x, move |x, &(label, command)| {
        let place = Rect::new(*x, bar.y, label.len() as u16, 1).intersection(bar);
        *x += label.len() as u16 + 1;
        Some((place, label, command))
    })
}

pub fn clicked_in_bar(mode: Mode, screen: Rect, at: Position) -> Option<Command> {
    bar_items(mode, layout(screen)[3]).find(|item| item.0.contains(at)).map(|item| item.2)
}

/// A message takes the status line's place.
pub fn draw(frame: &mut Frame<'_>, editor: &Editor, title: &str, message: Option<&str>) {
    let [top, board, bottom, bar] = layout(frame.area());
    frame.render_widget(Line::raw(printable(title)).reversed(), top);
    match editor.scene() {
        Ok(scene) => dots::draw(&scene, board, frame.buffer_mut()),
        Err(error) => frame.render_widget(error.to_string(), board),
    }
    if let Some(message) = message.map(printable) {
        let more = (Line::raw(&message).width() * 9 / 8 / usize::from(bottom.width.max(1)))
            .min(board.height.into()) as u16;
        let place = Rect { y: bottom.y - more, height: bottom.height + more, ..bottom };
        frame.render_widget(Clear, place);
        frame.render_widget(
            Paragraph::new(message).wrap(Wrap { trim: true }).reversed().bold(),
            place,
        );
    } else {
        frame.render_widget(printable(&status(editor)), bottom);
    }
    bar_items(editor.mode(), bar)
        .for_each(|(place, label, _)| frame.render_widget(label.reversed(), place));
}

/// The character that the editor's cursor is in.
pub fn cursor_position(editor: &Editor, screen: Rect) -> Option<Position> {
    let ((x, y), board) = (editor.cursor(), layout(screen)[1]);
    let (x, y) = editor.camera().dot_of(&x, &y)?;
    Some(Position::new(board.x + (x / 2) as u16, board.y + (y / 4) as u16))
        .filter(|&at| board.contains(at))
}
