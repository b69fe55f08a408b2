//! The files of `patterns/`.

use std::fs;

use crate::common::{Folder, repository};
use life_core::format::{self, KeyFile};
use life_core::{Board, Document, Pattern, builtin};

fn read(name: &str) -> Document {
    format::parse(&fs::read(repository().join("patterns").join(name)).unwrap()).unwrap()
}

fn after(document: &Document, generations: u64) -> Pattern {
    let mut universe = life_core::start(document).unwrap();
    universe.advance(generations).unwrap();
    universe.pattern()
}

/// A crate cannot package files from outside its folder, so life-core has copies.
#[test]
fn the_built_in_copies_match() {
    for pattern in builtin::all() {
        assert_eq!(read(&format!("known/{}.rle", pattern.name())), pattern.document());
    }
    assert_eq!(
        KeyFile::parse(&fs::read(repository().join("patterns/LIFE.KEY")).unwrap()).unwrap(),
        builtin::keys()
    );
}

#[test]
fn the_amiga_boards_do_what_they_say() {
    for name in ["hline", "hline1", "hline2", "vline", "box", "box1", "Start", "gosper-gun"] {
        assert_eq!(read(&format!("{name}.pat")).board(), Board::bounded(318, 188).unwrap());
    }
    assert!(after(&read("hline1.pat"), 1000).is_empty());
    assert_eq!(after(&read("gosper-gun.pat"), 300).population(), 36 + 10 * 5);

    let start = read("Start.pat");
    let sampler = |pattern: &Pattern| -> Vec<_> {
        pattern.to_cells().unwrap().into_iter().filter(|&(x, _)| x > -92).collect()
    };
    assert_eq!(sampler(&after(&start, 90)), sampler(start.pattern()));
    let wrecked = after(&start, 2500);
    let survivors =
        sampler(start.pattern()).into_iter().filter(|&(x, y)| wrecked.get(x, y)).count();
    assert!(survivors < sampler(start.pattern()).len() / 4);
}

#[test]
fn classroom_boards_keep_their_rectangle() {
    let folder = Folder::new();
    for (name, period) in [("still-lifes", 1), ("oscillators", 2)] {
        let file = format!("patterns/classroom/{name}.txt");
        assert_eq!(
            folder.run(&format!("step {file} -n {period}")).ok().out,
            fs::read_to_string(repository().join(file)).unwrap()
        );
    }
    assert_eq!(read("classroom/glider.txt").board().size(), Some((10, 10)));
    assert_eq!(read("classroom/r-pentomino.txt").board().size(), Some((30, 20)));
}
