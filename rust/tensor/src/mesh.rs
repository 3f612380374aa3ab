//! How a tensor is split and replicated over a mesh of devices.

use ttflat_support::{Result, error};

use crate::spec::MAX_RANK;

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

/// How many elements a shape has.
pub fn count(shape: &[usize]) -> usize {
    shape.iter().fold(1, |count, &length| count.saturating_mul(length))
}

/// The indices of the element at `position` in row-major order.
fn unravel(mut position: usize, shape: &[usize]) -> Vec<usize> {
    let mut index = vec![0; shape.len()];
    for (index, length) in index.iter_mut().zip(shape).rev() {
        (*index, position) = (position % length, position / length);
    }
    index
}

pub(crate) fn check_mesh(shape: &[usize]) -> Result<()> {
    if (1..=MAX_RANK).contains(&shape.len()) && (1..=MAX_DEVICES).contains(&count(shape)) {
        return Ok(());
    }
    let shown = &shape[..shape.len().min(MAX_RANK)];
    Err(error!(Value, "expected a mesh of 1 to {MAX_DEVICES} devices, found the shape {shown:?}"))
}

/// The axis that `axis` means in a tensor of `rank`; a negative one counts from the end.
pub fn resolve_axis(axis: i64, rank: usize) -> Result<usize> {
    let resolved = usize::try_from(if axis < 0 { axis + rank as i64 } else { axis }).ok();
    (resolved.filter(|&resolved| resolved < rank))
        .ok_or_else(|| error!(Value, "a tensor of rank {rank} has no axis or dimension {axis}"))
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
        let (mesh, placements) = (&self.mesh, &self.placements);
        check_mesh(mesh)?;
        let default = || if placements.len() == 1 { vec![count(mesh)] } else { mesh.clone() };
        let mut shape = self.shape.clone().unwrap_or_else(default);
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

        let (mut shard, is_line) = (whole.to_vec(), shape.len() == 1);
        for (devices, axis) in shape.iter_mut().zip(split_axes(placements, whole.len())?) {
            let Some(axis) = axis.filter(|&axis| whole[axis] > 0) else { continue };
            let (length, piece) = (whole[axis], whole[axis].div_ceil(*devices));
            // Like ttnn, a line of devices may end early; but pieces must be equal.
            if length % piece != 0 || (length / piece != *devices && !is_line) {
                return Err(error!(
                    Value,
                    "dimension {axis} has {length} elements, which do not split evenly over {devices} devices"
                ));
            }
            (shard[axis], *devices) = (piece, length / piece);
        }
        let coordinates =
            (0..count(&shape)).map(|index| unravel(index, if is_submesh { &shape } else { mesh }));
        let coordinates = coordinates.collect();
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

    /// Whether ttnn would keep only one of several shards when it saves.
    pub(crate) fn has_replicas(&self) -> bool {
        let splits = |axis: usize| matches!(self.placements.get(axis), Some(Placement::Shard(_)));
        self.shape.iter().enumerate().any(|(axis, &devices)| devices > 1 && !splits(axis))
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
        // An axis of one device splits nothing, whatever its label says.
        let effective =
            |(&placement, &devices)| if devices > 1 { placement } else { Placement::Replicate };
        let placements: Vec<_> = self.placements.iter().zip(&self.shape).map(effective).collect();
        let axes = split_axes(&placements, shard.len())?;
        let splits = || axes.iter().enumerate().filter_map(|(along, axis)| Some((along, (*axis)?)));

        let (mut whole, mut pieces) = (shard.to_vec(), Vec::<Piece>::new());
        splits().for_each(|(along, axis)| whole[axis] *= self.shape[along]);
        for holder in 0..self.coordinates.len() {
            let index = unravel(holder, &self.shape);
            let number =
                splits().fold(0, |number, (along, _)| number * self.shape[along] + index[along]);
            if number == pieces.len() {
                let mut start = vec![0; shard.len()];
                splits().for_each(|(along, axis)| start[axis] = index[along] * shard[axis]);
                pieces.push(Piece { start, holders: Vec::new() });
            }
            pieces[number].holders.push(holder);
        }
        Ok((whole, pieces))
    }
}
