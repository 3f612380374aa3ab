//! Strings and vectors of tables, in the form that generated builders take.

use flatbuffers::{ForwardsUOffset, Vector, WIPOffset};
use ttflat_flat::write::Writer;
use ttflat_support::Result;

pub(super) type List<T> = Option<WIPOffset<Vector<'static, ForwardsUOffset<T>>>>;

/// A vector of the tables at `positions`.
pub(super) fn list<T: 'static>(writer: &mut Writer, positions: &[u32]) -> Result<List<T>> {
    let offsets = positions.iter().map(|&position| WIPOffset::<T>::new(position));
    Ok(Some(writer.generated(4 * positions.len())?.create_vector_from_iter(offsets)))
}

pub(super) fn text(writer: &mut Writer, text: &str) -> Result<Option<WIPOffset<&'static str>>> {
    Ok(Some(WIPOffset::new(writer.string(text, None)?)))
}
