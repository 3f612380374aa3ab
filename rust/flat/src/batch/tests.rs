//! Tests that span several parts of the engine. They compare templates with writing row by row,
//! compare columns with the encoder, and try unusual layouts.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::types::{Int16Type, Int64Type};
use arrow_array::{DictionaryArray, Float64Array, Int64Array, ListArray, StringArray, UInt32Array};
use serde_json::{Value as Json, json};

use crate::batch::*;
use crate::json::{self, JsonOptions};
use crate::schema::MessageType;
use crate::test_schema::{self, messages_in};
use crate::write::Value;

const ROWS: usize = 700;

fn message_type() -> MessageType {
    test_schema::messages("Step")
}

/// Makes random columns for three kinds of operation, one of which has a list of tables. Some
/// values are null, and the others are small so that they often equal the default.
fn random_columns(seed: u64) -> Columns {
    let mut random = fastrand::Rng::with_seed(seed);
    let kinds: Vec<_> = (0..ROWS).map(|_| random.u8(..8)).collect();
    let mut number = |limit| (random.u8(..8) > 0).then(|| random.i64(0..limit));
    let mut columns = Columns::new();
    let mut add = |path: &str, array| columns.insert(path, Column::Array(array)).unwrap();
    let of_kind = |wanted: Range<u8>| kinds.iter().map(move |kind| wanted.contains(kind));
    for (path, wanted) in
        [("type.Repeat.out", 0..4), ("type.Reduce.out", 4..6), ("type.Join.inputs[0]", 6..7)]
    {
        let ids = of_kind(wanted.clone()).map(|is_it| number(3).filter(|_| is_it));
        add(&format!("{path}.id"), Arc::new(Int64Array::from_iter(ids)));
        let shapes = of_kind(wanted).map(|is_it| {
            let rank = number(5).filter(|_| is_it)?;
            Some((0..rank).map(|_| number(2).or(Some(7))).collect::<Vec<_>>())
        });
        let shapes = ListArray::from_iter_primitive::<Int64Type, _, _>(shapes);
        add(&format!("{path}.desc.shape"), Arc::new(shapes));
    }
    let repeats = of_kind(0..4).zip(0..).map(|(is_it, row)| is_it.then_some(row % 3));
    add("type.Repeat.repeats", Arc::new(UInt32Array::from_iter(repeats)));
    let names =
        of_kind(0..2).map(|is_it| Some(["Far", "Near"][number(2).filter(|_| is_it)? as usize]));
    let names = DictionaryArray::<Int16Type>::from_iter(names);
    add("type.Repeat.config.place", Arc::new(names));
    let texts = (0..ROWS).map(|_| Some("é.".repeat(number(9)? as usize)));
    add("location", Arc::new(StringArray::from_iter(texts)));
    columns.insert("comment", Column::Constant("the same".into())).unwrap();
    columns
}

fn as_json(bytes: Vec<u8>) -> Vec<String> {
    let batch = Batch::from_bytes(bytes, message_type(), LoadOptions::default()).unwrap();
    let text = |table| String::from_utf8(json::to_vec(table, JsonOptions::default()).unwrap());
    batch.iter().map(|table| text(table.unwrap()).unwrap()).collect()
}

fn written(columns: &Columns, uses_templates: bool) -> Vec<u8> {
    let write =
        |out: &mut Output<'_>| columns.write(message_type(), 0..ROWS, 0, uses_templates, out);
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
        // Only a template puts the strings of a message after its tables, so the bytes must differ.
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
    let expected = as_json(dumps_rows(ty.def, ty.schema, (0..ROWS).map(as_tree)).unwrap());
    assert_eq!(as_json(dumps_columns(ty.def, ty.schema, &columns).unwrap()), expected);
}

#[test]
fn a_wrong_value_is_named_by_its_row_and_path() {
    let ty = message_type();
    let refusal = |array| {
        let mut columns = Columns::new();
        columns.insert("type.Reduce.out.id", Column::Array(array)).unwrap();
        dumps_columns(ty.def, ty.schema, &columns).unwrap_err().path()
    };
    let negative_from_300 = Int64Array::from_iter_values((0..ROWS as i64).map(|row| 299 - row));
    assert_eq!(refusal(Arc::new(negative_from_300)), "rows[300].Step.type.Reduce.out.id");
    assert_eq!(
        refusal(Arc::new(Float64Array::from(vec![None, Some(1.5)]))),
        "rows[1].Step.type.Reduce.out.id"
    );
}

fn loaded(ty: MessageType, bytes: Vec<u8>) -> Batch {
    Batch::from_bytes(bytes, ty, LoadOptions::default()).unwrap()
}

fn trees(batch: &Batch) -> Vec<Json> {
    let text = |table| json::to_vec(table, JsonOptions::default()).unwrap();
    batch.iter().map(|table| serde_json::from_slice(&text(table.unwrap())).unwrap()).collect()
}

/// Checks that `rows` keep their values when written, copied from views, and passed through Arrow.
/// The rows must give every scalar, because reading fills in the default of an absent scalar.
fn assert_kept(ty: MessageType, rows: &[Json], paths: &[&str]) {
    let batch = loaded(ty, dumps_rows(ty.def, ty.schema, rows).unwrap());
    assert_eq!(trees(&batch), rows);
    let copied = dumps_rows(ty.def, ty.schema, batch.iter().map(Result::unwrap)).unwrap();
    assert_eq!(trees(&loaded(ty, copied)), rows);
    let columns = Columns::from_record_batch(&batch.to_arrow_paths(paths).unwrap()[0]).unwrap();
    assert_eq!(trees(&loaded(ty, dumps_columns(ty.def, ty.schema, &columns).unwrap())), rows);
}

#[test]
fn a_table_may_have_more_than_64_fields() {
    let types = ["uint8", "int64", "string", "[double]", "int16"];
    let fields: String = (0..150).map(|index| format!("f{index}: {};", types[index % 5])).collect();
    let row = |row: usize| {
        let fields = (0..150).filter_map(|index| {
            let number = (row % 4 * index) % 3;
            let value = match index % 5 {
                2 | 3 if number == 0 => return None,
                2 => json!("x".repeat(row % 5)),
                3 => json!(vec![0.5; row % 3]),
                _ => json!(number),
            };
            Some((format!("f{index}"), value))
        });
        Json::Object(fields.collect())
    };
    let rows: Vec<_> = (0..200).map(row).collect();
    assert_kept(messages_in(&format!("table Wide {{ {fields} }}"), "Wide"), &rows, &[]);
}

#[test]
fn narrow_structs_may_straddle_words() {
    let text = "struct Rgb { r: uint8; g: uint8; b: uint8; }
                struct Pair { x: int16; y: int16; z: int16; }
                table Pixel { one: Rgb; flag: bool; pair: Pair; two: Rgb; all: [Rgb]; }";
    let row = |n: usize| {
        let rgb = |k: usize| json!({"r": (n + k) % 256, "g": 255 - k, "b": k});
        let pair = json!({"x": -1, "y": n, "z": -2});
        json!({"one": rgb(1), "flag": n.is_multiple_of(2), "pair": pair, "two": rgb(2), "all": vec![rgb(3); n % 4]})
    };
    let rows: Vec<_> = (0..200).map(row).collect();
    assert_kept(messages_in(text, "Pixel"), &rows, &[]);
}

#[test]
fn a_table_that_holds_itself_has_an_arrow_type_only_for_paths() {
    let ty = messages_in("table Node { id: uint32; next: Node; }", "Node");
    let error = arrow_schema(ty.def, ty.schema, &[]).unwrap_err();
    assert!(error.to_string().contains("can hold itself"), "{error}");
    let rows: Vec<_> = (0..100).map(|id| json!({"id": id, "next": {"id": id % 3}})).collect();
    assert_kept(ty, &rows, &["id", "next.id"]);
}
