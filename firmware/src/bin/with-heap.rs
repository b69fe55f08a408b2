//! The rest of life-core on 32 bits with no atomics, on a board with 4 MB of RAM. It checks known
//! results, and exits with a failure if one is wrong.
#![no_std]
#![no_main]

extern crate alloc;

use alloc::string::ToString;
use cortex_m as _;
use cortex_m_semihosting::{debug, hprintln};
use embedded_graphics::{image::Image, mock_display::MockDisplay, prelude::*};
use life_core::format::{self, Format};
use life_core::{Board, Document, Engine, Error, Settings, analysis, builtin};

#[global_allocator]
static HEAP: embedded_alloc::LlffHeap = embedded_alloc::LlffHeap::empty();

fn pattern(name: &str) -> Document {
    builtin::find(name).expect("it is built in").document()
}

fn after(mut document: Document, generations: &str, engine: Engine) -> Result<Document, Error> {
    let mut universe = life_core::start_with(&document, &Settings::new().with_engine(engine))?;
    universe.advance_by(&generations.parse()?)?;
    universe.store(&mut document);
    Ok(document)
}

fn check() -> Result<(), Error> {
    let on_plane = after(pattern("r-pentomino"), "1103", Engine::Tiled)?;
    assert_eq!(on_plane.pattern().population(), 116);
    assert_eq!(after(pattern("r-pentomino"), "1103", Engine::HashLife)?, on_plane);
    let mut on_board = pattern("r-pentomino");
    on_board.set_board(Board::torus(600, 600)?)?;
    for engine in [Engine::Dense, Engine::Sparse] {
        assert_eq!(after(on_board.clone(), "1103", engine)?.pattern(), on_plane.pattern());
    }

    // The gun has 36 cells, and adds a glider in each period.
    let far = after(pattern("gosper-gun"), "30e12", Engine::Auto)?;
    assert_eq!(far.pattern().population().to_string(), "5000000000036");
    assert_eq!(format::parse(Format::Macrocell.to_text(&far)?.as_bytes())?, far);
    assert_eq!(format::parse(Format::Rle.to_text(&on_plane)?.as_bytes())?, on_plane);
    assert_eq!(analysis::identify(&pattern("pi-heptomino"))?.lifespan(), Some(173.into()));

    let mut glider = pattern("glider");
    glider.set_board(Board::bounded(6, 6)?)?;
    let mut display = MockDisplay::new();
    let Ok(()) = Image::new(&glider.to_grid()?, Point::zero()).draw(&mut display);
    display.assert_pattern(&["......", "......", "......", "....#.", ".....#", "...###"]);
    Ok(())
}

#[cortex_m_rt::entry]
fn main() -> ! {
    // SAFETY: this is the only call, and nothing has been allocated yet.
    unsafe {
        embedded_alloc::init!(HEAP, 3 << 20);
    }
    check().expect("nothing fails");
    hprintln!("All results are right");
    loop {
        debug::exit(debug::EXIT_SUCCESS);
    }
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    hprintln!("{}", info);
    loop {
        debug::exit(debug::EXIT_FAILURE);
    }
}
