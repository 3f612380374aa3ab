//! Builds a file from JSON. The file must verify, and its own JSON must survive a round trip.
#![no_main]

use ttflat::{Binary, OpenOptions, json};
use ttflat_fuzz::to_json;

fn build(text: &[u8]) -> Option<Binary> {
    let bytes = json::build(text, None, None).ok()?;
    Some(Binary::from_bytes(bytes, OpenOptions::default()).unwrap())
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Some(text) = build(data).as_ref().and_then(to_json) {
        assert_eq!(build(&text).as_ref().and_then(to_json), Some(text));
    }
});
