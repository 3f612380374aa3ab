//! Reads a stream twice: as a batch, and one message at a time. The rows and errors must match.
#![no_main]

use std::hint::black_box;

use ttflat::batch::{self, Batch, ColumnRequest, Columns, LoadOptions};
use ttflat::build::dumps_table;
use ttflat::read::Value;
use ttflat::schema::Type;
use ttflat_fuzz::streams::Case;

/// How many rows are converted to Arrow and back. This is enough for the writer to use its fast
/// path, a template.
const ARROW_ROWS: usize = 10;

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
    case.assert_same(loaded.as_ref().ok().map(std::slice::from_ref), loaded.as_ref().err());

    let mut unverified = LoadOptions::default();
    unverified.verify = false;
    let loaded = loaded.or_else(|_| Batch::from_bytes(case.stream.clone(), case.ty, unverified));
    let Ok(batch) = loaded else { return };
    for path in PATHS {
        black_box(batch.columns([ColumnRequest::nullable(path)]).ok());
    }
    let (def, revision) = (case.ty.def(), case.revision);
    let Ok(views) = batch.iter().collect::<ttflat::Result<Vec<_>>>() else { return };

    // `dumps_rows` may copy the last row with a template. `dumps_table` starts with no templates,
    // so its output is the reference.
    let copied = batch::dumps_rows(def, revision, views.iter().copied());
    let (Ok(copied), Some(last)) = (copied, views.last()) else { return };
    assert!(copied.ends_with(&dumps_table(def, last, revision).unwrap()));

    // Messages written from the Arrow data must verify, and have the same values.
    let tail = batch.slice(batch.len().saturating_sub(ARROW_ROWS)..batch.len());
    let paths = members(&tail);
    let paths: Vec<_> = paths.iter().map(String::as_str).collect();
    let Ok(records) = tail.to_arrow_paths(&paths) else { return };
    let columns = Columns::from_record_batch(&records[0]).unwrap();
    if let Ok(bytes) = batch::dumps_columns(def, revision, &columns) {
        let again = Batch::from_bytes(bytes, case.ty, LoadOptions::default()).unwrap();
        assert_eq!(again.to_arrow_paths(&paths).unwrap(), records);
    }
});

/// Lists the path of each field of the batch's table. For a union, only the members that occur in
/// the batch are listed, to save time.
fn members(batch: &Batch) -> Vec<String> {
    let mut paths = Vec::new();
    for field in batch.message_type().def().fields() {
        if !matches!(field.ty, Type::Union(_)) {
            paths.push(field.name.to_owned());
            continue;
        }
        let tags =
            batch.iter().filter_map(|row| row.ok()?.field(&format!("{}_type", field.name)).ok());
        paths.extend(tags.filter_map(|tag| match tag {
            Value::Enum(def, index) => Some(format!("{}.{}", field.name, def.members[index].0)),
            _ => None,
        }));
    }
    paths
}
