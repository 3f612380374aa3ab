//! How a tensor is split and replicated over a mesh of devices, and how its shards join again.

use foldhash::HashMap;
use ttflat_kernels::unravel;
use ttflat_support::{Result, error};

use crate::model::{MAX_RANK, element_count, resolve_axis};

/// The most devices in a mesh. This is far above the largest real mesh.
const MAX_DEVICES: usize = 1 << 16;

/// How a tensor is spread along one axis of a distribution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// Every device along the axis has the same data.
    Replicate,
    /// The devices along the axis split this dimension of the tensor. A negative dimension counts
    /// from the end.
    Shard(i32),
}

/// A file's record of how its shards make up the whole tensor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Topology {
    /// The shape of the grid of devices that the tensor is spread over. This may differ from the
    /// shape of the mesh.
    pub shape: Vec<usize>,
    /// A placement for each axis of `shape`.
    pub placements: Vec<Placement>,
    /// For each position in `shape`, in row-major order, the mesh coordinate of the device there.
    pub coordinates: Vec<Vec<usize>>,
}

/// How to spread a tensor over a mesh. The default is a single device.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Distribution {
    /// The shape of the mesh.
    pub mesh: Vec<usize>,
    /// A placement for each axis of the mesh, or a single placement that treats all devices as one
    /// line, in row-major order.
    pub placements: Vec<Placement>,
    /// A logical grid to arrange the devices in, such as `[2, 2]` on a 1x4 mesh. `None` means the
    /// mesh's own shape or, if there is a single placement, one line of all devices.
    pub shape: Option<Vec<usize>>,
}

impl Default for Distribution {
    fn default() -> Self {
        Self { mesh: vec![1, 1], placements: vec![Placement::Replicate], shape: None }
    }
}

/// One device's part of a tensor: which device holds the part, and where its bytes are stored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shard {
    /// The device's place in the mesh.
    pub coordinate: Vec<usize>,
    /// The offset of the shard's bytes in [`Tensor::data`](crate::Tensor::data). Replicas usually
    /// have the same offset.
    pub offset: usize,
}

impl Placement {
    /// The dimension that this placement splits, or `None` if it replicates.
    pub fn dimension(self) -> Option<i32> {
        match self {
            Self::Shard(dimension) => Some(dimension),
            Self::Replicate => None,
        }
    }
}

impl From<Option<i32>> for Placement {
    fn from(dimension: Option<i32>) -> Self {
        dimension.map_or(Self::Replicate, Self::Shard)
    }
}

pub(crate) fn check_mesh(shape: &[usize]) -> Result<()> {
    if (1..=MAX_RANK).contains(&shape.len()) && (1..=MAX_DEVICES).contains(&element_count(shape)) {
        return Ok(());
    }
    let shown = &shape[..shape.len().min(MAX_RANK)];
    Err(error!(Value, "expected a mesh of 1 to {MAX_DEVICES} devices, found the shape {shown:?}"))
}

/// For each placement, the tensor axis that it splits, or `None` if it replicates. `rank` is the
/// tensor's rank.
fn split_axes(placements: &[Placement], rank: usize) -> Result<Vec<Option<usize>>> {
    let mut axes = Vec::with_capacity(placements.len());
    for placement in placements {
        let Placement::Shard(dim) = *placement else {
            axes.push(None);
            continue;
        };
        let axis = Some(resolve_axis(dim.into(), rank)?);
        if axes.contains(&axis) {
            return Err(error!(
                Value,
                "two axes of the mesh cannot shard the same dimension, {dim}"
            ));
        }
        axes.push(axis);
    }
    Ok(axes)
}

impl Distribution {
    /// Builds a distribution from the packing options `mesh`, `shard_dims` (here `placements`) and
    /// `distribution` (here `shape`). Without a mesh, the tensor goes on a single device. Without
    /// placements, every device gets a replica.
    pub fn from_options(
        mesh: Option<Vec<usize>>,
        placements: Option<Vec<Placement>>,
        shape: Option<Vec<usize>>,
    ) -> Result<Self> {
        let Some(mesh) = mesh else {
            if placements.is_some() || shape.is_some() {
                return Err(error!(Value, "shard_dims and distribution need a mesh"));
            }
            return Ok(Self::default());
        };
        let axes = shape.as_ref().map_or(1, Vec::len);
        let placements = placements.unwrap_or_else(|| vec![Placement::Replicate; axes]);
        Ok(Self { mesh, placements, shape })
    }

    /// Distributes a tensor of the shape `whole`. Returns the topology, and the shape of each
    /// shard.
    pub(crate) fn apply(&self, whole: &[usize]) -> Result<(Topology, Vec<usize>)> {
        let Self { mesh, placements, .. } = self;
        check_mesh(mesh)?;
        let mut shape = match &self.shape {
            Some(shape) => shape.clone(),
            None if placements.len() == 1 => vec![element_count(mesh)],
            None => mesh.clone(),
        };
        check_mesh(&shape)?;
        if placements.len() != shape.len() {
            let (expected, found) = (shape.len(), placements.len());
            return Err(error!(
                Value,
                "expected {expected} shard_dims for the mesh {shape:?}, found {found}"
            ));
        }
        if element_count(&shape) > element_count(mesh) {
            return Err(error!(
                Value,
                "the distribution {shape:?} needs more devices than the mesh {mesh:?} has"
            ));
        }
        let is_submesh =
            shape.len() == mesh.len() && shape.iter().zip(mesh).all(|(used, all)| used <= all);

        let is_line = shape.len() == 1;
        let mut shard = whole.to_vec();
        for (devices, axis) in shape.iter_mut().zip(split_axes(placements, whole.len())?) {
            let Some(axis) = axis.filter(|&axis| whole[axis] > 0) else { continue };
            let length = whole[axis];
            let piece = length.div_ceil(*devices);
            // All pieces must have the same size. As in ttnn, a 1-D distribution may leave its last
            // devices without a piece.
            if !length.is_multiple_of(piece) || (length / piece != *devices && !is_line) {
                return Err(error!(
                    Value,
                    "dimension {axis} has {length} elements, which do not split evenly over {devices} devices"
                ));
            }
            shard[axis] = piece;
            *devices = length / piece;
        }
        let devices = if is_submesh { &shape } else { mesh };
        let coordinates = (0..element_count(&shape)).map(|index| unravel(index, devices)).collect();
        Ok((Topology { shape, placements: placements.clone(), coordinates }, shard))
    }
}

/// One distinct part of a tensor, which one or more devices hold.
#[derive(Clone, Debug)]
pub struct Piece {
    /// The indices of the piece's first element in the whole tensor.
    pub start: Vec<usize>,
    /// The devices that hold the piece. In [`Tensor::pieces`](crate::Tensor::pieces), these are
    /// positions in [`Tensor::shards`](crate::Tensor::shards).
    pub holders: Vec<usize>,
}

impl Topology {
    /// A 1-D topology over the devices at `coordinates`.
    pub(crate) fn line(placement: Placement, coordinates: Vec<Vec<usize>>) -> Self {
        Self { shape: vec![coordinates.len()], placements: vec![placement], coordinates }
    }

    /// Returns the shape of the whole tensor and the list of its pieces, given that each shard has
    /// the shape `shard`. Each piece's `holders` are indices into [`Self::coordinates`].
    pub(crate) fn pieces(&self, shard: &[usize]) -> Result<(Vec<usize>, Vec<Piece>)> {
        if self.placements.len() != self.shape.len()
            || element_count(&self.shape) != self.coordinates.len()
        {
            return Err(error!(
                Value,
                "its topology does not have a placement for each axis and a device for each index"
            ));
        }
        let mut placements = self.placements.clone();
        for (placement, &devices) in placements.iter_mut().zip(&self.shape) {
            // An axis with one device splits nothing, whatever its placement says.
            if devices <= 1 {
                *placement = Placement::Replicate;
            }
        }
        let split_axes = split_axes(&placements, shard.len())?;

        let mut whole = shard.to_vec();
        for (axis, devices) in split_axes.iter().zip(&self.shape) {
            if let Some(axis) = *axis {
                whole[axis] *= devices;
            }
        }
        let mut pieces: Vec<Piece> = Vec::new();
        for holder in 0..self.coordinates.len() {
            // Number the pieces in row-major order, ignoring the mesh axes that replicate.
            let mut number = 0;
            let mut start = vec![0; shard.len()];
            for (mesh_axis, index) in unravel(holder, &self.shape).into_iter().enumerate() {
                if let Some(axis) = split_axes[mesh_axis] {
                    number = number * self.shape[mesh_axis] + index;
                    start[axis] = index * shard[axis];
                }
            }
            if number == pieces.len() {
                pieces.push(Piece { start, holders: Vec::new() });
            }
            pieces[number].holders.push(holder);
        }
        Ok((whole, pieces))
    }
}

/// The result of joining shards: the shape of the whole tensor, and its distinct pieces.
#[derive(Clone, Debug)]
pub(crate) struct WholeTensor {
    pub shape: Vec<usize>,
    /// The distinct parts of the tensor. Their [`Piece::holders`] are indices into the list of
    /// shards.
    pub pieces: Vec<Piece>,
}

/// Works out how `shards`, each of the shape `shard_shape`, make up one tensor. Shards are matched
/// to the devices of `topology` by their coordinates. Without a topology, all shards count as
/// replicas.
pub(crate) fn join(
    shard_shape: &[usize],
    topology: Option<&Topology>,
    shards: &[Shard],
) -> Result<WholeTensor> {
    let Some(topology) = topology else {
        let piece =
            Piece { start: vec![0; shard_shape.len()], holders: (0..shards.len()).collect() };
        return Ok(WholeTensor { shape: shard_shape.to_vec(), pieces: vec![piece] });
    };
    check_mesh(&topology.shape)?;
    let (shape, mut pieces) = topology.pieces(shard_shape)?;

    let mut unmatched = HashMap::default();
    for (position, shard) in shards.iter().enumerate() {
        unmatched.insert(&shard.coordinate, position);
    }
    for piece in &mut pieces {
        let devices = std::mem::take(&mut piece.holders);
        for &device in &devices {
            piece.holders.extend(unmatched.remove(&topology.coordinates[device]));
        }
        if piece.holders.is_empty() {
            let first = &topology.coordinates[devices[0]];
            return Err(error!(
                Value,
                "the shard of device {first:?} is missing, as in one host's part of a job"
            ));
        }
    }
    if let [only] = &mut pieces[..] {
        // ttnn sometimes lists only one device in the topology although every device has a replica.
        // So treat the unlisted shards as replicas too.
        only.holders.extend(unmatched.into_values());
    } else if !unmatched.is_empty() {
        return Err(error!(Value, "its topology leaves some shards out"));
    }
    Ok(WholeTensor { shape, pieces })
}
