//! Saves a result that cannot go where it was meant to, in the nearest place that works.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use life_core::format::Format;
use life_core::{Automaton, Document};
use life_files::destination::{folder_of, is_stream};

use crate::files::output;
use crate::files::partial::Piecewise;
use crate::files::write;
use crate::process::failure::{Cause, Failure, Outcome};

/// Leaves room for a generation and an extension within the 255 bytes of a file's name.
const LONGEST_STEM: usize = 150;
const LONGEST_GENERATION: usize = 40;
/// With more live cells or a larger picture, only macrocell is written within a second.
const MOST_SPELLED_CELLS: f64 = 1e6;
const MOST_DRAWN_CELLS: f64 = 1e8;
/// Keeping a rule file with its pattern is worth a few seconds.
const MOST_CELLS_WITH_RULE: u64 = 50_000_000;

/// A pattern that has been computed and is in no file yet.
pub struct Unsaved {
    pub document: Document,
    /// The format and the place that it was meant for.
    pub format: Format,
    pub output: Option<PathBuf>,
}

impl Unsaved {
    /// Saves it as `NAME.genN.EXT`, in a format that keeps everything, and says where.
    pub fn save(&self, cause: Cause) -> String {
        let generation = self.document.generation().to_string();
        let label = if generation.len() > LONGEST_GENERATION { "eration" } else { &generation };
        let mut first_failure = None;
        for (format, extension) in self.formats(cause) {
            let save = &mut |path: &Path| output::save(path, &self.document, format).map(drop);
            match anywhere(self.output.as_deref(), &format!("gen{label}"), extension, save) {
                Ok(path) => {
                    let path = path.display();
                    return format!(
                        "generation {generation} is saved as {path}; a run can go on from it"
                    );
                }
                Err(failure) => _ = first_failure.get_or_insert(failure),
            }
        }
        format!(
            "nothing was saved: {}",
            first_failure.map(|failure| failure.message).unwrap_or_default()
        )
    }

    /// The formats to try, with their extensions. The last is for disks that are almost full.
    fn formats(&self, cause: Cause) -> Vec<(Format, &'static str)> {
        let pattern = self.document.pattern();
        let area = pattern.bounds().map_or(0.0, |at| at.width().to_f64() * at.height().to_f64());
        let is_quick = pattern.population().to_f64() < MOST_SPELLED_CELLS;
        let is_bounded =
            self.document.board().size().is_some() && self.document.automaton().as_rule().is_some();
        let [rle, macrocell] = [(Format::Rle, "rle"), (Format::Macrocell, "mc")];
        let needs_rule_file = self.document.automaton().to_string().parse::<Automaton>().is_err();
        let familiar = match self.format {
            // Only RLE carries a rule that came with the pattern.
            _ if needs_rule_file && pattern.population() <= MOST_CELLS_WITH_RULE => Some(rle),
            _ if cause != Cause::Interrupted || !is_quick => None,
            Format::Macrocell => None,
            Format::Pat if is_bounded && area < MOST_DRAWN_CELLS => Some((Format::Pat, "pat")),
            _ => Some(rle),
        };
        familiar.into_iter().chain([macrocell, rle, (Format::Macrocell, "mc.gz")]).collect()
    }
}

/// As [`write::write`]. If the output fails, `fill` runs again for another place, which the
/// failure then names. A CSV file or a GIF is written in pieces.
pub fn write_or_rescue<T>(
    path: &Path,
    extension: &str,
    fill: &mut dyn FnMut(&mut dyn Write) -> Outcome<T>,
) -> Outcome<T> {
    let kind = Piecewise::ALL.into_iter().find(|kind| kind.extension == extension);
    write::write_in_pieces(path, kind, fill).map_err(|failure| {
        if failure.cause != Cause::Unwritten {
            return failure;
        }
        let save = &mut |path: &Path| write::write_in_pieces(path, None, fill).map(drop);
        failure.help(match anywhere(Some(path), "saved", extension, save) {
            Ok(path) => format!("it is saved as {} instead", path.display()),
            Err(also) => format!("nothing was saved: {}", also.message),
        })
    })
}

/// `NAME.LABEL.EXT` after the output's name, and numbered if the folder has such a file.
pub fn free_name(folder: &Path, output: Option<&Path>, label: &str, extension: &str) -> PathBuf {
    let name = output.and_then(Path::file_name).unwrap_or_default().to_string_lossy();
    let stem = name.split('.').find(|part| !part.is_empty());
    let stem = stem.filter(|stem| stem.len() <= LONGEST_STEM).unwrap_or("life");
    let numbers = std::iter::once(String::new()).chain((2..).map(|n| format!("-{n}")));
    let mut paths = numbers.map(|n| folder.join(format!("{stem}.{label}{n}.{extension}")));
    paths.find(|path| fs::symlink_metadata(path).is_err()).unwrap_or_default()
}

/// Calls `save` with a free name until that works: beside the output, then in the current folder,
/// the folder for temporary files and the home folder.
fn anywhere(
    output: Option<&Path>,
    label: &str,
    extension: &str,
    save: &mut dyn FnMut(&Path) -> Outcome,
) -> Outcome<PathBuf> {
    let output = output.filter(|path| !is_stream(path));
    let beside = output.and_then(Path::parent).map(Path::to_path_buf);
    let folders = [beside, Some(PathBuf::new()), Some(env::temp_dir()), env::home_dir()];
    let mut tried = Vec::new();
    let mut first_failure: Option<Failure> = None;
    for folder in folders.into_iter().flatten() {
        let path = free_name(&folder, output, label, extension);
        let real_folder = fs::canonicalize(folder_of(&path)).ok();
        if tried.contains(&real_folder) {
            continue;
        }
        tried.push(real_folder);
        match save(&path) {
            Ok(()) => return Ok(path),
            Err(failure) if failure.cause == Cause::Unwritten => {
                first_failure.get_or_insert(failure);
            }
            Err(failure) => return Err(failure),
        }
    }
    Err(first_failure
        .unwrap_or_else(|| Failure::new(Cause::Unwritten, "there is no folder to use")))
}
