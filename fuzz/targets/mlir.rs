//! Makes an outline whose operations have the input's lines as their MLIR text, and runs every
//! analysis on that outline.
#![no_main]
#![allow(clippy::disallowed_types, reason = "a fuzz target has one thread")]

use std::hint::black_box;
use std::sync::LazyLock;

use serde_json::{Value, json};
use ttflat::read::DEFAULT_MAX_EXPANSION;
use ttflat::{Binary, Kind, OpenOptions, Revision, check, diff, inspect, rewrite};

/// The newest revision with a made-up schema hash, so that its files open as outlines.
static UNKNOWN: LazyLock<Revision> =
    LazyLock::new(|| Revision::newest().with_schema_id(Kind::Ttnn, &"5eed".repeat(16)).unwrap());

/// Builds an outline of one program, with an operation for each line of `text`. The whole of `text`
/// is also stored as the file's MLIR module.
fn outline(text: &str) -> Binary {
    let tensor = |id: u32| json!({"global_id": id, "desc": {"shape": [32, 32]}});
    let operations: Vec<Value> = text.lines().map(|line| json!({"debug_info": line})).collect();
    let chip = json!({
        "grid_size": {"y": 8, "x": 8},
        "l1_size": 1 << 20,
        "num_dram_channels": 12,
        "dram_channel_size": 1 << 30,
    });
    let tree = json!({
        "system_desc": {"chip_descs": [chip]},
        "mlir": {"source": text},
        "programs": [
            {"name": "main", "inputs": [tensor(1)], "outputs": [tensor(2)], "operations": operations},
        ],
    });
    let bytes = ttflat::json::build(tree.to_string().as_bytes(), Some(Kind::Ttnn), Some(*UNKNOWN));
    let binary = Binary::from_bytes(bytes.unwrap(), OpenOptions::default()).unwrap();
    assert!(!binary.is_exact());
    binary
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    // Bad MLIR text must never make a file unreadable, so the results below are unwrapped.
    let binary = outline(text);
    let flows = inspect::dataflows(&binary).unwrap();
    assert_eq!(flows[0].operations.len(), text.lines().count());
    for operation in &flows[0].operations {
        for (_, value) in operation.attributes().unwrap() {
            black_box(value.to_string());
        }
        for used in &operation.uses {
            black_box(inspect::shard_text(&used.tensor.desc));
        }
    }
    black_box(check::findings(&binary).unwrap());
    black_box(inspect::memory_plot(&binary, None, false).unwrap());
    black_box(inspect::graph(&binary, &inspect::Filter::default()).ok());
    black_box(rewrite::slice_mlir(&binary, &rewrite::SliceOptions::default()).ok());
    assert!(diff::compare(&binary, &binary, DEFAULT_MAX_EXPANSION).unwrap().differences.is_empty());

    let other = outline(&text[text.find('\n').map_or(0, |end| end + 1)..].replace("32", "64"));
    let comparison = diff::compare(&binary, &other, DEFAULT_MAX_EXPANSION).unwrap();
    black_box(comparison.summary(&binary, &other).unwrap());
});
