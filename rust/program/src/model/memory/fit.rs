//! Whether a program's live tensors fit in a machine's memory, both for a file that is checked and
//! for a program that is being written.

use std::cell::LazyCell;
use std::sync::Arc;

use foldhash::HashMap;
use ttflat_catalog::{Binary, Kind};
use ttflat_support::{Result, Severity, cancel};
use ttflat_tensor::model::{BufferType, TensorDesc};

use super::footprint::{Capacity, DeviceMemory, Footprint, byte_size};
use super::usage::{Allocation, Lifetime, called_programs, lifetimes, usage};
use crate::model::dataflow::Dataflow;

/// A program whose live tensors do not fit in DRAM or L1.
#[derive(Clone, Debug)]
pub struct CapacityProblem {
    /// The index of the program.
    pub program: usize,
    /// The index of the operation at which memory use peaks, or `None` if the inputs alone reach
    /// the peak.
    pub operation: Option<usize>,
    /// `Error` if the program certainly does not fit. `Warning` if it might still fit, depending on
    /// facts that the file does not record.
    pub severity: Severity,
    /// The message for the user, with the peak usage and the capacity.
    pub message: String,
}

/// Finds the programs that do not fit the machine. `flows` are all the programs of `binary`. A
/// called program is counted in its caller, and is not reported by itself.
///
/// A problem is only a warning if the program might still fit. That is so if an unreadable
/// operation may free tensors, if some results may be views, or if the caller may spread the DRAM
/// inputs over more chips than the file was compiled for.
pub fn capacity_problems(binary: &Binary, flows: &[Dataflow<'_>]) -> Result<Vec<CapacityProblem>> {
    let descriptors = descriptors(flows);
    let mut limits = limits(binary)?;
    // If all tensors would fit at once, their lifetimes need not be computed.
    limits.retain(|limit| limit.total(&descriptors) > limit.capacity.bytes_per_bank);
    if limits.is_empty() {
        return Ok(Vec::new());
    }
    let lifetimes: Vec<_> = flows.iter().map(lifetimes).collect();
    let called = called_programs(flows);
    let is_all_read = flows.iter().all(|flow| flow.unknown_operations() == 0);
    let mut problems = Vec::<CapacityProblem>::new();
    // L1 can have two limits, but each program is reported at most once for each memory. This maps
    // a program and a memory to the index of their report in `problems`.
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
            if limit.is_certain(lifetime.allocation) {
                footprint(lifetime)
            } else {
                Footprint::default()
            }
        };
        let all = usage(flows, &lifetimes, footprint);
        let certain = LazyCell::new(|| usage(flows, &lifetimes, certain_footprint));
        for program in (0..flows.len()).filter(|program| !called.contains(program)) {
            let (peak, operation) = all[program].peak(|footprint| footprint.per_bank);
            if peak <= limit.capacity.bytes_per_bank {
                continue;
            }
            let (least, _) = certain[program].peak(|footprint| footprint.per_bank);
            let caveat = if !is_all_read {
                Some("unless an operation that could not be read frees some")
            } else if least > limit.capacity.bytes_per_bank {
                None
            } else if limit.memory == DeviceMemory::Dram {
                Some("unless its inputs are spread over several chips, or results are views")
            } else {
                Some("unless results are views of their operands")
            };
            let severity = if caveat.is_some() { Severity::Warning } else { Severity::Error };
            let message = limit.describe(peak, caveat);
            let problem = CapacityProblem { program, operation, severity, message };
            let place = *places.entry((program, limit.memory)).or_insert(problems.len());
            match problems.get_mut(place) {
                Some(earlier) if earlier.severity == Severity::Warning && caveat.is_none() => {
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
type DescriptorCounts<'f> = HashMap<*const TensorDesc, (&'f TensorDesc, u64)>;

/// Collects the descriptors of the tensors that can occupy memory: each program's inputs, plus its
/// operations' results (TTNN) or every buffer that its commands use (TTMetal). Each descriptor is
/// listed once, with the number of times it occurs.
fn descriptors<'f>(flows: &'f [Dataflow<'_>]) -> DescriptorCounts<'f> {
    let mut descriptors = DescriptorCounts::default();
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

/// The bytes of each core's L1 that a TTNN runtime keeps for itself, beyond those that the system
/// descriptor reserves. This was measured with jax-tt-plugin 0.1.3 on a mock Blackhole. tt-mlir's
/// own default is 64 KiB.
const RUNTIME_RESERVE: u64 = 128 << 10;

/// A limit that live tensors must stay within.
struct MemoryLimit {
    memory: DeviceMemory,
    capacity: Capacity,
    /// Whether [`RUNTIME_RESERVE`] was subtracted from the capacity. Tensors in `L1Small` lie
    /// inside that reserve, so they do not count against such a limit.
    is_after_reserve: bool,
}

fn limits(binary: &Binary) -> Result<Vec<MemoryLimit>> {
    let mut limits = Vec::new();
    for memory in [DeviceMemory::Dram, DeviceMemory::L1] {
        let Some(capacity) = Capacity::of(binary, memory)? else { continue };
        limits.push(MemoryLimit { memory, capacity, is_after_reserve: false });
        if memory == DeviceMemory::L1
            && binary.kind() == Kind::Ttnn
            && capacity.bytes_per_bank > RUNTIME_RESERVE
        {
            let capacity = Capacity {
                banks: capacity.banks + capacity.spare_banks,
                bytes_per_bank: capacity.bytes_per_bank - RUNTIME_RESERVE,
                ..capacity
            };
            limits.push(MemoryLimit { memory, capacity, is_after_reserve: true });
        }
    }
    Ok(limits)
}

impl MemoryLimit {
    fn footprint(&self, desc: &TensorDesc) -> Footprint {
        let is_small = desc.memory.config().is_some_and(|c| c.buffer_type == BufferType::L1Small);
        if DeviceMemory::of(desc) != Some(self.memory) || self.is_after_reserve && is_small {
            return Footprint::default();
        }
        Footprint::of(desc, Some(self.capacity)).unwrap_or_default()
    }

    /// An upper bound on the peak: what the fullest bank would hold if no tensor were freed.
    fn total(&self, descriptors: &DescriptorCounts<'_>) -> u64 {
        let size = |&(desc, count)| self.footprint(desc).per_bank.saturating_mul(count);
        descriptors.values().map(size).fold(0, u64::saturating_add)
    }

    /// Whether a tensor certainly takes memory of this chip. A view does not, and the caller may
    /// spread an input in DRAM over several chips.
    fn is_certain(&self, allocation: Allocation) -> bool {
        match allocation {
            Allocation::Input => self.memory != DeviceMemory::Dram,
            Allocation::Result => true,
            Allocation::PossibleView => false,
        }
    }

    fn describe(&self, peak: u64, caveat: Option<&str>) -> String {
        let room = self.capacity.bytes_per_bank;
        format!(
            "it cannot fit in {}{}: live tensors take {} of the fullest {}, which is {:.1}% of \
             the {} that {}",
            self.memory.name(),
            caveat.map(|caveat| format!(", {caveat}")).unwrap_or_default(),
            byte_size(peak),
            if self.memory == DeviceMemory::L1 { "core" } else { "bank" },
            100.0 * peak as f64 / room as f64,
            byte_size(room),
            if self.is_after_reserve { "the runtime leaves of it" } else { "it has" },
        )
    }
}

/// The size of a tensor, which a [`MemoryLog`] computes once for each descriptor. Recording an
/// allocation then takes only an addition.
#[derive(Clone, Copy)]
pub(crate) struct TensorSize {
    /// The index of the tensor's descriptor in [`MemoryLog::descriptors`].
    descriptor: u32,
    /// The memory that holds the tensor, or `None` for the host.
    memory: Option<DeviceMemory>,
    /// The bytes that the tensor occupies in the fullest bank of that memory.
    per_bank: u64,
}

/// The bytes that live tensors occupy in the fullest bank of DRAM or L1.
#[derive(Clone, Copy, Default)]
struct LiveBytes {
    all: u64,
    /// The part of `all` that belongs to tensors for which [`MemoryLimit::is_certain`] holds.
    certain: u64,
}

/// The state of a [`MemoryLog`] before an authoring call. If the call fails, the log is rolled back
/// to this state.
pub(crate) struct MemorySavepoint {
    inputs: usize,
    events: usize,
    live: [LiveBytes; 2],
}

/// The allocations and deallocations of a program that is being written.
///
/// Reading a large program back to find its [`lifetimes`] would take longer than writing it. So
/// authoring keeps this log, which takes four bytes for each event, and tests it against the same
/// [`MemoryLimit`]s that [`capacity_problems`] uses. The log also keeps a running total for one
/// chip, so that the authoring call that overfills a memory can fail immediately.
pub(crate) struct MemoryLog {
    descriptors: Vec<TensorDesc>,
    /// For each input, an index into `descriptors`. Inputs count as live from the start of the
    /// program, even if they were added later.
    inputs: Vec<u32>,
    /// For each allocation or deallocation in order, an index into `descriptors`. A deallocation
    /// also has the bit [`Self::FREED`] set.
    events: Vec<u32>,
    /// The chip's limits and the running totals, both indexed by [`DeviceMemory`].
    limits: [MemoryLimit; 2],
    live: [LiveBytes; 2],
}

impl MemoryLog {
    /// The bit that marks an event as a deallocation. No descriptor index reaches this bit, because
    /// a file has at most 2 GiB.
    const FREED: u32 = 1 << 31;

    /// An empty log whose running total is for a chip with these two memories.
    pub fn new(dram: Capacity, l1: Capacity) -> Self {
        let limit = |memory, capacity| MemoryLimit { memory, capacity, is_after_reserve: false };
        Self {
            descriptors: Vec::new(),
            inputs: Vec::new(),
            events: Vec::new(),
            limits: [limit(DeviceMemory::Dram, dram), limit(DeviceMemory::L1, l1)],
            live: Default::default(),
        }
    }

    /// Registers `desc` and computes its size. Reuse the result for every tensor with that
    /// descriptor.
    pub fn add_descriptor(&mut self, desc: TensorDesc) -> TensorSize {
        let memory = DeviceMemory::of(&desc);
        let capacity = memory.map(|memory| self.limits[memory as usize].capacity);
        // Treat a size that overflows as too large for any memory.
        let per_bank = Footprint::of(&desc, capacity).map_or(u64::MAX, |size| size.per_bank);
        self.descriptors.push(desc);
        TensorSize { descriptor: self.descriptors.len() as u32 - 1, memory, per_bank }
    }

    /// Records an allocation. Returns an error message if the live tensors could fit before this
    /// allocation, but now certainly do not.
    #[inline]
    pub fn allocate(&mut self, size: TensorSize, allocation: Allocation) -> Option<String> {
        let memory = size.memory? as usize;
        let is_input = allocation == Allocation::Input;
        if is_input { &mut self.inputs } else { &mut self.events }.push(size.descriptor);
        let (limit, live) = (&self.limits[memory], &mut self.live[memory]);
        let room = limit.capacity.bytes_per_bank;
        let did_fit = live.certain <= room;
        live.all = live.all.saturating_add(size.per_bank);
        if limit.is_certain(allocation) {
            live.certain = live.certain.saturating_add(size.per_bank);
        }
        (did_fit && live.certain > room).then(|| limit.describe(live.all, None))
    }

    /// Records a deallocation. The arguments must be the same as in the matching `allocate` call.
    pub fn free(&mut self, size: TensorSize, allocation: Allocation) {
        let Some(memory) = size.memory else { return };
        self.events.push(size.descriptor | Self::FREED);
        let live = &mut self.live[memory as usize];
        live.all = live.all.saturating_sub(size.per_bank);
        if self.limits[memory as usize].is_certain(allocation) {
            live.certain = live.certain.saturating_sub(size.per_bank);
        }
    }

    pub fn savepoint(&self) -> MemorySavepoint {
        MemorySavepoint { inputs: self.inputs.len(), events: self.events.len(), live: self.live }
    }

    pub fn roll_back(&mut self, savepoint: MemorySavepoint) {
        self.inputs.truncate(savepoint.inputs);
        self.events.truncate(savepoint.events);
        self.live = savepoint.live;
    }

    /// Whether the live tensors ever exceed the DRAM or L1 of the machine that `binary` targets. If
    /// not, and the program calls no other program, then [`capacity_problems`] would report nothing
    /// for this program.
    pub fn may_overflow(&self, binary: &Binary) -> Result<bool> {
        Ok(limits(binary)?.iter().any(|limit| self.peak(limit) > limit.capacity.bytes_per_bank))
    }

    /// The peak number of bytes that live tensors occupy in the fullest bank of `limit.memory`.
    fn peak(&self, limit: &MemoryLimit) -> u64 {
        let sizes: Vec<_> = self.descriptors.iter().map(|d| limit.footprint(d).per_bank).collect();
        let (mut live, mut peak) = (0_u64, 0);
        for &event in self.inputs.iter().chain(&self.events) {
            let size = sizes[(event & !Self::FREED) as usize];
            let is_freed = event & Self::FREED != 0;
            live = if is_freed { live.saturating_sub(size) } else { live.saturating_add(size) };
            peak = peak.max(live);
        }
        peak
    }
}
