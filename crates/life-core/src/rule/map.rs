//! MAP rules: the whole truth table in base64.

use core::fmt::{self, Write};

use alloc::{format, string::String, vec::Vec};

use super::Rule;

const ALPHABET: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// Reads what follows `MAP`, or says why not.
pub(super) fn parse(text: &str) -> Result<Rule, String> {
    let digits: Vec<usize> = (text.trim_end_matches('=').bytes())
        .map(|byte| ALPHABET.iter().position(|&letter| letter == byte))
        .collect::<Option<_>>()
        .ok_or("a MAP rule is written in base64")?;
    // The bits of a neighbourhood that make the table's index, most significant first.
    let order: &[u8] = match digits.len() {
        86 => &[8, 7, 6, 5, 4, 3, 2, 1, 0],
        22 => &[1, 0, 5, 4, 3, 8, 7],
        6 => &[7, 5, 4, 3, 1],
        other => return Err(format!("a MAP rule has 86, 22 or 6 characters, not {other}")),
    };
    Ok(Rule::from_fn(|cells| {
        let index = order.iter().fold(0, |index, bit| index << 1 | usize::from(cells >> bit & 1));
        digits[index / 6] >> (5 - index % 6) & 1 == 1
    }))
}

pub(super) fn write(rule: &Rule, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    f.write_str("MAP")?;
    (0..512).step_by(6).try_for_each(|first| {
        let bits = (first..first + 6).map(|cells| cells < 512 && rule.next(cells));
        f.write_char(ALPHABET[bits.fold(0, |digit, bit| digit << 1 | usize::from(bit))].into())
    })
}
