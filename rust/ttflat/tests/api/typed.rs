//! Reading a `Binary` through flatc's typed readers.

use std::error::Error as _;

use ttflat::build::{Builder, Value};
use ttflat::generated::{common, flatbuffers, metal, ttnn};
use ttflat::system::system_desc;
use ttflat::{Binary, ErrorKind, OpenOptions, Result, Revision, rewrite};

use crate::samples::{PROGRAM, build, open, refusal};

/// A file in which each of `count` programs lists one tensor `count` times.
fn shared_tensors(count: usize) -> Result<Binary> {
    let mut builder = Builder::new(Revision::newest());
    let tensor = builder.create_table("tt.target.ttnn.TensorRef", &Value::map([]))?;
    let inputs = Value::map([("inputs", vec![tensor; count].into())]);
    let program = builder.create_table("tt.target.ttnn.Program", &inputs)?;
    let fields = [("programs", vec![program; count].into())];
    let root = builder.create_table("tt.target.ttnn.TTNNBinary", &Value::map(fields))?;
    open(builder.finish(root)?)
}

#[test]
fn the_root_is_read_in_place_and_only_as_its_own_kind() -> Result<()> {
    let binary = open(&build(PROGRAM)?)?;
    let root: ttnn::TTNNBinary = binary.root_as()?;
    let name = root.programs().unwrap().get(0).name().unwrap();
    assert_eq!(name, "mélange");
    assert!(binary.bytes().as_ptr_range().contains(&name.as_ptr()));
    refusal(binary.root_as::<metal::TTMetalBinary>(), "found a .ttnn file");
    Ok(())
}

#[test]
fn an_earlier_layout_must_be_converted_first() -> Result<()> {
    let old = system_desc("n300", "2025-12-01".parse()?)?;
    let error = refusal(old.root_as::<common::SystemDescRoot>(), "convert it");
    assert!(matches!(error.kind(), ErrorKind::Revision));
    let new = rewrite::convert(&old, Revision::newest())?.binary;
    let system = new.root_as::<common::SystemDescRoot>()?.system_desc().unwrap();
    assert_eq!(system.chip_descs().unwrap().len(), 2);
    Ok(())
}

#[test]
fn a_file_that_was_not_verified_is_verified_now() -> Result<()> {
    let mut bytes = build(PROGRAM)?;
    let end = bytes.windows(6).position(|window| window == b"lange\0").unwrap() + 5;
    bytes[end] = b'!';
    let binary = Binary::from_bytes(bytes, OpenOptions { verify: false, revision: None })?;
    let error = refusal(binary.root_as::<ttnn::TTNNBinary>(), "flatc's verifier");
    assert!(error.source().is_some());
    Ok(())
}

#[test]
fn sharing_is_limited_by_the_size_of_the_file_and_not_by_flatcs_count() -> Result<()> {
    let large = shared_tensors(1001)?;
    assert!(flatbuffers::size_prefixed_root::<ttnn::TTNNBinary>(large.bytes()).is_err());
    assert_eq!(large.root_as::<ttnn::TTNNBinary>()?.programs().unwrap().len(), 1001);

    let bomb = shared_tensors(5000)?;
    let error = bomb.root_as::<ttnn::TTNNBinary>().unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::Limit));
    Ok(())
}
