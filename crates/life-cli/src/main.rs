//! The program. `lib.rs` has its code.

fn main() {
    life_cli::main();
}
