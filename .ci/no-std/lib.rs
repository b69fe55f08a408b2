//! Links the firmware example and life-core into a library with its own panic handler. If anything
//! brings in std, there are two handlers and the build fails.
#![no_std]

use core::alloc::{GlobalAlloc, Layout};

#[path = "../../crates/life-core/examples/frame_buffer/firmware.rs"]
pub mod firmware;

struct NoMemory;

// SAFETY: refusing every request is allowed.
unsafe impl GlobalAlloc for NoMemory {
    unsafe fn alloc(&self, _: Layout) -> *mut u8 {
        core::ptr::null_mut()
    }

    unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
}

#[global_allocator]
static ALLOCATOR: NoMemory = NoMemory;

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
