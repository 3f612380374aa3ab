//! Opens a program or descriptor and reads all of it. A file that fails verification is opened
//! again without verifying.
#![no_main]

use ttflat_fuzz::{open, read_fully};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Some(binary) = open(data, None, true).or_else(|| open(data, None, false)) {
        read_fully(&binary);
    }
});
