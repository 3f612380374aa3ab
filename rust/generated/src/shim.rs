//! Typed access to the two schema features that flatc's Rust back end does not support.
//!
//! **Vectors of unions** are generated as two vectors: a `[u8]` of tags, and a vector whose element
//! type is an empty placeholder table, such as `AnyArgRef` for the union `ArgRef`. The generated
//! verifier does not look inside the elements, so [`member`] verifies each element when it is read.
//!
//! **A struct in a union** is generated as a raw `u32` offset. The only such struct is `Extent`,
//! which gives the offset and size of a tensor shard's bytes.

use flatbuffers::{
    FlatBufferBuilder, Follow, InvalidFlatbuffer, Table, Verifiable, Verifier, VerifierOptions,
    WIPOffset,
};

use crate::tensorbin::{Extent, MeshCoordinate, TensorShard};

/// The union tag that says a shard's buffer is an `Extent`: a range of bytes in the same file.
const EXTENT_TAG: u8 = 1;

/// Erases a table's type, so that it can be an element of a vector of unions. The caller puts the
/// table's tag into the vector of tags.
pub fn erase<Any, T>(table: WIPOffset<T>) -> WIPOffset<Any> {
    WIPOffset::new(table.value())
}

/// Verifies and reads an element of a vector of unions as the table `T` that its tag names. Pass
/// the element's `_tab`.
pub fn member<'a, T>(element: Table<'a>) -> Result<T::Inner, InvalidFlatbuffer>
where
    T: Follow<'a> + Verifiable + 'a,
{
    let options = VerifierOptions::default();
    T::run_verifier(&mut Verifier::new(&options, element.buf()), element.loc())?;
    // SAFETY: the bytes at this position were verified as a `T` on the line above.
    #[allow(unsafe_code)]
    Ok(unsafe { T::follow(element.buf(), element.loc()) })
}

/// Writes a `TensorShard` table, adding its fields in the same order as ttnn does.
pub fn create_shard<'a>(
    fbb: &mut FlatBufferBuilder<'a>,
    extent: Extent,
    coordinate: WIPOffset<MeshCoordinate<'a>>,
) -> WIPOffset<TensorShard<'a>> {
    let extent = fbb.push(&extent);
    let start = fbb.start_table();
    fbb.push_slot_always(TensorShard::VT_MESH_COORDINATE, coordinate);
    fbb.push_slot_always(TensorShard::VT_BUFFER, extent);
    fbb.push_slot_always(TensorShard::VT_BUFFER_TYPE, EXTENT_TAG);
    WIPOffset::new(fbb.end_table(start).value())
}

/// The offset and size of a shard's bytes. `None` if the shard has no extent, or if the extent's
/// struct lies outside the header.
pub fn shard_extent(shard: TensorShard<'_>) -> Option<Extent> {
    if shard.buffer_type() != EXTENT_TAG || shard.buffer() == 0 {
        return None;
    }
    let field = shard._tab.loc() + usize::from(shard._tab.vtable().get(TensorShard::VT_BUFFER));
    let rest = shard._tab.buf().get(field.checked_add(shard.buffer() as usize)?..)?;
    rest.first_chunk().copied().map(Extent)
}
