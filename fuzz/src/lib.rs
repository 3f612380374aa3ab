//! Helpers that the fuzz targets share. Bad input may give an error, but must never cause a panic,
//! a hang or a huge allocation.

pub mod streams;

use std::hint::black_box;

use ttflat::json::{self, JsonOptions};
use ttflat::{Binary, OpenOptions, Revision, check, inspect};

/// Opens `data` as a binary. The size prefix is corrected first, so that mutated inputs are not all
/// rejected for their length.
pub fn open(data: &[u8], revision: Option<Revision>, verify: bool) -> Option<Binary> {
    let mut bytes = data.to_vec();
    if !bytes.starts_with(b"TTSER") {
        *bytes.first_chunk_mut()? = (data.len() as u32).saturating_sub(4).to_le_bytes();
    }
    Binary::from_bytes(bytes, OpenOptions { revision, verify }).ok()
}

/// Converts a file to compact JSON. `max_expansion` is low, to keep the output small.
pub fn to_json(binary: &Binary) -> Option<Vec<u8>> {
    json::to_vec(binary.root().ok()?, JsonOptions { indent: None, max_expansion: 1 }).ok()
}

/// Runs every reader on a file: JSON output, checks, reports, listings and extraction.
pub fn read_fully(binary: &Binary) {
    black_box((to_json(binary), inspect::summary(binary).ok(), check::findings(binary).ok()));
    let all = inspect::Filter::default();
    black_box((inspect::size(binary, 3).ok(), inspect::graph(binary, &all).ok()));
    black_box(inspect::memory_plot(binary, None, false).ok());
    let mut tail = ttflat::rewrite::SliceOptions::default();
    tail.range.start = Some(-2);
    black_box(ttflat::rewrite::slice_mlir(binary, &tail).ok());
    let style = inspect::LineStyle {
        long: true,
        short_location: true,
        conversions: true,
        hide_deallocations: false,
    };
    let mut lines = Vec::new();
    let listed = inspect::operations(binary, &all, |program, index, operation| {
        lines.clear();
        inspect::operation_lines(program, index, operation, style, &mut lines)
    });
    black_box((listed.ok(), lines));
    for file in inspect::extract(binary).into_iter().flatten() {
        assert!(file.path.matches('/').count() == 1 && !file.path.contains("/."));
        if let inspect::Contents::Array(payload) = file.contents {
            black_box(payload.as_array().ok());
        }
    }
}

/// Panics unless `binary`, a file that ttflat wrote, passes the verifier.
pub fn assert_verifies(binary: &Binary) {
    let options = OpenOptions { revision: Some(binary.revision()), verify: true };
    if let Err(error) = Binary::from_bytes(binary.bytes().clone(), options) {
        panic!("{error}");
    }
}
