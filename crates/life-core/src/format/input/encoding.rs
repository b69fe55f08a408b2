//! Text encodings: UTF-8, UTF-16, UTF-32 and Windows' Latin-1.

use alloc::{borrow::Cow, string::String};

use crate::error::{Result, error};

/// What Windows has at 0x80 to 0x9F, where Latin-1 has control codes.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";

/// The text, without its byte order mark or a DOS end-of-file mark.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let every_other_is_zero = |first: usize| {
        let sample = || bytes.iter().skip(first).step_by(2).take(64);
        bytes.len().is_multiple_of(2)
            && 4 * sample().filter(|&&b| b == 0).count() > 3 * sample().count()
    };
    let text = match bytes {
        [0xFF, 0xFE, 0, 0, ..] => utf32(bytes, u32::from_le_bytes)?,
        [0, 0, 0xFE, 0xFF, ..] => utf32(bytes, u32::from_be_bytes)?,
        [0xFF, 0xFE, ..] => utf16(bytes, u16::from_le_bytes)?,
        [0xFE, 0xFF, ..] => utf16(bytes, u16::from_be_bytes)?,
        _ if every_other_is_zero(1) => utf16(bytes, u16::from_le_bytes)?,
        _ if every_other_is_zero(0) => utf16(bytes, u16::from_be_bytes)?,
        _ => utf8_or_latin1(bytes),
    };
    if bytes.starts_with(b"PK\x03\x04") {
        return Err(error!(
            Unsupported,
            "this is a zip archive or an office file; unpack it or save it as plain text"
        ));
    }
    // Outside comments, control codes occur only as a few keys of a LIFE.KEY.
    let is_data = |line: &&str| !line.trim_start().starts_with(['#', '!', '/']);
    let sample =
        || text.split(['\n', '\r']).take(100).filter(is_data).flat_map(str::chars).take(4096);
    let controls = sample().filter(|c| c.is_control() && !c.is_whitespace()).count();
    if text.contains('\0') || controls > 32 + sample().count() / 16 {
        return Err(error!(Binary, "this is a binary file, not a pattern in text"));
    }
    Ok(match text {
        Cow::Borrowed(text) => trim(text).into(),
        Cow::Owned(text) => String::from(trim(&text)).into(),
    })
}

fn trim(text: &str) -> &str {
    let text = text.trim_start_matches('\u{FEFF}');
    // A mark that ends a comment, and not the file, has a line end after it.
    let body = text.trim_end_matches(['\r', '\n']).trim_end_matches('\x1A');
    let is_marked = text[body.len()..].starts_with('\x1A') && body.ends_with(['\r', '\n']);
    if is_marked { body } else { text.trim_end_matches('\x1A') }
}

fn utf8_or_latin1(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        let windows = |byte: u8| WINDOWS_1252.chars().nth(usize::from(byte.wrapping_sub(0x80)));
        text.extend(chunk.invalid().iter().map(|&byte| windows(byte).unwrap_or(byte.into())));
    }
    text.into()
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Cow<'static, str>> {
    let (units, []) = bytes.as_chunks() else {
        return Err(error!(Malformed, "the UTF-16 text is cut short"));
    };
    let characters = char::decode_utf16(units.iter().copied().map(unit));
    Ok(characters.map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect())
}

fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> Result<Cow<'static, str>> {
    let (units, []) = bytes.as_chunks() else {
        return Err(error!(Malformed, "the UTF-32 text is cut short"));
    };
    Ok(units
        .iter()
        .map(|&u| char::from_u32(unit(u)).unwrap_or(char::REPLACEMENT_CHARACTER))
        .collect())
}
