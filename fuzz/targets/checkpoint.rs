//! Parses the input as each of these: a checkpoint's header, a shard index, a recipe, a manifest.
#![no_main]

use std::hint::black_box;

use ttflat::cache::{Checkpoint, Manifest, Recipe, parse_index};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    for name in ["a.safetensors", "a.npy", "a.npz"] {
        black_box(Checkpoint::parse(data, name.as_ref()).ok());
    }
    black_box(parse_index(data).ok());
    // The JSON input stands for a recipe that Python gives as a dict.
    let from_dict = serde_json::from_slice(data).ok().map(Recipe::from_table);
    let from_toml = str::from_utf8(data).ok().map(Recipe::from_toml);
    for recipe in [from_dict, from_toml].into_iter().flatten().flatten() {
        black_box(recipe.check_meshes().ok());
        black_box(Recipe::from_toml(&recipe.to_string()).ok());
    }
    let (text, journal) =
        data.split_at(data.iter().position(|&byte| byte == 0).unwrap_or(data.len()));
    black_box(Manifest::parse(text, journal.get(1..).unwrap_or_default()).ok());
});
