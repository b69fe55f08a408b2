//! What a file's name says of its content.

use std::path::Path;

use life_core::format::Format;

const PICTURE_EXTENSIONS: [&str; 13] =
    ["png", "svg", "gif", "jpg", "jpeg", "bmp", "webp", "tif", "tiff", "pbm", "pgm", "ppm", "pdf"];

pub fn is_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

/// A file's extension, not counting `.gz`.
pub fn extension_of(path: &Path) -> Option<&str> {
    let path = if is_gzip(path) { Path::new(path.file_stem()?) } else { path };
    path.extension()?.to_str()
}

pub fn format_of(path: &Path) -> Option<Format> {
    Format::from_extension(extension_of(path)?)
}

pub fn is_picture(path: &Path) -> bool {
    let is_named = |end: &str| PICTURE_EXTENSIONS.iter().any(|it| end.eq_ignore_ascii_case(it));
    extension_of(path).is_some_and(is_named)
}

/// A warning for a file that is written as `format`, if its extension stands for no pattern's format.
pub fn unknown_extension(path: &Path, format: Format) -> Option<String> {
    let extension = extension_of(path).filter(|_| format_of(path).is_none())?;
    Some(format!("the extension .{extension} is not known, so the file is written as {format}"))
}
