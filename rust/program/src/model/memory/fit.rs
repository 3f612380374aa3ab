//! Whether programs fit the machine that they were compiled for.

use foldhash::HashSet;
use ttflat_flat::Binary;
use ttflat_support::{Result, Severity};

use super::capacity::{Capacity, DeviceMemory, Footprint, byte_size};
use super::usage::{Lifetime, lifetimes, usage};
use crate::model::dataflow::Dataflow;

/// A program whose live tensors exceed a memory.
#[derive(Clone, Debug)]
pub struct CapacityProblem {
    /// The number of the program.
    pub program: usize,
    /// The operation at which they take the most, or `None` if the inputs alone do.
    pub operation: Option<usize>,
    /// An error if it cannot fit, or a warning if that depends on something that is not known.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
}

/// The problems of `flows`, which are all the programs of `binary`. A program that another one
/// calls is counted in that one, and has no problem of its own.
///
/// Three things make a problem only a warning: an operation that could not be read, which may free
/// tensors; a result that may be a view; and inputs in DRAM, which the caller places, and may
/// spread over more chips than the file was compiled for.
pub fn capacity_problems(binary: &Binary, flows: &[Dataflow<'_>]) -> Result<Vec<CapacityProblem>> {
    let lifetimes: Vec<_> = flows.iter().map(lifetimes).collect();
    let mut called = HashSet::default();
    for flow in flows {
        let callees = flow.operations.iter().flat_map(|operation| &operation.callees);
        called.extend(callees.copied().filter(|&callee| callee != flow.program.index));
    }
    let is_all_read = flows.iter().all(|flow| flow.unknown_operations() == 0);
    let mut problems = Vec::new();
    for memory in [DeviceMemory::Dram, DeviceMemory::L1] {
        let Some(capacity) = Capacity::of(binary, memory)? else { continue };
        let footprint = |lifetime: &Lifetime<'_, '_>| {
            let desc = &lifetime.tensor.desc;
            let is_here = DeviceMemory::of(desc) == Some(memory);
            is_here.then(|| Footprint::of(desc, Some(capacity))).flatten().unwrap_or_default()
        };
        let certain_footprint = |lifetime: &Lifetime<'_, '_>| {
            let is_callers = memory == DeviceMemory::Dram && lifetime.defined_by.is_none();
            if is_callers || lifetime.may_be_view {
                Footprint::default()
            } else {
                footprint(lifetime)
            }
        };
        let mut certain = None;
        for (program, all) in usage(flows, &lifetimes, footprint).iter().enumerate() {
            let (peak, operation) = all.peak(|footprint| footprint.per_bank);
            if peak <= capacity.bytes_per_bank || called.contains(&program) {
                continue;
            }
            let certain =
                certain.get_or_insert_with(|| usage(flows, &lifetimes, certain_footprint));
            let (least, _) = certain[program].peak(|footprint| footprint.per_bank);
            let doubt = if !is_all_read {
                Some("unless an operation that could not be read frees some")
            } else if least > capacity.bytes_per_bank {
                None
            } else if memory == DeviceMemory::Dram {
                Some("unless its inputs are spread over several chips, or results are views")
            } else {
                Some("unless results are views of their operands")
            };
            let severity = if doubt.is_some() { Severity::Warning } else { Severity::Error };
            let message = describe(memory, peak, capacity, doubt);
            problems.push(CapacityProblem { program, operation, severity, message });
        }
    }
    Ok(problems)
}

fn describe(memory: DeviceMemory, peak: u64, capacity: Capacity, doubt: Option<&str>) -> String {
    let bank = if memory == DeviceMemory::L1 { "core" } else { "bank" };
    format!(
        "it cannot fit in {}{}: live tensors take {} of the fullest {bank}, which has {} ({:.1}%)",
        memory.name(),
        doubt.map(|doubt| format!(", {doubt}")).unwrap_or_default(),
        byte_size(peak),
        byte_size(capacity.bytes_per_bank),
        100.0 * peak as f64 / capacity.bytes_per_bank as f64,
    )
}
