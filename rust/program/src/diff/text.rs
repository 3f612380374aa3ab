//! Compares what the MLIR text of two operations says.

use ttflat_support::Result;
use ttflat_tensor::model::TensorDesc;

use super::fields::{Comparer, Segment};
use crate::inspect::shard_text;
use crate::model::{Attribute, Attributes, TensorType};

/// MLIR text without its location and the names of its values.
pub(super) fn neutral_text(text: &str) -> String {
    let (text, _location) = text.split_once(" loc(").unwrap_or((text, ""));
    let mut pieces = text.split('%');
    let mut neutral = pieces.next().unwrap_or("").to_owned();
    for piece in pieces {
        neutral.push('%');
        neutral += piece.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    }
    neutral
}

/// Reports the attributes that differ, and within a dictionary only the entries that do.
pub(super) fn compare_attributes(
    comparer: &mut Comparer,
    old: &Attributes<'_>,
    new: &Attributes<'_>,
) -> Result<()> {
    let mut unpaired: foldhash::HashMap<_, _> = new.iter().map(|(k, value)| (*k, value)).collect();
    for (name, value) in old {
        let segment = Segment::Field((*name).to_owned().into());
        match (value, unpaired.remove(name)) {
            (Attribute::Map(old), Some(Attribute::Map(new))) => {
                comparer.inside(segment, |comparer| compare_attributes(comparer, old, new))?;
            }
            // The texts are compared, because a NaN does not equal itself.
            (_, other) => {
                let other = other.map(Attribute::to_string);
                comparer.report_if_changed(segment, Some(value.to_string()), other);
            }
        }
    }
    for (name, value) in new.iter().filter(|(name, _)| unpaired.contains_key(name)) {
        let segment = Segment::Field((*name).to_owned().into());
        comparer.report_inside(segment, None, Some(value.to_string()));
    }
    Ok(())
}

/// Reports the parts of two descriptors that differ.
pub(super) fn compare_descriptors(comparer: &mut Comparer, old: &TensorDesc, new: &TensorDesc) {
    if old == new {
        return;
    }
    let parts = |desc: &TensorDesc| {
        let ty = TensorType::from(desc);
        let tile = desc.layout.tile_shape();
        let layout = match ty.layout {
            Some(_) if desc.layout.is_tiled() => Some(format!("tile {}x{}", tile.y(), tile.x())),
            other => other.map(str::to_owned),
        };
        [
            ("shape", Some(format!("{:?}", ty.shape))),
            ("dtype", ty.dtype.map(str::to_owned)),
            ("layout", layout),
            ("memory", ty.memory.map(str::to_owned)),
            ("shard_spec", shard_text(desc)),
        ]
    };
    for ((name, old), (_, new)) in parts(old).into_iter().zip(parts(new)) {
        comparer.report_if_changed(name.into(), old, new);
    }
}
