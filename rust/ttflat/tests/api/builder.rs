//! Building by field name, checked with flatc's readers.

use ttflat::build::{Builder, Value, dumps_table};
use ttflat::generated::{common, flatbuffers, r4b6791a342, ttnn};
use ttflat::{ErrorKind, Result, Revision};

use crate::samples::refusal;

const OPERATION: &str = "tt.target.ttnn.Operation";
const REPEAT: &str = "tt.target.ttnn.RepeatInterleaveOp";
const TENSOR: &str = "tt.target.ttnn.TensorRef";

fn repeats_of(message: &[u8]) -> u32 {
    let operation = flatbuffers::size_prefixed_root::<ttnn::Operation>(message).unwrap();
    operation.type__as_repeat_interleave_op().unwrap().repeats()
}

#[test]
fn a_table_builder_keeps_its_union_in_either_order() -> Result<()> {
    let tag = ("type_type", Value::from("RepeatInterleaveOp"));
    let body = ("type", Value::map([("repeats", 3.into())]));
    for parts in [[&tag, &body], [&body, &tag]] {
        let mut builder = Builder::new(Revision::newest());
        let mut table = builder.start(OPERATION)?;
        for (name, value) in parts {
            builder.add(&mut table, name, value)?;
        }
        let operation = builder.end_table(&table)?;
        assert_eq!(repeats_of(builder.finish(operation)?), 3);
    }
    Ok(())
}

#[test]
fn an_offset_implies_its_tag_and_half_a_union_is_refused() -> Result<()> {
    let mut builder = Builder::new(Revision::newest());
    let mut table = builder.start(OPERATION)?;
    builder.add(&mut table, "type_type", &Value::from("RepeatInterleaveOp"))?;
    refusal(builder.end_table(&table), "type_type is given, but this is not");

    let body = builder.create_table(REPEAT, &Value::map([("repeats", 5.into())]))?;
    let operation = builder.create_table(OPERATION, &Value::map([("type", body.into())]))?;
    assert_eq!(repeats_of(builder.finish(operation)?), 5);
    Ok(())
}

#[test]
fn one_offset_is_stored_once() -> Result<()> {
    let mut builder = Builder::new(Revision::newest());
    let tensor = builder.create_table(TENSOR, &Value::map([("global_id", 7.into())]))?;
    let fields = Value::map([("input", tensor.into()), ("out", tensor.into())]);
    let repeat = builder.create_table(REPEAT, &fields)?;
    let message = builder.finish(repeat)?;
    let repeat = flatbuffers::size_prefixed_root::<ttnn::RepeatInterleaveOp>(message).unwrap();
    assert_eq!(repeat.out().unwrap().global_id(), 7);
    assert_eq!(repeat.input().unwrap()._tab.loc(), repeat.out().unwrap()._tab.loc());
    Ok(())
}

#[test]
fn an_offset_is_good_only_for_its_own_table_and_message() -> Result<()> {
    let mut builder = Builder::new(Revision::newest());
    let tensor = builder.create_table(TENSOR, &Value::map([]))?;
    let as_config = Value::map([("memory_config", tensor.into())]);
    let error = refusal(builder.create_table(REPEAT, &as_config), "found the offset of a");
    assert!(matches!(error.kind(), ErrorKind::Type));
    assert_eq!(error.path(), "RepeatInterleaveOp.memory_config");

    let as_input = Value::map([("input", tensor.into())]);
    refusal(Builder::new(Revision::newest()).create_table(REPEAT, &as_input), "another builder");
    assert!(builder.create_table(REPEAT, &as_input).is_ok());
    builder.reset();
    refusal(builder.create_table(REPEAT, &as_input), "before its reset");
    Ok(())
}

#[test]
fn a_refused_value_leaves_the_table_builder_as_it_was() -> Result<()> {
    let mut builder = Builder::new(Revision::newest());
    let mut table = builder.start(REPEAT)?;
    builder.add(&mut table, "repeats", &Value::from(2))?;
    refusal(builder.add(&mut table, "repeats", &Value::from(-1)), "expected 0 to 4294967295");
    refusal(builder.add(&mut table, "repeat", &Value::from(1)), "has no field \"repeat\"");
    let repeat = builder.end_table(&table)?;
    let message = builder.finish(repeat)?;
    let repeat = flatbuffers::size_prefixed_root::<ttnn::RepeatInterleaveOp>(message).unwrap();
    assert_eq!(repeat.repeats(), 2);
    Ok(())
}

#[test]
fn each_revision_gets_its_own_layout() -> Result<()> {
    const MEMORY: &str = "tt.target.ttnn.MemoryDesc";
    let fields = [("tile_shape", [16, 32].into()), ("data_type", "BFloat16".into())];
    let newest = Revision::newest();
    let message = dumps_table(newest.table(MEMORY)?, &Value::map(fields.clone()), newest)?;
    let desc = flatbuffers::size_prefixed_root::<ttnn::MemoryDesc>(&message).unwrap();
    assert_eq!(desc.tile_shape(), Some(&common::Dim2d::new(16, 32)));
    assert_eq!(desc.data_type(), common::DataType::BFloat16);

    let with_size = Value::map(fields.into_iter().chain([("size", 2048.into())]));
    let error = refusal(dumps_table(newest.table(MEMORY)?, &with_size, newest), "4b6791a342");
    assert!(matches!(error.kind(), ErrorKind::Revision));
    let old: Revision = "4b6791a342".parse()?;
    let message = dumps_table(old.table(MEMORY)?, &with_size, old)?;
    let desc = flatbuffers::size_prefixed_root::<r4b6791a342::ttnn::MemoryDesc>(&message).unwrap();
    assert_eq!(desc.size(), 2048);
    assert_eq!(desc.data_type(), r4b6791a342::common::DataType::BFloat16);
    Ok(())
}
