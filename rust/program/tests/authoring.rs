//! Tests that write programs with the Rust API, and read them back as dataflow.

use ttflat_catalog::{Binary, OpenOptions, Revision};
use ttflat_program::author::{
    Contents, Handle, Kernel, MatmulOptions, MetalProgram, Placement, Processor, Programs,
    Reduction, System, TtnnProgram, assemble,
};
use ttflat_program::check::findings;
use ttflat_program::model::dataflows;
use ttflat_support::{ErrorKind, Result};
use ttflat_tensor::model::{DataType, Layout, Memory, TensorDesc};

fn tiles(shape: &[i64], dtype: DataType) -> TensorDesc {
    TensorDesc::new(shape, dtype, Layout::TILE, Memory::dram())
}

/// Writes `programs` to a binary, then reopens the bytes so that the verifier checks them.
fn saved(programs: Programs<'_>) -> Result<Binary> {
    let contents = Contents::new(programs, System::Preset("p150"));
    let binary = assemble(&contents, Revision::newest())?.accept(&[])?;
    Binary::from_bytes(binary.bytes().clone(), OpenOptions::default())
}

/// Finishes `program` with `output` as its output, and asserts that `check` finds nothing. Returns
/// the names of the program's operations.
fn names(mut program: TtnnProgram, output: &Handle) -> Result<Vec<String>> {
    program.output(output)?;
    let binary = saved(Programs::Ttnn(vec![&program]))?;
    assert_eq!(findings(&binary)?, []);
    let flows = dataflows(&binary)?;
    let read_back = &flows[0].outputs[0].tensor;
    assert_eq!((read_back.id, &*read_back.desc), (output.id(), output.desc()));
    let names = flows[0].operations.iter().filter_map(|operation| operation.name);
    Ok(names.map(|name| name.trim_start_matches("ttnn.").to_owned()).collect())
}

#[test]
fn shapes_are_inferred_along_a_chain() -> Result<()> {
    let mut program = TtnnProgram::new("main", false)?;
    let x = program.input(&tiles(&[2, 32, 64], DataType::BFloat16))?;
    let weight = program.input(&tiles(&[64, 96], DataType::BFloat16))?;
    let x = program.linear(&x, &weight, None, &MatmulOptions::default())?;
    let x = program.reshape(&x, &[2, 32, 3, -1])?;
    let x = program.permute(&x, &[2, 0, 1, 3])?;
    let x = program.reduce(Reduction::Mean, &x, Some(&[-1]), false, None)?;
    assert_eq!(x.desc(), &tiles(&[3, 2, 32], DataType::BFloat16));
    assert_eq!(names(program, &x)?, ["linear", "reshape", "permute", "mean"]);
    Ok(())
}

#[test]
fn integers_are_divided_as_floats() -> Result<()> {
    let mut program = TtnnProgram::new("main", false)?;
    let a = program.input(&tiles(&[32, 32], DataType::Int32))?;
    let b = program.input(a.desc())?;
    let quotient = program.binary("divide", &a, &b)?;
    assert_eq!(quotient.desc(), &a.desc().with_dtype(DataType::Float32));
    assert_eq!(names(program, &quotient)?, ["typecast", "typecast", "divide"]);
    Ok(())
}

#[test]
fn what_cannot_run_is_an_error_unless_the_program_is_not_strict() -> Result<()> {
    let mut program = TtnnProgram::new("main", false)?;
    let int8 = tiles(&[32, 32], DataType::Int8);
    assert!(program.input(&int8).is_err_and(|error| error.message().contains("cannot run")));
    program.set_strict(false);
    program.input(&int8).map(drop)
}

#[test]
fn a_call_that_fails_halfway_adds_nothing() -> Result<()> {
    let mut program = TtnnProgram::new("main", false)?;
    let rows = tiles(&[32, 64], DataType::Float32).with_layout(Layout::RowMajor);
    let x = program.input(&rows)?;
    let short_weight = program.input(&rows.with_shape(&[5]))?;
    // `layer_norm` adds operations to tile both operands before it checks the weight's length, so
    // the failure must undo them.
    let error = program.layer_norm(&x, Some(&short_weight), None, 1e-5).unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::Value));
    assert_eq!(program.operation_count(), 0);
    let y = program.unary("relu", &x, None)?;
    assert!(program.unary("relu", &x, Some(0.5)).unwrap_err().to_string().contains("no parameter"));
    assert_eq!(y.id(), short_weight.id() + 1);
    assert_eq!(names(program, &y)?, ["relu"]);
    Ok(())
}

#[test]
fn a_freed_or_foreign_tensor_is_refused() -> Result<()> {
    let mut program = TtnnProgram::new("main", false)?;
    let mut other = TtnnProgram::new("other", false)?;
    let x = program.input(&tiles(&[32, 32], DataType::Float32))?;
    other.input(x.desc())?;
    assert!(other.unary("exp", &x, None).unwrap_err().to_string().contains("another program"));
    program.deallocate(&x, false)?;
    assert!(program.unary("exp", &x, None).unwrap_err().to_string().contains("deallocated"));
    Ok(())
}

#[test]
fn a_metal_buffer_takes_the_address_of_one_that_was_freed() -> Result<()> {
    let desc = tiles(&[64, 64], DataType::BFloat16);
    let mut program = MetalProgram::new("main", false)?;
    let first = program.buffer(&desc, Placement::default())?;
    let second = program.buffer(&desc, Placement::default())?;
    program.deallocate(&first)?;
    let third = program.buffer(&desc, Placement::default())?;
    program.launch(&[Kernel::new("", Processor::Reader)], &[second, third])?;

    let binary = saved(Programs::Metal(vec![&program]))?;
    assert_eq!(findings(&binary)?, []);
    let mut addresses = Vec::new();
    for created in dataflows(&binary)?[0].operations.iter().flat_map(|command| command.results()) {
        addresses.push(created.tensor.reference.unwrap().int("address")?.unwrap());
    }
    assert!(addresses[0] < addresses[1]);
    assert_eq!(addresses[2..], [addresses[0]]);
    Ok(())
}
