//! Layouts that the catalog lacks go through each part of the engine.

use serde_json::{Value as Json, json};

use crate::batch::*;
use crate::json::{self, JsonOptions};
use crate::schema::{Layout, Revision, TableDef};

fn table_of(listing: String, name: &str) -> &'static TableDef {
    Layout::parse(listing.leak().lines().collect()).unwrap().table(name).unwrap()
}

fn loaded(def: &'static TableDef, bytes: Vec<u8>) -> Batch {
    let ty = MessageType::of(def, Revision::newest());
    Batch::from_bytes(bytes, ty, LoadOptions::default()).unwrap()
}

fn trees(batch: &Batch) -> Vec<Json> {
    let text = |table| json::to_vec(table, JsonOptions::default()).unwrap();
    batch.iter().map(|table| serde_json::from_slice(&text(table.unwrap())).unwrap()).collect()
}

/// Writes `rows`, which leave out no scalar, and takes them through views and through Arrow.
fn assert_kept(def: &'static TableDef, rows: &[Json], paths: &[&str]) {
    let revision = Revision::newest();
    let batch = loaded(def, dumps_rows(def, revision, rows).unwrap());
    assert_eq!(trees(&batch), rows);
    let copied = dumps_rows(def, revision, batch.iter().map(Result::unwrap)).unwrap();
    assert_eq!(trees(&loaded(def, copied)), rows);
    let columns = Columns::from_record_batch(&batch.to_arrow_paths(paths).unwrap()[0]).unwrap();
    assert_eq!(trees(&loaded(def, dumps_columns(def, revision, &columns).unwrap())), rows);
}

#[test]
fn a_table_may_have_more_than_64_fields() {
    let types = ["u8", "i64", "string", "[f64]", "i16"];
    let fields: String =
        (0..150).map(|index| format!("  f{index} {}\n", types[index % 5])).collect();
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
    assert_kept(table_of(format!("table a.Wide\n{fields}"), "a.Wide"), &rows, &[]);
}

#[test]
fn narrow_structs_may_straddle_words() {
    let listing = "struct a.Rgb\n  r u8\n  g u8\n  b u8\nstruct a.Pair\n  x i16\n  y i16\n  z i16\n\
                   table a.Pixel\n  one a.Rgb\n  flag bool\n  pair a.Pair\n  two a.Rgb\n  all [a.Rgb]\n";
    let row = |n: usize| {
        let rgb = |k: usize| json!({"r": (n + k) % 256, "g": 255 - k, "b": k});
        let pair = json!({"x": -1, "y": n, "z": -2});
        json!({"one": rgb(1), "flag": n.is_multiple_of(2), "pair": pair, "two": rgb(2), "all": vec![rgb(3); n % 4]})
    };
    let rows: Vec<_> = (0..200).map(row).collect();
    assert_kept(table_of(listing.to_owned(), "a.Pixel"), &rows, &[]);
}

#[test]
fn a_table_that_holds_itself_has_an_arrow_type_only_for_paths() {
    let def = table_of("table a.Node\n  id u32\n  next a.Node\n".to_owned(), "a.Node");
    let error = arrow_schema(def, Revision::newest(), &[]).unwrap_err();
    assert!(error.to_string().contains("can hold itself"), "{error}");
    let rows: Vec<_> = (0..100).map(|id| json!({"id": id, "next": {"id": id % 3}})).collect();
    assert_kept(def, &rows, &["id", "next.id"]);
}

#[test]
fn every_table_of_the_catalog_has_an_arrow_type() {
    for revision in Revision::all().step_by(70).chain([Revision::newest()]) {
        for def in revision.layout().tables() {
            assert!(!arrow_schema(def, revision, &[]).unwrap().fields().is_empty(), "{def:?}");
        }
    }
}
