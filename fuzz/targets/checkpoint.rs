//! Parses the header of a checkpoint, a shard index, a recipe and a manifest.
#![no_main]

use std::hint::black_box;

use ttflat::checkpoint::{Checkpoint, Manifest, Recipe, parse_index};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    for name in ["a.safetensors", "a.npy", "a.npz"] {
        black_box(Checkpoint::parse(data, name.as_ref()).ok());
    }
    black_box((parse_index(data).ok(), Recipe::from_json(data).ok()));
    let (text, journal) =
        data.split_at(data.iter().position(|&byte| byte == 0).unwrap_or(data.len()));
    black_box(Manifest::parse(text, journal.get(1..).unwrap_or_default()).ok());
});
