//! Parses the input as a schema, either a `.bfbs` or the text in which ttflat stores added schemas.
//! Then writes and reads files with that schema.
#![no_main]

use std::hint::black_box;

use ttflat::schema::load_bytes;
use ttflat::{Kind, Revision, json, rewrite, system};
use ttflat_fuzz::{open, read_fully};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let compiled = (data.get(4..8) == Some(b"BFBS")).then(|| load_bytes(data, &[]).ok());
    let text = match compiled.flatten() {
        Some(schema) => format!("ttflat-schema 2\n\n{}", schema.layout().listing()),
        None => String::from_utf8_lossy(data).into_owned(),
    };
    // `parse` would treat text without this prefix as a file path.
    let parsed = text.starts_with("ttflat-schema ").then(|| text.parse::<Revision>().ok());
    let Some(revision) = parsed.flatten() else { return };
    let descriptor = system::system_desc("n300", Revision::newest()).unwrap();
    open(descriptor.bytes(), Some(revision), false).iter().for_each(read_fully);
    for kind in Kind::ALL {
        black_box(revision.to_fbs(kind).ok());
        let Ok(identified) = revision.with_schema_id(kind, &"ab".repeat(32)) else { continue };
        let tree = br#"{"system_desc": {"chip_descs": [{}]}}"#;
        let written = json::build(tree, Some(kind), Some(identified)).ok();
        written.and_then(|bytes| open(&bytes, Some(identified), true)).iter().for_each(read_fully);
        black_box(rewrite::convert(&descriptor, identified).ok());
    }
});
