//! What each format cannot hold.

use alloc::{format, vec::Vec};

use super::Format;
use crate::board::Edges;
use crate::document::Document;
use crate::error::{Warning, WarningKind};
use crate::rule::Rule;

pub(super) fn warnings(format: Format, document: &Document) -> Vec<Warning> {
    let surface = document.board().surface();
    let has_rule = document.rule() != Rule::LIFE;
    let has_generation = !document.generation().is_zero();
    let has_text = document.name().or(document.author()).or(document.comments().next()).is_some();
    let starts_away_from =
        |at: i64| document.pattern().bounds().is_some_and(|b| b.x != at || b.y != at);
    let [position, generation, rule, board, text] = match format {
        Format::Life105 | Format::Life106 => [false, has_generation, false, false, false],
        Format::Cells => [starts_away_from(0), has_generation, has_rule, surface.is_some(), false],
        Format::Gibson => [starts_away_from(1), false, has_rule, surface.is_some(), false],
        Format::Apgcode => {
            [starts_away_from(0), has_generation, has_rule, surface.is_some(), has_text]
        }
        Format::Text => {
            let is_plain = surface.is_some_and(|surface| surface.edges == Edges::Dead);
            [surface.is_none(), has_generation, has_rule, !is_plain, has_text]
        }
        _ => [false; 5],
    };
    let all = [
        (position, "position".into()),
        (generation, format!("generation {}", document.generation())),
        (rule, format!("rule {}", document.rule())),
        (board, format!("board {}", document.board())),
        (text, "name, author and comments".into()),
    ];
    let lost: Vec<_> = all.into_iter().filter(|(lost, _)| *lost).map(|(_, what)| what).collect();
    let message = format!("the {format} format does not keep the {}", lost.join(", the "));
    (!lost.is_empty()).then(|| Warning::new(WarningKind::Lost, message)).into_iter().collect()
}
