//! MAP rules: the whole truth table in base64.

use core::fmt;

use alloc::{format, string::String};
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use base64::{Engine, alphabet};

use super::Rule;

/// Golly writes no padding, and other programs leave any bits after the table's last.
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_encode_padding(false)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

/// Reads what follows `MAP`, or says why not.
pub(super) fn parse(text: &str) -> Result<Rule, String> {
    let digits = text.trim_end_matches('=');
    // The bits of a neighbourhood that make the table's index, most significant first.
    let order: &[u8] = match digits.len() {
        86 => &[8, 7, 6, 5, 4, 3, 2, 1, 0],
        22 => &[1, 0, 5, 4, 3, 8, 7],
        6 => &[7, 5, 4, 3, 1],
        other => return Err(format!("a MAP rule has 86, 22 or 6 characters, not {other}")),
    };
    let table = BASE64.decode(digits).map_err(|_| "a MAP rule is written in base64")?;
    Ok(Rule::from_fn(|cells| {
        let index = order.iter().fold(0, |index, bit| index << 1 | usize::from(cells >> bit & 1));
        table[index / 8] << (index % 8) & 0x80 != 0
    }))
}

pub(super) fn write(rule: &Rule, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let table = rule.table.map(|word| word.reverse_bits().to_be_bytes());
    write!(f, "MAP{}", BASE64.encode(table.as_flattened()))
}
