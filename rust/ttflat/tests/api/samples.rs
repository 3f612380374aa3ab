//! Small files for the other tests.

use std::fmt::Debug;

use ttflat::{Binary, Error, Kind, OpenOptions, Result};

/// A program with a string, a struct, an enum, a union, an optional scalar, and vectors of numbers
/// and tables.
pub const PROGRAM: &str = r#"{
  "version": {"major": 0, "minor": 1, "patch": 2},
  "programs": [{
    "name": "m\u00e9lange",
    "inputs": [{"global_id": 1, "desc": {"shape": [4, 8]}}],
    "operations": [
      {"type_type": "RepeatInterleaveOp",
       "type": {"repeats": 3, "dim": -1, "memory_config": {"buffer_type": "L1"}}},
      {"type": {"axis": 0, "type": "Quantize"}, "type_type": "EltwiseQuantizationOp"}
    ]
  }]
}"#;

/// Builds a `.ttnn` file of the newest revision from `json`, and returns its bytes.
pub fn build(json: &str) -> Result<Vec<u8>> {
    Ok(ttflat::json::build(json.as_bytes(), Some(Kind::Ttnn), None)?.to_vec())
}

pub fn open(bytes: &[u8]) -> Result<Binary> {
    Binary::from_bytes(bytes.to_vec(), OpenOptions::default())
}

/// Asserts that `result` is an error whose text contains `words`, and returns the error.
#[track_caller]
pub fn refusal<T: Debug>(result: Result<T>, words: &str) -> Error {
    let error = result.unwrap_err();
    assert!(error.to_string().contains(words), "expected {words:?} in: {error}");
    error
}
