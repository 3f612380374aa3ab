//! The templates against the general path, and both against the encoder.

use std::sync::Arc;

use arrow_array::types::{Int16Type, Int64Type};
use arrow_array::{DictionaryArray, Float64Array, Int64Array, ListArray, UInt32Array};

use super::*;
use crate::batch::{Batch, LoadOptions, MessageType, dumps_rows};
use crate::json::{self, JsonOptions};
use crate::write::Value;

const ROWS: usize = 700;

fn message_type() -> MessageType {
    MessageType::new("tt.target.ttnn.RepeatInterleaveOp", Some(Revision::newest())).unwrap()
}

/// Columns with small values, so that defaults and equal tables occur, and with nulls.
fn random_columns(seed: u64) -> Columns {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut number = |limit| (random.u8(..5) > 0).then(|| random.i64(0..limit));
    let mut columns = Columns::new();
    let mut add = |path, array| columns.insert(path, Column::Array(array)).unwrap();
    for (id, shape) in
        [("input.global_id", "input.desc.shape"), ("out.global_id", "out.desc.shape")]
    {
        add(id, Arc::new(Int64Array::from_iter((0..ROWS).map(|_| number(3)))));
        let shapes = (0..ROWS)
            .map(|_| Some((0..number(4)?).map(|_| number(2).or(Some(7))).collect::<Vec<_>>()));
        add(shape, Arc::new(ListArray::from_iter_primitive::<Int64Type, _, _>(shapes)));
    }
    add("repeats", Arc::new(UInt32Array::from_iter_values((0..ROWS as u32).map(|row| row % 3))));
    let names = (0..ROWS).map(|_| number(2).map(|index| ["DRAM", "L1"][index as usize]));
    add("memory_config.buffer_type", Arc::new(DictionaryArray::<Int16Type>::from_iter(names)));
    columns
        .insert("input.desc.layout.memory_desc.tile_shape", Column::Constant([32, 32].into()))
        .unwrap();
    columns
}

fn as_json(bytes: Vec<u8>) -> Vec<Vec<u8>> {
    let batch = Batch::from_bytes(bytes, message_type(), LoadOptions::default()).unwrap();
    batch
        .iter()
        .map(|table| json::to_vec(table.unwrap(), JsonOptions::default()).unwrap())
        .collect()
}

#[test]
fn templates_give_the_bytes_of_the_general_path() {
    let ty = message_type();
    for seed in 0..4 {
        let columns = random_columns(seed);
        let plan = Plan::new(ty.def, ty.revision, &columns.source, ROWS).unwrap();
        assert!(plan.keys.as_ref().unwrap().number().1.len() < ROWS * 3 / 4, "shapes must repeat");
        let general = Chunk::new(Plan { keys: None, ..plan }, 0).unwrap();
        let mut expected = vec![0xAA; general.size()];
        general.write(&mut expected);
        assert!(dumps_columns(ty.def, ty.revision, &columns).unwrap() == expected);
    }
}

#[test]
fn columns_give_the_values_that_rows_give() {
    let ty = message_type();
    let columns = random_columns(9);
    let rows = (0..ROWS).map(|row| columns.source.value(row).unwrap());
    let expected = as_json(dumps_rows::<Value>(ty.def, ty.revision, rows).unwrap());
    assert!(as_json(dumps_columns(ty.def, ty.revision, &columns).unwrap()) == expected);
}

#[test]
fn a_wrong_value_is_named_by_its_row_and_path() {
    let ty = message_type();
    let refusal = |array| {
        let mut columns = Columns::new();
        columns.insert("out.global_id", Column::Array(array)).unwrap();
        dumps_columns(ty.def, ty.revision, &columns).unwrap_err().path()
    };
    assert_eq!(
        refusal(Arc::new(Int64Array::from(vec![1, 2, -3, -4]))),
        "rows[2].RepeatInterleaveOp.out.global_id"
    );
    assert_eq!(
        refusal(Arc::new(Float64Array::from(vec![None, Some(1.0)]))),
        "rows[1].RepeatInterleaveOp.out.global_id"
    );
}
