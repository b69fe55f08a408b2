//! The command line over `life-core`: arguments, files and the terminal.

mod commands;
mod failure;
mod glyphs;
mod input;
mod memory;
mod output;
mod picture;
mod play;
mod preview;
mod progress;
mod records;
mod replace;
mod report;
mod results;
mod screen;
mod summary;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

/// A fast, exact Game of Life engine
#[derive(Parser)]
#[command(version, after_help = "Example:\n  life-cli step @acorn -n 1000")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Step(commands::step::Step),
    Convert(commands::convert::Convert),
    Show(commands::show::Show),
    Play(commands::play::Play),
    Watch(commands::watch::Watch),
    Render(commands::render::Render),
    Identify(commands::identify::Identify),
    Soup(commands::soup::Soup),
    Merge(commands::merge::Merge),
    Parent(commands::parent::Parent),
    Patterns(commands::patterns::Patterns),
    Bench(commands::bench::Bench),
    Completions(commands::completions::Completions),
}

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Step(command) => command.run(),
        Command::Convert(command) => command.run(),
        Command::Show(command) => command.run(),
        Command::Play(command) => command.run(),
        Command::Watch(command) => command.run(),
        Command::Render(command) => command.run(),
        Command::Identify(command) => command.run(),
        Command::Soup(command) => command.run(),
        Command::Merge(command) => command.run(),
        Command::Parent(command) => command.run(),
        Command::Patterns(command) => command.run(),
        Command::Bench(command) => command.run(),
        Command::Completions(command) => command.run(Cli::command()),
    };
    outcome.map_or_else(|failure| failure.report(), |()| ExitCode::SUCCESS)
}
