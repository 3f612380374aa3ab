//! Converts, strips and compares a file. `open` overwrites the size prefix, so those bytes of the
//! input are free to choose the target revision and whether to verify.
#![no_main]

use ttflat::{Revision, diff, rewrite};
use ttflat_fuzz::{assert_verifies, open};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some(&[low, high, unverified]) = data.first_chunk() else { return };
    let verify = unverified & 1 == 0;
    let number = usize::from(u16::from_le_bytes([low, high])) % Revision::all().len();
    let (Some(binary), Some(to)) = (open(data, None, verify), Revision::all().nth(number)) else {
        return;
    };
    let converted = rewrite::convert(&binary, to).map(|conversion| conversion.binary);
    for result in [converted, rewrite::strip(&binary)].iter().flatten() {
        if verify {
            assert_verifies(result);
        }
        std::hint::black_box(diff::compare(&binary, result, 1).ok());
    }
});
