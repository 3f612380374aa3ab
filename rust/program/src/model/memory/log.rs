//! Counts the memory of a program while it is being written.

use ttflat_catalog::Binary;
use ttflat_support::Result;
use ttflat_tensor::model::TensorDesc;

use super::fit::{MemoryLimit, limits};
use super::footprint::{Capacity, DeviceMemory, Footprint};
use crate::model::buffers::Buffers;
use crate::model::ops::Role;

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
    /// The part of `all` that depends on the program's caller: the inputs in DRAM, which it may
    /// spread over several chips, and the deallocated inputs in L1, which it need not retain.
    uncertain: u64,
}

/// The state of a [`MemoryLog`] before an authoring call. If the call fails, the log is rolled back
/// to this state.
pub(crate) struct MemorySavepoint {
    /// The lengths of the log's lists with these three names.
    inputs: usize,
    events: usize,
    views: usize,
    live: [LiveBytes; 2],
}

/// The allocations and deallocations of a program that is being written.
///
/// Reading a large program back to find its [`lifetimes`](super::lifetimes()) would take longer
/// than writing it. So authoring keeps this log, and tests it against the same [`MemoryLimit`]s
/// that [`capacity_problems`](super::capacity_problems) uses. The log also keeps a running total
/// for one chip, so that the authoring call that overfills a memory can fail immediately.
pub(crate) struct MemoryLog {
    descriptors: Vec<TensorDesc>,
    buffers: Buffers,
    /// For each of `buffers`, an index into `descriptors`.
    buffer_descriptors: Vec<u32>,
    /// The size of each of `descriptors`.
    sizes: Vec<TensorSize>,
    /// The ids of the tensors that are views.
    views: Vec<u32>,
    /// For each input, an index into `descriptors`. Inputs count as live from the start of the
    /// program, even if they were added later.
    inputs: Vec<u32>,
    /// For each allocation or deallocation in order, an index into `descriptors`. A deallocation
    /// also has the bit [`Self::FREED`] set.
    events: Vec<u32>,
    /// The chip's limits and the running totals, both indexed by [`DeviceMemory`].
    limits: [MemoryLimit; 2],
    live: [LiveBytes; 2],
    /// Whether the program calls another, which may free its operands or return a buffer that
    /// exists already. The running totals are then too high, and only the whole file can tell.
    pub has_calls: bool,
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
            buffers: Buffers::default(),
            buffer_descriptors: Vec::new(),
            sizes: Vec::new(),
            views: Vec::new(),
            inputs: Vec::new(),
            events: Vec::new(),
            limits: [limit(DeviceMemory::Dram, dram), limit(DeviceMemory::L1, l1)],
            live: Default::default(),
            has_calls: false,
        }
    }

    /// Registers `desc` and computes its size. Reuse the result for every tensor with that
    /// descriptor.
    pub fn add_descriptor(&mut self, desc: TensorDesc) -> TensorSize {
        let memory = DeviceMemory::of(&desc);
        let capacity = memory.map(|memory| self.limits[memory as usize].capacity);
        // Treat a size that overflows as too large for any memory.
        let per_bank = Footprint::of(&desc, capacity).map_or(u64::MAX, |size| size.per_bank);
        let size = TensorSize { descriptor: self.descriptors.len() as u32, memory, per_bank };
        self.descriptors.push(desc);
        self.sizes.push(size);
        size
    }

    /// Gives the tensor `id` a buffer. Returns an error message if the live tensors could fit
    /// before this allocation, but now certainly do not.
    #[inline]
    pub fn allocate(&mut self, id: u32, size: TensorSize, is_input: bool) -> Option<String> {
        self.buffers.allocate(id, is_input);
        self.buffer_descriptors.push(size.descriptor);
        let memory = size.memory?;
        if is_input { &mut self.inputs } else { &mut self.events }.push(size.descriptor);
        let (limit, live) = (&self.limits[memory as usize], &mut self.live[memory as usize]);
        let fits = |live: &LiveBytes| {
            live.all.saturating_sub(live.uncertain) <= limit.capacity.bytes_per_bank
        };
        let did_fit = fits(live);
        live.all = live.all.saturating_add(size.per_bank);
        if is_input && memory == DeviceMemory::Dram {
            live.uncertain = live.uncertain.saturating_add(size.per_bank);
        }
        (did_fit && !fits(live) && !self.has_calls).then(|| limit.describe(live.all, None))
    }

    /// Records that the tensor `id` is a view of `base`. Returns false if `base` has no buffer.
    pub fn share(&mut self, id: u32, base: u32) -> bool {
        let is_shared = self.buffers.share(id, base, false).is_some();
        self.views.extend(is_shared.then_some(id));
        is_shared
    }

    /// Records a use that may free the tensor `id`; see [`Buffers::release`]. A rollback does not
    /// undo this.
    pub fn release(&mut self, id: u32, role: Role, frees_buffer: bool) {
        let Some(buffer) = self.buffers.of(id) else { return };
        let size = self.sizes[self.buffer_descriptors[buffer] as usize];
        let is_ignored = role == Role::Frees && self.buffers.is_retained(id);
        let is_freed = self.buffers.release(id, role, frees_buffer).is_some();
        let Some(memory) = size.memory else { return };
        let live = &mut self.live[memory as usize];
        if is_freed {
            self.events.push(size.descriptor | Self::FREED);
            live.all = live.all.saturating_sub(size.per_bank);
        } else if is_ignored && memory == DeviceMemory::L1 {
            live.uncertain = live.uncertain.saturating_add(size.per_bank);
        }
    }

    pub fn savepoint(&self) -> MemorySavepoint {
        let [inputs, events, views] = [&self.inputs, &self.events, &self.views].map(Vec::len);
        MemorySavepoint { inputs, events, views, live: self.live }
    }

    pub fn roll_back(&mut self, savepoint: MemorySavepoint) {
        for view in self.views.drain(savepoint.views..) {
            self.buffers.release(view, Role::Frees, false);
        }
        self.inputs.truncate(savepoint.inputs);
        self.events.truncate(savepoint.events);
        self.live = savepoint.live;
    }

    /// Whether the live tensors ever exceed the DRAM or L1 of the machine that `binary` targets. If
    /// not, and the program calls no other program, then `check` would report nothing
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
