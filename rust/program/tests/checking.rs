//! Tests of `check`. Most start from a valid file, and break one field of one table.

use serde_json::{Value, json};
use ttflat_catalog::{Binary, Revision};
use ttflat_program::author::{Contents, Programs, System, TtnnProgram, assemble};
use ttflat_program::check::findings;
use ttflat_program::inspect::OperationRange;
use ttflat_program::model::dataflows;
use ttflat_program::rewrite::{SliceOptions, replace, slice};
use ttflat_support::{Finding, Result, Severity};
use ttflat_tensor::model::{DataType, Layout, Memory, TensorDesc};

/// Builds a file whose one program runs a softmax, a reshape, a permute, a deallocation and an exp,
/// in that order.
fn sample(dtype: DataType) -> Result<Binary> {
    let mut program = TtnnProgram::new("main", false)?;
    program.set_strict(false);
    let x = program.input(&TensorDesc::new(&[32, 64], dtype, Layout::TILE, Memory::dram()))?;
    let y = program.softmax(&x, 1, false, None)?;
    let y = program.reshape(&y, &[2, 32, 32])?;
    let y = program.permute(&y, &[1, 0, 2])?;
    program.deallocate(&x, false)?;
    let y = program.unary("exp", &y, None)?;
    program.output(&y)?;
    let contents = Contents::new(Programs::Ttnn(vec![&program]), System::Preset("n150"));
    assemble(&contents, Revision::newest())?.accept(&[])
}

/// Sets `fields` on the sample's operation at `index`, and returns what `check` then finds.
fn findings_after(index: usize, fields: &Value) -> Result<Vec<Finding>> {
    let binary = sample(DataType::Float32)?;
    let body = dataflows(&binary)?[0].operations[index].table().unwrap();
    findings(&replace(&binary, 0, &[(body, fields)])?)
}

#[test]
fn a_program_and_each_of_its_slices_pass() -> Result<()> {
    let binary = sample(DataType::Float32)?;
    for start in 0..5 {
        for stop in start + 1..=5 {
            let range = OperationRange { start: Some(start), stop: Some(stop) };
            assert_eq!(
                findings(&slice(&binary, &SliceOptions { range, ..SliceOptions::default() })?)?,
                []
            );
        }
    }
    Ok(())
}

#[test]
fn each_fault_is_one_error_at_its_operation() -> Result<()> {
    for (index, fields, rule, name) in [
        (0, json!({"dimension": 2}), "axis", "ttnn.softmax"),
        (1, json!({"shape": [3, 32, 32]}), "shape", "ttnn.reshape"),
        (1, json!({"shape": null}), "missing-field", "ttnn.reshape"),
        (2, json!({"permutation": [1, 1, 2]}), "axis", "ttnn.permute"),
        (2, json!({"permutation": [0, 1, 2]}), "shape", "ttnn.permute"),
        (4, json!({"type": "LeakyRelu"}), "missing-field", "ttnn.leaky_relu"),
        (4, json!({"type": "BitwiseNot"}), "type", "ttnn.bitwise_not"),
    ] {
        let found = findings_after(index, &fields)?;
        let [finding] = &found[..] else { panic!("{fields} gave {found:?}") };
        assert_eq!((finding.severity, finding.rule), (Severity::Error, rule), "{fields}");
        assert_eq!((finding.operation, finding.name.as_deref()), (Some(index), Some(name)));
        assert_eq!(finding.program.as_deref(), Some("main"));
    }
    Ok(())
}

#[test]
fn a_tensor_must_be_live_where_it_is_used() -> Result<()> {
    for (id, rule) in [(4, "use-after-free"), (99, "undefined-tensor")] {
        let binary = sample(DataType::Float32)?;
        let flows = dataflows(&binary)?;
        let freed = flows[0].operations[3].table().unwrap();
        let reference = json!({"in": {"global_id": id}});
        let found = findings(&replace(&binary, 0, &[(freed, &reference)])?)?;
        assert!(found.iter().any(|finding| finding.rule == rule), "{found:?}");
    }
    Ok(())
}

#[test]
fn a_type_that_the_runtime_lacks_is_written_and_reported() -> Result<()> {
    let found = findings(&sample(DataType::Float16)?)?;
    assert!(!found.is_empty());
    assert!(found.iter().all(|finding| finding.message.contains("no tensors of float16")));
    Ok(())
}
