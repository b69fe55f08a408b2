//! Advances a pattern file and prints it as RLE.
//!
//! `cargo run --example step_file patterns/known/acorn.rle 5206`

use std::error::Error;
use std::process::ExitCode;
use std::{env, fs};

use life_core::format::{self, Format, ReadOptions};

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [path, generations] = arguments.as_slice() else {
        eprintln!("usage: step_file FILE GENERATIONS");
        return ExitCode::from(2);
    };
    if let Err(error) = run(path, generations) {
        eprintln!("error: {path}: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn run(path: &str, generations: &str) -> Result<(), Box<dyn Error>> {
    let decoded = format::parse_with(&fs::read(path)?, &ReadOptions::new())?;
    for warning in &decoded.warnings {
        eprintln!("warning: {path}: {warning}");
    }
    let mut document = decoded.document;
    let mut universe = life_core::start(&document)?;
    universe.advance_by(&generations.parse()?)?;
    universe.store(&mut document);
    print!("{}", Format::Rle.to_text(&document)?);
    Ok(())
}
