//! A tensor as its shards, and putting them back together.

use bytes::Bytes;
use foldhash::HashMap;
use ttflat_kernels::{
    self as kernels, Array, Destination, Element, Execution, Format, PackOptions,
};
use ttflat_support::{Result, error};

use crate::mesh::{Piece, count};
use crate::{Buffer, Distribution, FileFacts, Packing, Placement, Spec, Topology, pack};

/// Smaller tensors get the allowance for expansion of one this big.
const MIN_DATA_SIZE: usize = 1 << 20;

/// One device's record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shard {
    /// The device's place in the mesh.
    pub coordinate: Vec<usize>,
    /// Where its bytes start in [`Tensor::data`]. Replicas usually share one.
    pub offset: usize,
}

/// A packed tensor on one device or many. Cloning shares its bytes.
#[derive(Clone, Debug)]
pub struct Tensor {
    pub(crate) spec: Spec,
    pub(crate) mesh: Vec<usize>,
    pub(crate) topology: Option<Topology>,
    pub(crate) shards: Vec<Shard>,
    pub(crate) data: Bytes,
    pub(crate) file: Option<FileFacts>,
    /// The whole shape and its pieces, whose holders are positions in `shards`; or why not.
    parts: Result<(Vec<usize>, Vec<Piece>), String>,
}

impl Tensor {
    /// Every shard must lie within `data`.
    pub(crate) fn assemble(
        spec: Spec,
        mesh: Vec<usize>,
        topology: Option<Topology>,
        shards: Vec<Shard>,
        data: Bytes,
    ) -> Self {
        let parts = match &topology {
            Some(topology) => {
                find_parts(&spec, topology, &shards).map_err(|e| e.message().to_owned())
            }
            None => {
                let (start, holders) = (vec![0; spec.shape().len()], (0..shards.len()).collect());
                Ok((spec.shape().to_vec(), vec![Piece { start, holders }]))
            }
        };
        Self { spec, mesh, topology, shards, data, file: None, parts }
    }

    /// What its shards have in common.
    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// The logical shape of the whole; that of one shard if a file does not say how they join.
    pub fn shape(&self) -> &[usize] {
        self.parts.as_ref().map_or(self.spec.shape(), |parts| &parts.0)
    }

    pub(crate) fn shape_is_unknown(&self) -> bool {
        self.parts.is_err()
    }

    /// The shape of the device mesh.
    pub fn mesh(&self) -> &[usize] {
        &self.mesh
    }

    /// How the shards make up the whole. Early files do not say.
    pub fn topology(&self) -> Option<&Topology> {
        self.topology.as_ref()
    }

    /// A record for each device.
    pub fn shards(&self) -> &[Shard] {
        &self.shards
    }

    /// The packed bytes, from the start of the first shard to the end of the last.
    pub fn data(&self) -> &Bytes {
        &self.data
    }

    /// How the file that it came from was framed.
    pub fn file(&self) -> Option<&FileFacts> {
        self.file.as_ref()
    }

    pub(crate) fn bytes_of(&self, shard: &Shard) -> &[u8] {
        &self.data[shard.offset..][..self.spec.geometry().bytes()]
    }

    /// One of [`Self::shards`] as a tensor on a single device.
    pub fn shard(&self, shard: &Shard) -> Self {
        let (origin, data) = (vec![0, 0], self.data.slice_ref(self.bytes_of(shard)));
        let topology = Topology::line(Placement::Replicate, vec![origin.clone()]);
        let shards = vec![Shard { coordinate: origin, offset: 0 }];
        Self::assemble(self.spec.clone(), vec![1, 1], Some(topology), shards, data)
    }

    /// The distinct parts, if the topology is usable and what it calls replicas really are equal.
    #[doc(hidden)]
    pub fn pieces(&self) -> Result<&[Piece]> {
        let unjoinable = |cause: &str| {
            let error = error!(
                Format,
                "these shards do not make up one tensor: {cause}; read each from shards"
            );
            error.in_file(self.file.as_ref().and_then(|file| file.path.as_deref()))
        };
        let pieces = &self.parts.as_ref().map_err(|cause| unjoinable(cause))?.1;
        for piece in pieces {
            let mut copies: Vec<_> =
                piece.holders.iter().map(|&holder| &self.shards[holder]).collect();
            copies.sort_by_key(|shard| shard.offset);
            copies.dedup_by_key(|shard| shard.offset);
            if copies.iter().any(|copy| {
                copy.offset != copies[0].offset && self.bytes_of(copy) != self.bytes_of(copies[0])
            }) {
                return Err(unjoinable(match self.topology {
                    Some(_) => "they are labelled as replicas, but differ",
                    None => "they differ, and the file has no topology",
                }));
            }
        }
        Ok(pieces)
    }

    /// The bytes that [`Self::unpack_into`] fills with `element`s.
    ///
    /// Many records can point at one payload, so the pieces may add up to at most `max_expansion`
    /// times the bytes that are really there.
    pub fn unpacked_size(&self, element: Element, max_expansion: usize) -> Result<usize> {
        let packed = self.pieces()?.len().saturating_mul(self.spec.geometry().bytes());
        let lengths = self.shape().iter().map(|&length| length.max(1));
        let addressed = lengths.fold(element.size(), usize::saturating_mul);
        if addressed > isize::MAX as usize {
            return Err(error!(Limit, "the shape {:?} is too large to address", self.shape()));
        }
        if packed > self.data.len().max(MIN_DATA_SIZE).saturating_mul(max_expansion) {
            return Err(error!(
                Limit,
                "{} stored bytes stand for a tensor of the shape {:?}; raise max_expansion if that is intended",
                self.data.len(),
                self.shape()
            ));
        }
        Ok(count(self.shape()) * element.size())
    }

    /// The bytes and strides of the whole tensor, if it is already stored as an array of `element`.
    pub fn as_array(&self, element: Element) -> Option<(&[u8], Vec<usize>)> {
        let strides = self.spec.geometry().strides()?;
        let is_stored = self.spec.dtype().format() == Format::Plain(element);
        let [piece] = self.pieces().ok().filter(|_| is_stored)? else { return None };
        Some((self.bytes_of(&self.shards[piece.holders[0]]), strides))
    }

    /// Fills the contiguous array `out` with the whole logical tensor.
    pub fn unpack_into(
        &self,
        element: Element,
        out: &mut [u8],
        execution: Execution,
    ) -> Result<()> {
        for piece in self.pieces()? {
            let to = Destination { bytes: out, element, shape: self.shape(), start: &piece.start };
            kernels::unpack(
                self.bytes_of(&self.shards[piece.holders[0]]),
                self.spec.geometry(),
                to,
                execution,
            )?;
        }
        Ok(())
    }

    /// The same tensor on another mesh, and a warning if that may have changed its values.
    pub fn redistribute(
        &self,
        distribution: Distribution,
        execution: Execution,
    ) -> Result<(Self, Option<String>)> {
        let (spec, options) = (&self.spec, PackOptions { execution, ..PackOptions::default() });
        let packing = Packing {
            tile: spec.tile(),
            memory_config: spec.memory_config().clone(),
            distribution,
            options,
            ..Packing::new(spec.dtype())
        };
        packing.plan(self.shape())?;
        let element = if let Format::Plain(element) = spec.dtype().format() {
            element
        } else {
            Element::Bf16
        };
        let mut whole = Buffer::new(
            self.unpacked_size(element, ttflat_support::limits::DEFAULT_MAX_EXPANSION)?,
        )?;
        self.unpack_into(element, whole.as_mut(), execution)?;
        let moved = pack(&Array::contiguous(whole.as_mut(), element, self.shape())?, &packing)?;

        // Groups of 16 run along the rows, or down the columns of transposed tiles.
        let back = usize::from(spec.tile().is_some_and(|tile| tile.transposed()));
        let lengths = [self.shape(), spec.shape(), moved.spec.shape()]
            .map(|shape| shape.iter().nth_back(back));
        let regrouped = matches!(spec.dtype().format(), Format::Block(_))
            && lengths[1] != lengths[2]
            && lengths[1..]
                .iter()
                .any(|&length| length != lengths[0] && length.is_some_and(|n| n % 16 != 0));
        let warning = regrouped.then(|| {
            format!(
                "these shards cut the {} groups of 16 elsewhere, so values were rounded a second time; \
                 pack from the original array to avoid that",
                spec.dtype()
            )
        });
        Ok((moved, warning))
    }
}

fn find_parts(
    spec: &Spec,
    topology: &Topology,
    shards: &[Shard],
) -> Result<(Vec<usize>, Vec<Piece>)> {
    crate::mesh::check_mesh(&topology.shape)?;
    let (whole, mut pieces) = topology.pieces(spec.shape())?;
    let mut records: HashMap<_, _> =
        shards.iter().enumerate().map(|(i, shard)| (&shard.coordinate, i)).collect();
    for piece in &mut pieces {
        let first = &topology.coordinates[piece.holders[0]];
        piece.holders = piece
            .holders
            .iter()
            .filter_map(|&i| records.remove(&topology.coordinates[i]))
            .collect();
        if piece.holders.is_empty() {
            return Err(error!(
                Value,
                "the shard of device {first:?} is missing, as in one host's part of a job"
            ));
        }
    }
    // ttnn labels some tensors as on one device while every device holds them.
    match &mut pieces[..] {
        [only] => only.holders.extend(records.into_values()),
        _ if !records.is_empty() => {
            return Err(error!(Value, "its topology leaves some shards out"));
        }
        _ => {}
    }
    Ok((whole, pieces))
}
