//! Whether programs fit the machine that they were compiled for.

use std::cell::LazyCell;
use std::sync::Arc;

use foldhash::HashMap;
use ttflat_flat::Binary;
use ttflat_support::{Kind, Result, Severity, cancel};
use ttflat_tensor::model::{BufferType, TensorDesc};

use super::capacity::{Capacity, DeviceMemory, Footprint, byte_size};
use super::usage::{Lifetime, called_programs, lifetimes, usage};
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
    let descriptors = descriptors(flows);
    let mut limits = limits(binary)?;
    // Where all tensors fit at once, it does not matter when each is live.
    limits.retain(|limit| limit.total(&descriptors) > limit.capacity.bytes_per_bank);
    if limits.is_empty() {
        return Ok(Vec::new());
    }
    let lifetimes: Vec<_> = flows.iter().map(lifetimes).collect();
    let called = called_programs(flows);
    let is_all_read = flows.iter().all(|flow| flow.unknown_operations() == 0);
    let mut problems = Vec::<CapacityProblem>::new();
    // The place in `problems` of the one problem that a program has with a memory.
    let mut places = HashMap::default();
    for limit in limits {
        cancel::check()?;
        let footprints: HashMap<_, _> = descriptors
            .iter()
            .map(|(&address, (desc, _))| (address, limit.footprint(desc)))
            .collect();
        let footprint =
            |lifetime: &Lifetime<'_, '_>| footprints[&Arc::as_ptr(&lifetime.tensor.desc)];
        let certain_footprint = |lifetime: &Lifetime<'_, '_>| {
            if limit.is_certain(lifetime) { footprint(lifetime) } else { Footprint::default() }
        };
        let all = usage(flows, &lifetimes, footprint);
        let certain = LazyCell::new(|| usage(flows, &lifetimes, certain_footprint));
        for program in (0..flows.len()).filter(|program| !called.contains(program)) {
            let (peak, operation) = all[program].peak(|footprint| footprint.per_bank);
            if peak <= limit.capacity.bytes_per_bank {
                continue;
            }
            let (least, _) = certain[program].peak(|footprint| footprint.per_bank);
            let doubt = if !is_all_read {
                Some("unless an operation that could not be read frees some")
            } else if least > limit.capacity.bytes_per_bank {
                None
            } else if limit.memory == DeviceMemory::Dram {
                Some("unless its inputs are spread over several chips, or results are views")
            } else {
                Some("unless results are views of their operands")
            };
            let severity = if doubt.is_some() { Severity::Warning } else { Severity::Error };
            let message = limit.describe(peak, doubt);
            let problem = CapacityProblem { program, operation, severity, message };
            let place = *places.entry((program, limit.memory)).or_insert(problems.len());
            match problems.get_mut(place) {
                Some(earlier) if earlier.severity == Severity::Warning && doubt.is_none() => {
                    *earlier = problem;
                }
                Some(_) => {}
                None => problems.push(problem),
            }
        }
    }
    Ok(problems)
}

/// Descriptors by their address, each with an upper bound on how many lifetimes use it.
type Descriptors<'f> = HashMap<*const TensorDesc, (&'f TensorDesc, u64)>;

/// The descriptors of all tensors that have a lifetime. Many tensors share one.
fn descriptors<'f>(flows: &'f [Dataflow<'_>]) -> Descriptors<'f> {
    let mut descriptors = Descriptors::default();
    for flow in flows {
        let is_ttnn = flow.program.is_ttnn();
        let uses = flow.operations.iter().flat_map(|operation| &operation.uses);
        for used in uses.filter(|used| used.is_result || !is_ttnn).chain(&flow.inputs) {
            let desc = &used.tensor.desc;
            descriptors.entry(Arc::as_ptr(desc)).or_insert((desc, 0)).1 += 1;
        }
    }
    descriptors
}

/// What a TTNN runtime keeps of each core's L1, beyond what the system descriptor reserves. This
/// was measured with jax-tt-plugin 0.1.3 on a mock Blackhole. tt-mlir's own default is 64 KiB.
const RUNTIME_RESERVE: u64 = 128 << 10;

/// A limit that live tensors must stay within.
struct Limit {
    memory: DeviceMemory,
    capacity: Capacity,
    /// Whether [`RUNTIME_RESERVE`] was taken off. The tensors of the small region lie in there.
    is_after_reserve: bool,
}

fn limits(binary: &Binary) -> Result<Vec<Limit>> {
    let mut limits = Vec::new();
    for memory in [DeviceMemory::Dram, DeviceMemory::L1] {
        let Some(capacity) = Capacity::of(binary, memory)? else { continue };
        limits.push(Limit { memory, capacity, is_after_reserve: false });
        if memory == DeviceMemory::L1
            && binary.kind() == Kind::Ttnn
            && capacity.bytes_per_bank > RUNTIME_RESERVE
        {
            let capacity = Capacity {
                banks: capacity.banks + capacity.spare_banks,
                bytes_per_bank: capacity.bytes_per_bank - RUNTIME_RESERVE,
                ..capacity
            };
            limits.push(Limit { memory, capacity, is_after_reserve: true });
        }
    }
    Ok(limits)
}

impl Limit {
    fn footprint(&self, desc: &TensorDesc) -> Footprint {
        let is_small = desc.memory.config().is_some_and(|c| c.buffer_type == BufferType::L1Small);
        if DeviceMemory::of(desc) != Some(self.memory) || self.is_after_reserve && is_small {
            return Footprint::default();
        }
        Footprint::of(desc, Some(self.capacity)).unwrap_or_default()
    }

    /// An upper bound on the peak: what the fullest bank would hold if no tensor were freed.
    fn total(&self, descriptors: &Descriptors<'_>) -> u64 {
        let size = |&(desc, count)| self.footprint(desc).per_bank.saturating_mul(count);
        descriptors.values().map(size).fold(0, u64::saturating_add)
    }

    /// Whether a tensor surely takes some of this chip's memory.
    fn is_certain(&self, lifetime: &Lifetime<'_, '_>) -> bool {
        let is_dram_input = self.memory == DeviceMemory::Dram && lifetime.defined_by.is_none();
        !is_dram_input && !lifetime.may_be_view
    }

    fn describe(&self, peak: u64, doubt: Option<&str>) -> String {
        let room = self.capacity.bytes_per_bank;
        format!(
            "it cannot fit in {}{}: live tensors take {} of the fullest {}, which is {:.1}% of \
             the {} that {}",
            self.memory.name(),
            doubt.map(|doubt| format!(", {doubt}")).unwrap_or_default(),
            byte_size(peak),
            if self.memory == DeviceMemory::L1 { "core" } else { "bank" },
            100.0 * peak as f64 / room as f64,
            byte_size(room),
            if self.is_after_reserve { "the runtime leaves of it" } else { "it has" },
        )
    }
}
