//! Cells and numbers in the few characters that a terminal has room for.

use std::fmt::Display;

pub fn half_block(upper: bool, lower: bool) -> char {
    [' ', '▀', '▄', '█'][usize::from(upper) + 2 * usize::from(lower)]
}

/// The character for 2×4 dots.
pub fn braille(is_lit: impl Fn(u32, u32) -> bool) -> char {
    const DOTS: [(u32, u32); 8] = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)];
    let dots = DOTS.iter().rfold(0, |dots, &(x, y)| dots << 1 | u32::from(is_lit(x, y)));
    char::from_u32(0x2800 + dots).filter(|_| dots != 0).unwrap_or(' ')
}

/// An integer in full up to twelve digits, and beyond that as `1.234e56`.
pub fn brief(number: &impl Display) -> String {
    let text = number.to_string();
    let (sign, digits) = text.split_at(usize::from(text.starts_with('-')));
    match digits.len() {
        ..=12 => text,
        length => format!("{sign}{}.{}e{}", &digits[..1], &digits[1..4], length - 1),
    }
}
