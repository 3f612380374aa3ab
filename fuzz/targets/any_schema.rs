//! Loads the input as a `.fbs` or a `.bfbs`, and then writes and reads messages with that schema.
//!
//! The input has up to three parts, with [`SEPARATOR`] between them: the schema, the JSON of a root
//! table, and bytes to read as a message.
#![no_main]

use std::hint::black_box;

use ttflat::batch::{self, Batch, Columns, LoadOptions, MessageType};
use ttflat::build::dumps_message;
use ttflat::json::{self, JsonOptions, Source};
use ttflat::read::{Table, read_framed};
use ttflat::schema::load_bytes;
use ttflat::{Framing, Schema};

const SEPARATOR: &[u8] = b"\n====\n";

fn split(data: &[u8]) -> (&[u8], &[u8]) {
    let found = data.windows(SEPARATOR.len()).position(|window| window == SEPARATOR);
    found.map_or((data, &[]), |at| (&data[..at], &data[at + SEPARATOR.len()..]))
}

fn text(table: Table<'_>) -> Option<Vec<u8>> {
    json::to_vec(table, JsonOptions { indent: None, max_expansion: 1 }).ok()
}

/// Panics unless `message`, which ttflat wrote, verifies. Its values must also survive a copy in
/// each framing, and a trip through Arrow.
fn assert_kept(message: &[u8], ty: MessageType, schema: Schema) {
    let table = read_framed(message, ty.def(), ty.framing(), true).unwrap();
    let Some(expected) = text(table) else { return };
    for framing in Framing::ALL {
        let copy = dumps_message(ty.framed(framing), &table).unwrap();
        assert_eq!(
            text(read_framed(&copy, ty.def(), framing, true).unwrap()).as_ref(),
            Some(&expected)
        );
    }
    let batch = Batch::from_bytes(message.repeat(10), ty, LoadOptions::default()).unwrap();
    let Ok(records) = batch.to_arrow() else { return };
    let columns = Columns::from_record_batch(&records[0]).unwrap();
    if let Ok(bytes) = batch::dumps_columns(ty.def(), schema, &columns) {
        let again = Batch::from_bytes(bytes, ty, LoadOptions::default()).unwrap();
        assert_eq!(text(again.get(9).unwrap()), Some(expected));
    }
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (schema, rest) = split(data);
    let (tree, bytes) = split(rest);
    // An include would make the result depend on the files of this machine.
    if schema.windows(7).any(|word| word == b"include") {
        return;
    }
    let Ok(schema) = load_bytes(schema, &[]) else { return };
    let Some(root) = schema.root() else { return };
    let ty = MessageType::of(root, schema);
    if let Ok(message) = json::build_message(Source::Bytes(tree), &ty) {
        assert_kept(&message, ty, schema);
    }
    for framing in Framing::ALL {
        let Ok(table) = read_framed(bytes, root, framing, false) else { continue };
        black_box(text(table));
        if let Ok(copy) = dumps_message(ty, &table) {
            assert_kept(&copy, ty, schema);
        }
    }
});
