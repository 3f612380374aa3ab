//! Reads a stream as a batch, and one message at a time. Both must refuse and show the same.
#![no_main]

use std::hint::black_box;

use ttflat::batch::{self, Batch, ColumnRequest, Columns, LoadOptions};
use ttflat_fuzz::streams::{Case, compact_json};

const PATHS: [&str; 5] = [
    "out.global_id",
    "out.desc.shape",
    "loc_info",
    "type_type",
    "type.ConcatOp.inputs[-1].global_id",
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some(case) = Case::new(data) else { return };
    let loaded = Batch::from_bytes(case.stream.clone(), case.ty, LoadOptions::default());
    case.assert_same(loaded.as_ref().map(std::slice::from_ref));

    let mut unverified = LoadOptions::default();
    unverified.verify = false;
    let Ok(batch) = Batch::from_bytes(case.stream.clone(), case.ty, unverified) else { return };
    for path in PATHS {
        black_box(batch.columns([ColumnRequest::nullable(path)]).ok());
    }
    // What is written from its Arrow form must verify, and show every value.
    let last = batch.slice(batch.len().saturating_sub(2)..batch.len());
    let Ok(records) = last.to_arrow() else { return };
    let columns = Columns::from_record_batch(&records[0]).unwrap();
    if let Ok(bytes) = batch::dumps_columns(case.ty.def(), case.revision, &columns) {
        let again = Batch::from_bytes(bytes, case.ty, LoadOptions::default()).unwrap();
        assert_eq!(again.len(), last.len());
        assert!(again.iter().all(|table| compact_json(table.unwrap()).is_some()));
    }
});
