//! How a tensor is split and replicated over a mesh of devices.

use ttflat_support::{Result, error};

use crate::shape::{MAX_RANK, count, resolve_axis, unravel};

/// Far above the largest real mesh.
const MAX_DEVICES: usize = 1 << 16;

/// What one axis of a distribution does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// Every device along it has the same data.
    Replicate,
    /// It splits this axis of the tensor, which counts from the end if negative.
    Shard(i32),
}

/// What a file says about how its shards make up the whole.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Topology {
    /// The shape of the distribution, which may differ from the mesh's.
    pub shape: Vec<usize>,
    /// One for each axis of `shape`.
    pub placements: Vec<Placement>,
    /// The device of each index of `shape`, in row-major order.
    pub coordinates: Vec<Vec<usize>>,
}

/// How to spread a tensor. The default is a single device.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Distribution {
    /// The shape of the mesh.
    pub mesh: Vec<usize>,
    /// One for each axis of the mesh, or a single one for all its devices in row-major order.
    pub placements: Vec<Placement>,
    /// The shape of the devices to use, when that is not the mesh or all of it in a line.
    pub shape: Option<Vec<usize>>,
}

impl Default for Distribution {
    fn default() -> Self {
        Self { mesh: vec![1, 1], placements: vec![Placement::Replicate], shape: None }
    }
}

/// One device's record in a tensor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shard {
    /// The device's place in the mesh.
    pub coordinate: Vec<usize>,
    /// Where its bytes start in [`Tensor::data`](crate::Tensor::data). Replicas usually share one.
    pub offset: usize,
}

impl Placement {
    /// The dimension that it splits, or `None` if it replicates.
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
    if (1..=MAX_RANK).contains(&shape.len()) && (1..=MAX_DEVICES).contains(&count(shape)) {
        return Ok(());
    }
    let shown = &shape[..shape.len().min(MAX_RANK)];
    Err(error!(Value, "expected a mesh of 1 to {MAX_DEVICES} devices, found the shape {shown:?}"))
}

/// For each placement, the axis of a tensor of `rank` that it splits.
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
    /// The topology of a tensor of the shape `whole`, and the shape of each shard.
    pub(crate) fn apply(&self, whole: &[usize]) -> Result<(Topology, Vec<usize>)> {
        let Self { mesh, placements, .. } = self;
        check_mesh(mesh)?;
        let mut shape = match &self.shape {
            Some(shape) => shape.clone(),
            None if placements.len() == 1 => vec![count(mesh)],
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
        if count(&shape) > count(mesh) {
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
            // As in ttnn, the last devices of a line may get nothing. Pieces must be equal.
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
        let coordinates = (0..count(&shape)).map(|index| unravel(index, devices)).collect();
        Ok((Topology { shape, placements: placements.clone(), coordinates }, shard))
    }
}

/// One distinct part of a tensor.
#[derive(Clone, Debug)]
pub struct Piece {
    /// The indices of its first element in the whole.
    pub start: Vec<usize>,
    /// The devices that hold it, as positions in [`Topology::coordinates`].
    pub holders: Vec<usize>,
}

impl Topology {
    /// One placement over these devices in a line.
    pub(crate) fn line(placement: Placement, coordinates: Vec<Vec<usize>>) -> Self {
        Self { shape: vec![coordinates.len()], placements: vec![placement], coordinates }
    }

    /// The whole shape and its distinct parts, for shards of the shape `shard`.
    pub(crate) fn pieces(&self, shard: &[usize]) -> Result<(Vec<usize>, Vec<Piece>)> {
        if self.placements.len() != self.shape.len() || count(&self.shape) != self.coordinates.len()
        {
            return Err(error!(
                Value,
                "its topology does not have a placement for each axis and a device for each index"
            ));
        }
        let mut placements = self.placements.clone();
        for (placement, &devices) in placements.iter_mut().zip(&self.shape) {
            // An axis of one device splits nothing, whatever its label says.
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
            // Pieces are numbered in row-major order over the axes of the mesh that split.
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
