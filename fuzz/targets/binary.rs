//! Opens a program or descriptor, verified and not, and reads all of it.
#![no_main]

use ttflat_fuzz::{open, read_fully};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Some(binary) = open(data, None, true).or_else(|| open(data, None, false)) {
        read_fully(&binary);
    }
});
