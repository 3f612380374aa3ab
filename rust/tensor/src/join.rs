//! Works out how a tensor's shards make up the whole.

use foldhash::HashMap;
use ttflat_support::{Result, error};

use crate::mesh::{Piece, Shard, Topology, check_mesh};

/// The whole tensor, as its labels describe it.
#[derive(Clone, Debug)]
pub(crate) struct Joined {
    pub shape: Vec<usize>,
    /// The holders of each piece are positions in the list of shards.
    pub pieces: Vec<Piece>,
}

/// Matches `shards`, which each have `shard_shape`, with the devices of `topology`. Without a
/// topology, they count as replicas.
pub(crate) fn join(
    shard_shape: &[usize],
    topology: Option<&Topology>,
    shards: &[Shard],
) -> Result<Joined> {
    let Some(topology) = topology else {
        let piece =
            Piece { start: vec![0; shard_shape.len()], holders: (0..shards.len()).collect() };
        return Ok(Joined { shape: shard_shape.to_vec(), pieces: vec![piece] });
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
        // ttnn labels some tensors as on one device while every device holds them.
        only.holders.extend(unmatched.into_values());
    } else if !unmatched.is_empty() {
        return Err(error!(Value, "its topology leaves some shards out"));
    }
    Ok(Joined { shape, pieces })
}
