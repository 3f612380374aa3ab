//! Decides how each tensor lies on another mesh.

use ttflat_support::{Result, error};
use ttflat_tensor::{Packing, Placement, Tensor, count};

use crate::Record;
use crate::folder::scan::CacheFile;
use crate::recipe::settings::distribution;
use crate::tiles::file::exact_element;

/// The mesh to move tensors to.
#[derive(Clone, Debug)]
pub struct Remesh {
    /// Its shape.
    pub mesh: Vec<usize>,
    /// How to split float matrices, or a lone file. Otherwise each keeps the dimensions it has.
    pub shard_dims: Option<Vec<Option<i32>>>,
}

impl Remesh {
    /// The dimensions for `tensor` on the new mesh, or nothing if it stays as it is.
    pub(super) fn dims(&self, tensor: &Tensor, is_alone: bool) -> Result<Option<Vec<Option<i32>>>> {
        let spec = tensor.spec();
        let is_matrix = exact_element(spec).is_float() && tensor.shape().len() >= 2;
        let dim = |placement: &Placement| match placement {
            Placement::Shard(dim) => Some(*dim),
            Placement::Replicate => None,
        };
        let own: Vec<_> = tensor.topology().iter().flat_map(|t| &t.placements).map(dim).collect();
        let split: Vec<_> = own.iter().flatten().map(|&dim| Some(dim)).collect();
        let dims = match &self.shard_dims {
            _ if count(&self.mesh) == 1 => vec![None],
            Some(dims) if is_matrix || is_alone => dims.clone(),
            // ttnn loads a single-device file on any mesh.
            _ if count(tensor.mesh()) == 1 && !is_alone => return Ok(None),
            _ if own.len() == self.mesh.len() => own,
            _ if split.is_empty() => vec![None],
            _ => split,
        };
        // Replicas along the only long axis would undo the split, as from 1x8 to 8x1.
        let is_split = |(dim, devices): (&Option<i32>, &usize)| dim.is_some() && *devices > 1;
        if self.shard_dims.is_none()
            && dims.len() > 1
            && tensor.shape() != spec.shape()
            && !dims.iter().zip(&self.mesh).any(is_split)
        {
            return Err(error!(
                Value,
                "it would no longer be split on that mesh; give shard dimensions"
            ));
        }
        let packing = Packing {
            tile: spec.tile(),
            memory_config: spec.memory_config().clone(),
            distribution: distribution(&self.mesh, &dims),
            ..Packing::new(spec.dtype())
        };
        tensor.pieces()?;
        packing.plan(tensor.shape())?;
        Ok(Some(dims))
    }
}

/// Whether `item` is to stay as it is. Fails if it was fused or split for another mesh.
pub(super) fn is_bound_to_mesh(item: &CacheFile, to: &Remesh) -> Result<bool> {
    let (Some(steps), Some(Record { settings, .. })) = (&item.steps, &item.record) else {
        return Ok(false);
    };
    let is_same = settings.mesh == to.mesh
        && to.shard_dims.as_ref().is_none_or(|dims| *dims == settings.shard_dims);
    if steps.depends_on_mesh() && !is_same {
        let mesh = &settings.mesh;
        return Err(error!(
            Value,
            "it was fused or split for the mesh {mesh:?}, device by device; pack the \
             checkpoint again for the new mesh"
        ));
    }
    Ok(is_same)
}
