//! Decides how each tensor is split on another mesh.

use ttflat_kernels::Execution;
use ttflat_support::{Result, error, quoted};
use ttflat_tensor::{Packing, Tensor, TensorSpec, element_count};

use crate::folder::manifest::Record;
use crate::folder::scan::CacheFile;
use crate::recipe::settings::distribution_of;
use crate::tiles::exact_element;

/// The mesh to move tensors to, and the options for the move.
#[derive(Clone, Debug)]
pub struct Remesh {
    /// The shape of the mesh.
    pub mesh: Vec<usize>,
    /// The dimensions to split along. When a folder is converted, they apply only to float
    /// matrices. With `None`, each tensor keeps its current shard dimensions.
    pub shard_dims: Option<Vec<Option<i32>>>,
    /// Whether block floats may be rounded a second time. This happens if the new shard boundaries
    /// change which 16 elements share an exponent.
    pub allows_rounding: bool,
    /// Whether to move files whose values came from a transform. This is risky, since the transform
    /// may have arranged the values for the old mesh.
    pub allows_transformed: bool,
}

/// The number of elements of a block float that share an exponent.
const GROUP: usize = 16;

/// The plan for moving one tensor to the new mesh.
pub(super) struct Move {
    /// The tensor's `shard_dims` on the new mesh.
    pub dims: Vec<Option<i32>>,
    /// Whether the move changes which elements of a block float share an exponent.
    pub regroups: bool,
}

impl Remesh {
    /// Makes a move to `mesh` that keeps each tensor's shard dimensions. The move refuses to round
    /// values again, and to move files that a transform made.
    pub fn new(mesh: Vec<usize>) -> Self {
        Self { mesh, shard_dims: None, allows_rounding: false, allows_transformed: false }
    }

    /// Builds a `Remesh` from a user's arguments. Returns `None` if `mesh` is `None`.
    ///
    /// `allow` may list `rounding` and `transform`, in any letter case. `None` allows both.
    pub fn from_arguments(
        mesh: Option<Vec<usize>>,
        shard_dims: Option<Vec<Option<i32>>>,
        allow: Option<&[String]>,
    ) -> Result<Option<Self>> {
        let mut allows_rounding = allow.is_none();
        let mut allows_transformed = allow.is_none();
        for name in allow.unwrap_or_default() {
            match &*name.trim().to_ascii_lowercase() {
                "rounding" => allows_rounding = true,
                "transform" => allows_transformed = true,
                _ => {
                    let name = quoted(name);
                    return Err(error!(
                        Value,
                        "for tensor files, allow takes rounding or transform, not {name}"
                    ));
                }
            }
        }
        if mesh.is_none() && shard_dims.is_some() {
            return Err(error!(Value, "shard_dims needs a mesh"));
        }
        Ok(mesh.map(|mesh| Self { mesh, shard_dims, allows_rounding, allows_transformed }))
    }

    /// Returns `tensor` on the new mesh. Fails if values would change and that is not allowed.
    pub(super) fn apply(&self, tensor: &Tensor, dims: &[Option<i32>]) -> Result<Tensor> {
        let to = distribution_of(&self.mesh, dims);
        let (moved, changed) = tensor.redistribute_rounding(to, Execution::default())?;
        if changed > 0 && !self.allows_rounding {
            return Err(error!(
                Value,
                "the new shards cut its groups of 16 elsewhere, so {changed} values would be rounded \
                 a second time; pack the checkpoint again for the new mesh, or use --allow rounding"
            ));
        }
        Ok(moved)
    }

    /// Plans the move of `tensor`, which was read from `item`. Returns `None` if no move is needed.
    pub(super) fn plan(
        &self,
        item: &CacheFile,
        tensor: &Tensor,
        is_single_file: bool,
    ) -> Result<Option<Move>> {
        let spec = tensor.spec();
        let is_matrix = exact_element(spec).is_float() && spec.shape().len() >= 2;
        let placements = tensor.topology().into_iter().flat_map(|topology| &topology.placements);
        let own: Vec<_> = placements.map(|placement| placement.dimension()).collect();
        let split: Vec<_> = own.iter().flatten().map(|&dim| Some(dim)).collect();
        let dims = match &self.shard_dims {
            _ if element_count(&self.mesh) == 1 => vec![None],
            Some(dims) if is_matrix || is_single_file => dims.clone(),
            // ttnn loads a single-device file on any mesh.
            _ if element_count(tensor.mesh()) == 1 && !is_single_file => return Ok(None),
            _ if own.len() == self.mesh.len() => own,
            _ if split.is_empty() => vec![None],
            _ => split,
        };
        let is_as_packed = |record: &Record| {
            record.settings.mesh == self.mesh && record.settings.shard_dims == dims
        };
        if item.is_from_transform()
            && !self.allows_transformed
            && !item.record.as_ref().is_some_and(is_as_packed)
        {
            return Err(error!(
                Value,
                "a transform made its values, and may have arranged them for the old mesh, as fusing \
                 does; pack the checkpoint again for the new mesh, or use --allow transform"
            ));
        }
        let whole = tensor.shape()?;
        // Keeping the old shard dimensions can leave the tensor unsplit. From 1x8 to 8x1, for
        // example, the tensor would be split over 1 device and replicated over 8.
        let is_split = |(dim, devices): (&Option<i32>, &usize)| dim.is_some() && *devices > 1;
        if self.shard_dims.is_none()
            && dims.len() > 1
            && whole != spec.shape()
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
            distribution: distribution_of(&self.mesh, &dims),
            ..Packing::new(spec.dtype())
        };
        let regroups = regroups(spec, whole, packing.plan(whole)?.spec().shape());
        Ok(Some(Move { dims, regroups }))
    }
}

/// Whether shards of `new_shape` would change which elements of the tensor share an exponent.
fn regroups(spec: &TensorSpec, whole: &[usize], new_shape: &[usize]) -> bool {
    // The elements that share an exponent lie along a row, or down a column if tiles are
    // transposed.
    let is_transposed = spec.tile().is_some_and(|tile| tile.transposed());
    let [whole, old, new] = [whole, spec.shape(), new_shape]
        .map(|shape| shape.iter().nth_back(usize::from(is_transposed)).copied().unwrap_or(1));
    let cuts_a_group = |length: usize| length != whole && !length.is_multiple_of(GROUP);
    spec.dtype().data_type().is_block_float()
        && old != new
        && (cuts_a_group(old) || cuts_a_group(new))
}

/// Whether a recipe's steps made `item` for exactly the mesh of `to`, so that it needs no move.
/// Fails if the steps fused or split it for another mesh.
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
