//! The templates against writing row by row, and both against the encoder.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::types::{Int16Type, Int64Type};
use arrow_array::{DictionaryArray, Float64Array, Int64Array, ListArray, StringArray, UInt32Array};

use crate::batch::*;
use crate::json::{self, JsonOptions};
use crate::schema::Revision;
use crate::write::Value;

const ROWS: usize = 700;

fn message_type() -> MessageType {
    MessageType::new("tt.target.ttnn.Operation", Some(Revision::newest())).unwrap()
}

/// Operations of three kinds, one of which has a list of tables. Values are small, so that
/// defaults occur, and some are null.
fn random_columns(seed: u64) -> Columns {
    let mut random = fastrand::Rng::with_seed(seed);
    let kinds: Vec<_> = (0..ROWS).map(|_| random.u8(..8)).collect();
    let mut number = |limit| (random.u8(..8) > 0).then(|| random.i64(0..limit));
    let mut columns = Columns::new();
    let mut add = |path: &str, array| columns.insert(path, Column::Array(array)).unwrap();
    let of_kind = |wanted: Range<u8>| kinds.iter().map(move |kind| wanted.contains(kind));
    for (path, wanted) in [
        ("type.RepeatInterleaveOp.out", 0..4),
        ("type.SoftmaxOp.out", 4..6),
        ("type.ConcatOp.inputs[0]", 6..7),
    ] {
        let ids = of_kind(wanted.clone()).map(|is_it| number(3).filter(|_| is_it));
        add(&format!("{path}.global_id"), Arc::new(Int64Array::from_iter(ids)));
        let shapes = of_kind(wanted).map(|is_it| {
            let rank = number(5).filter(|_| is_it)?;
            Some((0..rank).map(|_| number(2).or(Some(7))).collect::<Vec<_>>())
        });
        let shapes = ListArray::from_iter_primitive::<Int64Type, _, _>(shapes);
        add(&format!("{path}.desc.shape"), Arc::new(shapes));
    }
    let repeats = of_kind(0..4).zip(0..).map(|(is_it, row)| is_it.then_some(row % 3));
    add("type.RepeatInterleaveOp.repeats", Arc::new(UInt32Array::from_iter(repeats)));
    let names =
        of_kind(0..2).map(|is_it| Some(["DRAM", "L1"][number(2).filter(|_| is_it)? as usize]));
    let names = DictionaryArray::<Int16Type>::from_iter(names);
    add("type.RepeatInterleaveOp.memory_config.buffer_type", Arc::new(names));
    let texts = (0..ROWS).map(|_| Some("é.".repeat(number(9)? as usize)));
    add("loc_info", Arc::new(StringArray::from_iter(texts)));
    columns.insert("debug_info", Column::Constant("the same".into())).unwrap();
    columns
}

fn as_json(bytes: Vec<u8>) -> Vec<String> {
    let batch = Batch::from_bytes(bytes, message_type(), LoadOptions::default()).unwrap();
    let text = |table| String::from_utf8(json::to_vec(table, JsonOptions::default()).unwrap());
    batch.iter().map(|table| text(table.unwrap()).unwrap()).collect()
}

fn written(columns: &Columns, takes_templates: bool) -> Vec<u8> {
    let write =
        |out: &mut Output<'_>| columns.write(message_type(), 0..ROWS, 0, takes_templates, out);
    let prepared = Prepared::by(write).unwrap();
    let mut bytes = vec![0xAA; prepared.size()];
    prepared.write(&mut bytes).unwrap();
    bytes
}

#[test]
fn templates_give_the_values_of_writing_row_by_row() {
    for seed in 0..4 {
        let columns = random_columns(seed);
        let [by_rows, by_templates] = [false, true].map(|takes| written(&columns, takes));
        // Only a template puts the strings of a message after its tables.
        assert!(by_rows != by_templates, "no template was used");
        assert_eq!(as_json(by_templates), as_json(by_rows));
    }
}

#[test]
fn columns_give_the_values_that_rows_give() {
    let ty = message_type();
    let columns = random_columns(9);
    let as_tree = |row| {
        let Value::Map(entries) = columns.row(row).unwrap() else { panic!() };
        // A tree names the member of a union by its tag.
        Value::map(entries.iter().flat_map(|(name, value)| match value {
            Value::Map(members) if &name[..] == "type" => {
                vec![("type_type", members[0].0[..].into()), ("type", members[0].1.clone())]
            }
            _ => vec![(&name[..], value.clone())],
        }))
    };
    let expected = as_json(dumps_rows(ty.def, ty.revision, (0..ROWS).map(as_tree)).unwrap());
    assert_eq!(as_json(dumps_columns(ty.def, ty.revision, &columns).unwrap()), expected);
}

#[test]
fn a_wrong_value_is_named_by_its_row_and_path() {
    let ty = message_type();
    let refusal = |array| {
        let mut columns = Columns::new();
        columns.insert("type.SoftmaxOp.out.global_id", Column::Array(array)).unwrap();
        dumps_columns(ty.def, ty.revision, &columns).unwrap_err().path()
    };
    let negative_from_300 = Int64Array::from_iter_values((0..ROWS as i64).map(|row| 299 - row));
    assert_eq!(
        refusal(Arc::new(negative_from_300)),
        "rows[300].Operation.type.SoftmaxOp.out.global_id"
    );
    assert_eq!(
        refusal(Arc::new(Float64Array::from(vec![None, Some(1.0)]))),
        "rows[1].Operation.type.SoftmaxOp.out.global_id"
    );
}
