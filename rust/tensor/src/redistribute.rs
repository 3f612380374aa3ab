//! Moves a tensor to another mesh.

use ttflat_kernels::{Array, Element, Execution, Format, PackOptions};
use ttflat_support::limits::DEFAULT_MAX_EXPANSION;
use ttflat_support::{Result, error};

use crate::buffer::Buffer;
use crate::mesh::Distribution;
use crate::packing::Packing;
use crate::tensor::Tensor;

/// How many values of two bfloat16 arrays differ. Zeros of either sign are equal.
fn count_changed(old: &[u8], new: &[u8]) -> usize {
    let bits =
        |value: &[u8]| Some(u16::from_le_bytes([value[0], value[1]])).filter(|b| b << 1 != 0);
    let pairs = old.chunks_exact(2).zip(new.chunks_exact(2));
    pairs.filter(|(old, new)| bits(old) != bits(new)).count()
}

impl Tensor {
    /// The same values on another mesh. It is an error if the new shards cannot hold them, as when
    /// they put other elements of a block float under one exponent.
    pub fn redistribute(&self, distribution: Distribution, execution: Execution) -> Result<Self> {
        match self.redistribute_rounding(distribution, execution)? {
            (moved, 0) => Ok(moved),
            (_, changed) => Err(error!(
                Value,
                "these shards cut the {} groups of 16 elsewhere, so {changed} values would be \
                 rounded a second time; pack from the original values, or allow rounding",
                self.spec.dtype()
            )),
        }
    }

    /// [`Self::redistribute`] that rounds again where it must, and says how many values changed.
    pub fn redistribute_rounding(
        &self,
        distribution: Distribution,
        execution: Execution,
    ) -> Result<(Self, usize)> {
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
        let shape = self.shape()?;
        let plan = packing.plan(shape)?;
        let mut whole = Buffer::recycled(size)?;
        self.unpack_into(element, &mut whole, execution)?;
        let moved = plan.pack(&Array::contiguous(&whole, element, shape)?)?;
        if !dtype.data_type().is_block_float() {
            return Ok((moved, 0));
        }
        let mut after = Buffer::recycled(size)?;
        moved.unpack_into(element, &mut after, execution)?;
        Ok((moved, count_changed(&whole, &after)))
    }
}
