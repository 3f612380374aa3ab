//! Moves a tensor to another mesh.

use ttflat_kernels::{Array, Element, Execution, Format, PackOptions};
use ttflat_support::Result;
use ttflat_support::limits::DEFAULT_MAX_EXPANSION;

use crate::buffer::Buffer;
use crate::mesh::Distribution;
use crate::packing::Packing;
use crate::tensor::Tensor;

/// The elements of a block float that share an exponent.
const GROUP: usize = 16;

impl Tensor {
    /// The same tensor on another mesh, and a warning if that may have changed its values.
    pub fn redistribute(
        &self,
        distribution: Distribution,
        execution: Execution,
    ) -> Result<(Self, Option<String>)> {
        let dtype = self.spec.dtype();
        let packing = Packing {
            tile: self.spec.tile(),
            memory_config: self.spec.memory_config().clone(),
            distribution,
            options: PackOptions { execution, ..PackOptions::default() },
            ..Packing::new(dtype)
        };
        let element = match dtype.format() {
            Format::Plain(element) => element,
            // bfloat16 holds every value of a block float.
            Format::Block(_) => Element::Bf16,
        };
        let size = self.unpacked_size(element, DEFAULT_MAX_EXPANSION)?;
        let plan = packing.plan(self.shape())?;
        let mut whole = Buffer::recycled(size)?;
        self.unpack_into(element, &mut whole, execution)?;
        let moved = plan.pack(&Array::contiguous(&whole, element, self.shape())?)?;

        let warning = self.regroups_into(moved.spec.shape()).then(|| {
            format!(
                "these shards cut the {dtype} groups of 16 elsewhere, so values were rounded a \
                 second time; pack from the original array to avoid that"
            )
        });
        Ok((moved, warning))
    }

    /// Whether shards of `new_shape` would put other elements together under one exponent.
    fn regroups_into(&self, new_shape: &[usize]) -> bool {
        if !self.spec.dtype().data_type().is_block_float() {
            return false;
        }
        // Groups run along the rows, or down the columns of transposed tiles.
        let is_transposed = self.spec.tile().is_some_and(|tile| tile.transposed());
        let length_of = |shape: &[usize]| {
            shape.iter().nth_back(usize::from(is_transposed)).copied().unwrap_or(1)
        };
        let whole = length_of(self.shape());
        let old = length_of(self.spec.shape());
        let new = length_of(new_shape);
        let cuts_a_group = |length: usize| length != whole && !length.is_multiple_of(GROUP);
        old != new && (cuts_a_group(old) || cuts_a_group(new))
    }
}
