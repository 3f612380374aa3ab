//! How much device memory a program's live tensors take over time, and whether they fit.
//!
//! The `memory` report, `check` and authoring all use this module to measure memory. [`Footprint`]
//! is the size of a tensor, [`Capacity`] is the room on a chip, and [`usage`] adds up the tensors
//! that are live at each operation.

use std::cell::LazyCell;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use ttflat_flat::Binary;
use ttflat_flat::read::Table;
use ttflat_support::{Kind, Result, Severity, cancel};
use ttflat_tensor::model::{BufferType, Memory, MemoryLayout, TensorDesc};

use super::dataflow::{Dataflow, Tensor};
use super::id_map::IdMap;
use super::ops::{OpSpec, ResultMemory, Role};

/// One of the two memories of a chip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DeviceMemory {
    /// The DRAM, with a bank for each channel.
    Dram,
    /// The L1, with a bank for each core.
    L1,
}

impl DeviceMemory {
    /// `DRAM` or `L1`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Dram => "DRAM",
            Self::L1 => "L1",
        }
    }

    /// The memory that holds a tensor, if it is known to be on the device.
    pub fn of(desc: &TensorDesc) -> Option<Self> {
        match desc.memory.config()?.buffer_type {
            BufferType::Dram | BufferType::Trace => Some(Self::Dram),
            BufferType::L1 | BufferType::L1Small => Some(Self::L1),
            BufferType::SystemMemory => None,
        }
    }
}

/// The room for tensors in one memory of one chip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capacity {
    /// The number of banks: DRAM has one for each channel, and L1 has one for each core.
    pub banks: u64,
    /// The number of L1 banks in one extra column of cores, not counted in `banks`. A runtime can
    /// put tensors there if it does not need that column for dispatch. This is 0 for DRAM.
    pub spare_banks: u64,
    /// The bytes of each bank that the runtime does not keep for itself.
    pub bytes_per_bank: u64,
    /// Each page is padded to a multiple of this many bytes.
    pub alignment: u64,
}

impl Capacity {
    /// The capacity of `memory` on the first chip in the system descriptor of `binary`. This is
    /// `None` if the file does not describe that memory.
    pub fn of(binary: &Binary, memory: DeviceMemory) -> Result<Option<Self>> {
        let Some(system) = binary.root()?.child(&["system_desc"])? else { return Ok(None) };
        let Some(chip) = system.tables("chip_descs")?.first().copied() else { return Ok(None) };
        let capacity = match memory {
            DeviceMemory::Dram => Self::of_dram(&chip)?,
            DeviceMemory::L1 => Self::of_l1(&chip)?,
        };
        Ok((capacity.bytes() > 0).then_some(capacity))
    }

    fn of_dram(chip: &Table<'_>) -> Result<Self> {
        let mut end = unsigned(chip.int("dram_unreserved_end")?);
        if end == 0 {
            end = unsigned(chip.int("dram_channel_size")?);
        }
        Ok(Self {
            banks: unsigned(chip.int("num_dram_channels")?),
            spare_banks: 0,
            bytes_per_bank: end.saturating_sub(unsigned(chip.int("dram_unreserved_base")?)),
            alignment: unsigned(chip.int("noc_dram_address_align_bytes")?).max(1),
        })
    }

    fn of_l1(chip: &Table<'_>) -> Result<Self> {
        let size = unsigned(chip.int("l1_size")?);
        let (rows, columns) = chip.field("grid_size")?.y_x().unzip();
        Ok(Self {
            banks: unsigned(rows) * unsigned(columns),
            spare_banks: unsigned(rows),
            bytes_per_bank: size.saturating_sub(unsigned(chip.int("l1_unreserved_base")?)),
            alignment: unsigned(chip.int("noc_l1_address_align_bytes")?).max(1),
        })
    }

    /// The total room in all banks, in bytes.
    pub fn bytes(&self) -> u64 {
        self.banks.saturating_mul(self.bytes_per_bank)
    }
}

/// Formats a number of bytes for display, such as `1.4 MiB`.
pub fn byte_size(bytes: u64) -> String {
    let power = (bytes.max(1).ilog2() / 10).min(4);
    if power == 0 {
        return format!("{bytes} bytes");
    }
    let unit = ["KiB", "MiB", "GiB", "TiB"][power as usize - 1];
    format!("{:.1} {unit}", bytes as f64 / (1_u64 << (10 * power)) as f64)
}

fn unsigned(number: Option<i64>) -> u64 {
    number.unwrap_or(0).max(0) as u64
}

/// The memory that one or more tensors take. Sums saturate rather than wrap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Footprint {
    /// The bytes in all banks together, padded to whole tiles and whole shards.
    pub bytes: u64,
    /// The bytes in the fullest bank, or 0 if the machine is not known.
    ///
    /// The runtime reserves a tensor's address range in every bank, even in banks that hold none of
    /// the tensor. So the `per_bank` values of several tensors can be summed, even if the tensors
    /// are sharded over different cores.
    pub per_bank: u64,
}

impl Footprint {
    /// The footprint of one tensor, or `None` if its descriptor is incomplete or its size
    /// overflows.
    pub fn of(desc: &TensorDesc, capacity: Option<Capacity>) -> Option<Self> {
        let shard = shard_of(desc);
        let bytes = match &shard {
            Some(shard) => shard_count(desc, shard)?.checked_mul(shard.padded_bytes()?)?,
            None => desc.padded_bytes()?,
        };
        let Some(capacity) = capacity else { return Some(Self { bytes, per_bank: 0 }) };
        let page = shard.as_ref().unwrap_or(desc).pages()?.bytes;
        let pages = desc.bytes_on_fullest_core(capacity.banks)?.checked_div(page).unwrap_or(0);
        let per_bank = pages.checked_mul(page.checked_next_multiple_of(capacity.alignment)?)?;
        Some(Self { bytes, per_bank })
    }

    fn plus(self, other: Self) -> Self {
        Self {
            bytes: self.bytes.saturating_add(other.bytes),
            per_bank: self.per_bank.saturating_add(other.per_bank),
        }
    }

    fn minus(self, other: Self) -> Self {
        Self {
            bytes: self.bytes.saturating_sub(other.bytes),
            per_bank: self.per_bank.saturating_sub(other.per_bank),
        }
    }

    /// The larger `bytes` and the larger `per_bank` of the two footprints.
    fn larger(self, other: Self) -> Self {
        Self { bytes: self.bytes.max(other.bytes), per_bank: self.per_bank.max(other.per_bank) }
    }
}

/// The descriptor of one shard of a sharded tensor.
fn shard_of(desc: &TensorDesc) -> Option<TensorDesc> {
    let Memory::Device(config) = &desc.memory else { return None };
    let shape = match (&config.shard_spec, &config.nd_shard_spec) {
        (Some(spec), _) if config.memory_layout != MemoryLayout::Interleaved => &spec.shape[..],
        (_, Some(spec)) => &spec.shape[..],
        _ => return None,
    };
    let shape: Vec<_> = shape.iter().map(|&length| length as i64).collect();
    Some(TensorDesc::new(&shape, desc.dtype, desc.layout, Memory::Unknown))
}

fn shard_count(desc: &TensorDesc, shard: &TensorDesc) -> Option<u64> {
    let mut lengths = desc.lengths()?;
    if desc.memory.config()?.shard_spec.is_some() {
        // A two-dimensional shard spec treats the tensor as one matrix, with all its padded rows
        // stacked.
        let width = lengths.pop().unwrap_or(1);
        let tile_height = usize::try_from(desc.layout.tile_shape().y()).ok()?;
        let mut height = lengths.pop().unwrap_or(1).checked_next_multiple_of(tile_height)?;
        for &length in &lengths {
            height = height.checked_mul(length)?;
        }
        lengths = [height, width].into_iter().collect();
    }
    let mut shard_lengths = shard.lengths()?;
    let mut count = 1_u64;
    for length in lengths.into_iter().rev() {
        let shard_length = shard_lengths.pop().unwrap_or(1);
        count =
            count.checked_mul((shard_length > 0).then(|| length.div_ceil(shard_length))? as u64)?;
    }
    Some(count)
}

/// How a tensor gets its memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Allocation {
    /// The tensor is an input, so the program's caller allocates it.
    Input,
    /// The tensor is a result with memory of its own.
    Result,
    /// The tensor is a result, but its operation need not move any data, so the runtime may return
    /// a view of the operand.
    PossibleView,
}

impl Allocation {
    /// Decides whether `result` needs memory of its own or may be a view of `operand`, which is the
    /// operation's first operand.
    pub(crate) fn of_result(
        spec: &OpSpec,
        operand: Option<&TensorDesc>,
        result: &TensorDesc,
    ) -> Self {
        let may_be_view = operand.is_some_and(|operand| match spec.memory {
            ResultMemory::ViewIfSameRows => {
                operand.shape.last() == result.shape.last()
                    && operand.padded_bytes() == result.padded_bytes()
            }
            ResultMemory::ViewIfSameDescriptor => operand == result,
            ResultMemory::Allocated | ResultMemory::Cached => false,
        });
        if may_be_view { Self::PossibleView } else { Self::Result }
    }
}

/// The span of operations during which a tensor occupies memory.
#[derive(Clone, Copy, Debug)]
pub struct Lifetime<'f, 'a> {
    /// The tensor that occupies the memory.
    pub tensor: &'f Tensor<'a>,
    /// The index of the operation that defines the tensor, or `None` for an input.
    pub defined_by: Option<usize>,
    /// The index of the operation that frees the tensor, or `None` if the tensor is never freed.
    pub freed_by: Option<usize>,
    /// How the tensor gets its memory.
    pub allocation: Allocation,
}

impl Lifetime<'_, '_> {
    /// Whether the tensor is live during `operation` or, given `None`, at the start of the program.
    pub fn is_live_at(&self, operation: Option<usize>) -> bool {
        self.defined_by <= operation && (self.freed_by.is_none() || operation < self.freed_by)
    }
}

/// The lifetimes of a program's tensors, in the order in which they begin.
pub fn lifetimes<'f, 'a>(flow: &'f Dataflow<'a>) -> Vec<Lifetime<'f, 'a>> {
    let mut lifetimes: Vec<Lifetime<'f, 'a>> = Vec::new();
    // For each live tensor: its index in `lifetimes`, and whether it can be freed. The runtime
    // never frees a cached result.
    let mut live = IdMap::default();
    for input in &flow.inputs {
        let tensor = &*input.tensor;
        if live.get(tensor.id).is_none() {
            live.insert(tensor.id, (lifetimes.len(), true));
            lifetimes.push(Lifetime {
                tensor,
                defined_by: None,
                freed_by: None,
                allocation: Allocation::Input,
            });
        }
    }
    for (index, operation) in flow.operations.iter().enumerate() {
        for used in &operation.uses {
            let tensor = &*used.tensor;
            match (live.get(tensor.id), used.role) {
                (Some(&(place, true)), Role::Frees) => {
                    lifetimes[place].freed_by = Some(index);
                    live.remove(tensor.id);
                }
                (Some(_), _) | (None, Role::Frees) => {}
                // A TTMetal buffer needs no defining command, so its lifetime starts at its first
                // use.
                (None, _) if used.is_result || !flow.program.is_ttnn() => {
                    let is_cached = operation.spec.memory == ResultMemory::Cached;
                    live.insert(tensor.id, (lifetimes.len(), !is_cached));
                    let operand = operation.operands().next().map(|used| &*used.tensor.desc);
                    lifetimes.push(Lifetime {
                        tensor,
                        defined_by: Some(index),
                        freed_by: None,
                        allocation: Allocation::of_result(operation.spec, operand, &tensor.desc),
                    });
                }
                (None, _) => {}
            }
        }
    }
    lifetimes
}

/// How much DRAM or L1 a program uses over time.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Usage {
    /// The footprint of the inputs, at the start of the program.
    pub start: Footprint,
    /// The footprint of the live tensors during each operation, including the tensors of any
    /// program that the operation calls.
    pub operations: Vec<Footprint>,
}

impl Usage {
    /// The peak usage, and the index of the first operation that reaches it. `figure` selects the
    /// number to compare, such as `bytes` or `per_bank`. The index is `None` if the inputs alone
    /// reach the peak.
    pub fn peak(&self, figure: impl Fn(&Footprint) -> u64) -> (u64, Option<usize>) {
        let mut peak = (figure(&self.start), None);
        for (index, footprint) in self.operations.iter().enumerate() {
            if figure(footprint) > peak.0 {
                peak = (figure(footprint), Some(index));
            }
        }
        peak
    }
}

/// Computes the memory usage of each program. `flows` must be all the programs of a file, and
/// `lifetimes[i]` must be the lifetimes of `flows[i]`.
///
/// `footprint` gives the size of a tensor. During a call, the called program's peak is added to the
/// caller's usage. That peak excludes the called program's inputs, which the caller already counts.
/// A recursive program is counted only once.
pub fn usage(
    flows: &[Dataflow<'_>],
    lifetimes: &[Vec<Lifetime<'_, '_>>],
    footprint: impl Fn(&Lifetime<'_, '_>) -> Footprint,
) -> Vec<Usage> {
    let mut usages = vec![Usage::default(); flows.len()];
    let mut own_peaks = vec![Footprint::default(); flows.len()];
    for program in callees_first(flows) {
        let operations = &flows[program].operations;
        let mut changes = vec![FootprintChange::default(); operations.len()];
        let mut inputs = Footprint::default();
        for lifetime in &lifetimes[program] {
            let size = footprint(lifetime);
            match lifetime.defined_by {
                Some(index) => changes[index].defined = changes[index].defined.plus(size),
                None => inputs = inputs.plus(size),
            }
            if let Some(change) = lifetime.freed_by.map(|index| &mut changes[index]) {
                let is_input = lifetime.defined_by.is_none();
                let freed = if is_input { &mut change.inputs_freed } else { &mut change.freed };
                *freed = freed.plus(size);
            }
        }

        let usage = &mut usages[program];
        usage.start = inputs;
        let mut own = Footprint::default();
        let mut own_peak = Footprint::default();
        for (operation, change) in operations.iter().zip(changes) {
            // A called program's peak already includes the call's results, so take the larger of
            // the two rather than their sum.
            let mut added = change.defined;
            for peak in operation.callees.iter().filter_map(|&callee| own_peaks.get(callee)) {
                added = added.larger(*peak);
            }
            inputs = inputs.minus(change.inputs_freed);
            let own_now = own.plus(added).minus(change.freed);
            usage.operations.push(own_now.plus(inputs));
            own_peak = own_peak.larger(own_now);
            own = own.plus(change.defined).minus(change.freed);
        }
        own_peaks[program] = own_peak;
    }
    usages
}

/// The indices of the programs that another program calls. Their tensors are counted in the
/// caller's usage.
pub fn called_programs(flows: &[Dataflow<'_>]) -> HashSet<usize> {
    let mut called = HashSet::default();
    for flow in flows {
        let callees = flow.operations.iter().flat_map(|operation| &operation.callees);
        called.extend(callees.copied().filter(|&callee| callee != flow.program.index));
    }
    called
}

/// The footprints of the tensors that one operation defines and frees.
#[derive(Clone, Copy, Default)]
struct FootprintChange {
    defined: Footprint,
    freed: Footprint,
    inputs_freed: Footprint,
}

/// The indices of all programs, with each program after the programs that it calls. An explicit
/// stack replaces recursion, because a chain of calls may be long enough to overflow the call
/// stack.
fn callees_first(flows: &[Dataflow<'_>]) -> Vec<usize> {
    let callees = |program: usize| flows[program].operations.iter().flat_map(|op| &op.callees);
    let mut order = Vec::with_capacity(flows.len());
    let mut is_visited = vec![false; flows.len()];
    let mut stack = Vec::new();
    for first in 0..flows.len() {
        if !std::mem::replace(&mut is_visited[first], true) {
            stack.push((first, callees(first)));
        }
        while let Some((program, remaining)) = stack.last_mut() {
            match remaining.find(|&&callee| is_visited.get(callee) == Some(&false)) {
                Some(&callee) => {
                    is_visited[callee] = true;
                    stack.push((callee, callees(callee)));
                }
                None => {
                    order.push(*program);
                    stack.pop();
                }
            }
        }
    }
    order
}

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

#[cfg(test)]
mod tests {
    use super::*;
    use ttflat_tensor::model::{DataType, Layout, MemoryConfig, Orientation, ShardSpec};

    const L1: Capacity =
        Capacity { banks: 64, spare_banks: 8, bytes_per_bank: 1 << 20, alignment: 16 };

    fn footprint(shape: &[i64], layout: Layout, config: MemoryConfig) -> (u64, u64) {
        let desc = TensorDesc::new(shape, DataType::BFloat16, layout, Memory::Device(config));
        let footprint = Footprint::of(&desc, Some(L1)).unwrap();
        (footprint.bytes, footprint.per_bank)
    }

    #[test]
    fn pages_are_padded_aligned_and_dealt_out() {
        let l1 = MemoryConfig::interleaved(BufferType::L1);
        assert_eq!(footprint(&[65, 1, 1], Layout::TILE, l1.clone()), (65 * 2048, 2 * 2048));
        assert_eq!(footprint(&[65, 3], Layout::RowMajor, l1), (65 * 6, 2 * 16));
    }

    #[test]
    fn a_last_shard_counts_whole() {
        let grid = vec![[0, 0, 7, 0]];
        let spec = ShardSpec { grid, shape: [64, 32], orientation: Orientation::RowMajor };
        let config = MemoryConfig {
            memory_layout: MemoryLayout::HeightSharded,
            shard_spec: Some(spec),
            ..MemoryConfig::interleaved(BufferType::L1)
        };
        assert_eq!(footprint(&[3, 5, 32], Layout::TILE, config), (2 * 4096, 4096));
    }
}
