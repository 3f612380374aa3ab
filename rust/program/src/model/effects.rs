//! Decides whether an operation's result is a view, and whether it frees or overwrites an operand,
//! where that depends on the operation's descriptors and attributes.

use smallvec::SmallVec;
use ttflat_tensor::model::{BufferType, MemoryConfig, TensorDesc};

use super::attribute::Attribute;
use super::dataflow::{Operation, Use};
use super::ops::{Flag, OpSpec, ResultMemory, Role, Roles};

/// Gives an operation's attribute by its name.
pub(crate) type AttributeLookup<'l, 'a> = &'l dyn Fn(&str) -> Option<Attribute<'a>>;

impl Flag {
    fn applies(self, operand: &TensorDesc, attribute: AttributeLookup<'_, '_>) -> bool {
        let is_affected = operand.memory.config().is_some_and(|config| match self {
            Self::DeallocateActivation => is_in_l1(config),
            Self::InPlace => config.is_sharded(),
        });
        let (config, option) = self.path();
        is_affected && attribute(config).is_some_and(|config| is_set(config.entry(option)))
    }
}

fn is_set(flag: Option<&Attribute<'_>>) -> bool {
    flag == Some(&Attribute::Bool(true))
}

fn is_in_l1(config: &MemoryConfig) -> bool {
    matches!(config.buffer_type, BufferType::L1 | BufferType::L1Small)
}

impl OpSpec {
    /// Whether the runtime keeps the operation's results, so that deallocating them frees nothing.
    pub fn is_cached(&self) -> bool {
        self.memory == ResultMemory::Cached
    }

    /// Whether the operand of a view may have the shape of a whole tensor, of which each chip holds
    /// only what the result describes.
    pub fn may_view_one_shard(&self) -> bool {
        self.memory == ResultMemory::ShardIfIdentity
    }

    /// Whether the runtime gives `result` as a view of `operand`, the operation's first operand.
    pub fn is_view(
        &self,
        operand: &TensorDesc,
        result: &TensorDesc,
        attribute: AttributeLookup<'_, '_>,
    ) -> bool {
        match self.memory {
            ResultMemory::View => true,
            ResultMemory::ViewIfSameDescriptor => operand == result,
            ResultMemory::ViewIfSameLayout => {
                let kind = |desc: &TensorDesc| (desc.dtype, desc.layout, desc.memory.is_device());
                kind(operand) == kind(result)
            }
            ResultMemory::ViewIfSameOrder => operand == result && keeps_order(operand, attribute),
            ResultMemory::ViewIfSameRows => keeps_rows(operand, result),
            ResultMemory::ViewIfSameTiles => {
                operand == result || keeps_tiles(operand, result, attribute)
            }
            ResultMemory::ShardIfIdentity => attribute("shard_type").is_some_and(|kind| {
                kind.text().is_some_and(|name| name.eq_ignore_ascii_case("identity"))
            }),
            _ => false,
        }
    }

    /// Completes the `uses` of one operation, whose roles have been set by their fields or
    /// positions.
    pub fn apply_effects(&self, uses: &mut [Use<'_>], attribute: AttributeLookup<'_, '_>) {
        let Some(first) = uses.iter().position(|used| !used.is_result) else { return };
        if let Roles::UpdatesLastOf((field, _)) = self.roles
            && let Some(last) = uses.iter_mut().rfind(|used| used.field == field)
        {
            last.role = Role::Updates;
        }
        if uses[first].role == Role::Frees {
            uses[first].frees_buffer = is_set(attribute("force").as_ref());
            return;
        }
        if self.memory == ResultMemory::Allocated && self.flag.is_none() {
            return;
        }
        let operand = uses[first].tensor.clone();
        let flag = self.flag.filter(|flag| flag.applies(&operand.desc, attribute));
        uses[first].frees_buffer = flag == Some(Flag::DeallocateActivation);
        if flag == Some(Flag::InPlace) {
            uses[first].role = Role::Updates;
        }
        // These are the tensors that the results share, from the last result backward.
        let backward = uses.iter().rev();
        let mut results = backward.clone().filter(|used| used.is_result).map(|used| &used.tensor);
        let bases: SmallVec<[u32; 4]> = match self.memory {
            ResultMemory::InUpdatedOperands => backward
                .filter(|used| used.role == Role::Updates)
                .map(|used| used.tensor.id)
                .collect(),
            ResultMemory::LastTwoShared => results.nth(1).map(|own| own.id).into_iter().collect(),
            _ => {
                let is_view = |result: &TensorDesc| {
                    flag == Some(Flag::InPlace) || self.is_view(&operand.desc, result, attribute)
                };
                results
                    .next()
                    .filter(|own| is_view(&own.desc))
                    .map(|_| operand.id)
                    .into_iter()
                    .collect()
            }
        };
        for (result, base) in uses.iter_mut().rev().filter(|used| used.is_result).zip(bases) {
            result.view_of = Some(base);
        }
    }
}

impl Operation<'_> {
    /// Completes `uses` with what the operation frees, shares or writes because of its attributes.
    /// An attribute that cannot be read counts as absent, because `check` reports the damage.
    pub(super) fn apply_effects(&mut self) {
        let mut uses = std::mem::take(&mut self.uses);
        self.spec.apply_effects(&mut uses, &|name| self.attribute(name).ok().flatten());
        self.uses = uses;
    }
}

/// ttnn's test for a reshape that moves no data.
fn keeps_rows(operand: &TensorDesc, result: &TensorDesc) -> bool {
    let place =
        |desc: &TensorDesc| desc.memory.config().map(|own| (is_in_l1(own), own.is_sharded()));
    let length =
        |desc: &TensorDesc, from_end| desc.shape.iter().rev().nth(from_end).map_or(1, |n| *n);
    let tile_height = i64::from(operand.layout.tile_shape().y()).max(1);
    let heights = [operand, result].map(|desc| length(desc, 1));
    (operand.dtype, operand.layout, place(operand)) == (result.dtype, result.layout, place(result))
        && length(operand, 0) == length(result, 0)
        && (heights[0] == heights[1] || heights.iter().all(|height| height % tile_height == 0))
}

/// Whether a permute or a transpose leaves every element in its place.
fn keeps_order(operand: &TensorDesc, attribute: AttributeLookup<'_, '_>) -> bool {
    let rank = operand.shape.len() as i64;
    let axis = |axis: i64| if axis < 0 { axis + rank } else { axis };
    let named = |name| attribute(name)?.int().map(axis);
    let moved: Vec<_> = match (attribute("permutation"), named("dim0").zip(named("dim1"))) {
        (Some(order), _) => {
            let Some(order) = order.ints() else { return false };
            (0..).zip(order).filter(|&(to, from)| to != axis(from)).map(|(to, _)| to).collect()
        }
        (None, Some((first, second))) if first == second => Vec::new(),
        (None, Some((first, second))) => vec![first, second],
        (None, None) => return false,
    };
    let outer = rank - if operand.layout.is_tiled() { 2 } else { 1 };
    moved.iter().all(|&axis| (0..outer).contains(&axis) && operand.shape[axis as usize] == 1)
}

/// Whether a pad only fills a part of the padding that the operand's tiles already have.
fn keeps_tiles(
    operand: &TensorDesc,
    result: &TensorDesc,
    attribute: AttributeLookup<'_, '_>,
) -> bool {
    let pads_only_ends = |padding: Vec<i64>| padding.iter().step_by(2).all(|&before| before == 0);
    operand.layout.is_tiled()
        && !operand.dtype.is_block_float()
        && operand.with_shape(&result.shape) == *result
        && operand.padded_bytes() == result.padded_bytes()
        && attribute("padding").and_then(|padding| padding.ints()).is_some_and(pads_only_ends)
}
