//! What the user sees: messages, previews, the progress bar and the full screen.

pub mod glyphs;
pub mod preview;
pub mod progress;
pub mod report;
pub mod screen;
pub mod summary;
