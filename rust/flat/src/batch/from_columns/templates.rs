//! Copies one ready message for each row of its shape, and patches the row's values in.

use std::ops::Range;

use ttflat_support::{Result, cancel};

use super::plan::Plan;
use super::row::{self, Patch};
use super::wire::{Extent, Leaf};
use crate::batch::from_rows::{append, in_row};
use crate::write::{Writer, copy_short};

/// The message of one shape, as parts of a chunk's `messages` and `patches`.
struct Template {
    message: Range<usize>,
    patches: Range<usize>,
}

/// The rows of one chunk, ready to be written.
#[derive(Default)]
pub(super) struct Chunk {
    /// The message of each template. Without templates, it is the message of each row.
    messages: Vec<u8>,
    templates: Vec<Template>,
    patches: Vec<Patch>,
    leaves: Vec<Leaf>,
    /// The template of each row; empty if there is only one.
    template_of_row: Vec<u32>,
    len: usize,
    size: usize,
}

impl Chunk {
    /// `first` is the number of its first row, for errors.
    pub fn new(plan: Plan, first: usize) -> Result<Self> {
        let mut chunk = Self { len: plan.len, ..Self::default() };
        let mut writer = Writer::new(plan.revision, true);
        let mut add = |chunk: &mut Self, row: usize| {
            cancel::tick()?;
            let message = row::write(&plan, row, &mut writer, &mut chunk.patches);
            append(&mut chunk.messages, message.map_err(|error| in_row(error, first + row))?)
        };
        let Some(keys) = &plan.keys else {
            for row in 0..plan.len {
                add(&mut chunk, row)?;
                chunk.patches.clear();
            }
            chunk.size = chunk.messages.len();
            return Ok(chunk);
        };
        let (template_of_row, first_rows) = keys.number();
        for row in first_rows {
            let message = chunk.messages.len();
            let patches = chunk.patches.len();
            add(&mut chunk, row)?;
            chunk.templates.push(Template {
                message: message..chunk.messages.len(),
                patches: patches..chunk.patches.len(),
            });
        }
        chunk.size = if template_of_row.is_empty() {
            plan.len * chunk.messages.len()
        } else {
            template_of_row
                .iter()
                .map(|&number| chunk.templates[number as usize].message.len())
                .sum()
        };
        Ok(Self { template_of_row, leaves: plan.leaves, ..chunk })
    }

    /// The bytes of all its messages.
    pub fn size(&self) -> usize {
        self.size
    }

    pub fn reads_from(&self, memory: &[u8]) -> bool {
        let memory = memory.as_ptr_range();
        let overlaps = |leaf: &Leaf| {
            let own = leaf.bytes.as_slice().as_ptr_range();
            own.start < memory.end && memory.start < own.end
        };
        self.leaves.iter().any(overlaps)
    }

    /// Fills `out`, which has [`Self::size`] bytes.
    pub fn write(&self, mut out: &mut [u8]) {
        if self.templates.is_empty() {
            return out.copy_from_slice(&self.messages);
        }
        let patches: Vec<_> = self
            .patches
            .iter()
            .map(|patch| ReadyPatch::new(patch, &self.leaves[patch.leaf]))
            .collect();
        for row in 0..self.len {
            let template =
                &self.templates[self.template_of_row.get(row).map_or(0, |&number| number as usize)];
            let message = out.split_off_mut(..template.message.len()).unwrap_or_default();
            message.copy_from_slice(&self.messages[template.message.clone()]);
            for patch in &patches[template.patches.clone()] {
                patch.apply(row, message);
            }
        }
    }
}

/// A patch with its leaf at hand.
struct ReadyPatch<'a> {
    values: &'a [u8],
    /// Empty if each row of the leaf has `size` bytes.
    offsets: &'a [usize],
    position: usize,
    size: usize,
}

impl<'a> ReadyPatch<'a> {
    fn new(patch: &Patch, leaf: &'a Leaf) -> Self {
        let offsets = match &leaf.extent {
            Extent::Fixed(_) => &[][..],
            Extent::Offsets(offsets) => offsets,
        };
        Self { values: &leaf.bytes, offsets, position: patch.position, size: patch.size }
    }

    #[inline(always)]
    fn apply(&self, row: usize, message: &mut [u8]) {
        let start = self.offsets.get(row).copied().unwrap_or(row * self.size);
        copy_short(
            &self.values[start..start + self.size],
            &mut message[self.position..self.position + self.size],
        );
    }
}
