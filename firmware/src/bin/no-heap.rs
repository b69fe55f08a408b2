//! The `frame_buffer` example on a micro:bit. Its frames go to the debugger.
#![no_std]
#![no_main]

#[path = "../../../crates/life-core/examples/frame_buffer/firmware.rs"]
mod firmware;

use cortex_m_semihosting::debug::{self, EXIT_FAILURE, EXIT_SUCCESS};
use cortex_m_semihosting::hio;

#[global_allocator]
static HEAP: life_core::NoHeap = life_core::NoHeap::new();

fn exit(succeeded: bool) -> ! {
    loop {
        debug::exit(if succeeded { EXIT_SUCCESS } else { EXIT_FAILURE });
    }
}

#[cortex_m_rt::entry]
fn main() -> ! {
    let Ok(mut out) = hio::hstdout() else { exit(false) };
    exit(firmware::run(|line| out.write_all(line).unwrap_or_else(|()| exit(false))).is_ok())
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    exit(false)
}
