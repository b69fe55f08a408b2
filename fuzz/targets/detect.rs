#![no_main]

use life_core::format::{self, Decode, Decoded, ReadOptions};

struct ByContent;

impl Decode for ByContent {
    fn decode(&self, bytes: &[u8], options: &ReadOptions) -> Result<Decoded, life_core::Error> {
        format::parse_with(bytes, options)
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| life_fuzz::read(&ByContent, bytes));
