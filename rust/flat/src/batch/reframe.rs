//! Gives a finished message another framing, without reading its tables. Fields that the schema
//! does not know are therefore kept.

use ttflat_support::limits::MAX_SIZE;
use ttflat_support::{Result, error};

use super::memory::Output;
use crate::framing::Framing;
use crate::read::Envelope;
use crate::schema::TableDef;

/// Appends the message that has this `envelope` in the framing `from` to `out`, in the framing
/// `to`.
///
/// Only the start of the message is replaced: its length, root offset, identifier and padding. The
/// new padding keeps the largest alignment that the schema knows, and at least 8.
pub(super) fn reframe(
    envelope: Envelope<'_>,
    def: &'static TableDef,
    [from, to]: [Framing; 2],
    out: &mut Output<'_>,
) -> Result<()> {
    let Envelope { buffer, root } = envelope;
    // Only an identifier, padding and vtables can lie before the root table. The schema does not
    // say which it is, since the writer's schema may have had another identifier, or none.
    let (word, room) = (envelope.identifier(from), root - from.root_offset() - 4);
    let is_text = word.iter().all(|byte| (b' '..=b'~').contains(byte));
    // As the size of a vtable, two such characters would need more room than this.
    let is_foreign = is_text && room < 0x2020;
    let has_identifier = room >= 4 && (is_foreign || def.identifier.is_some_and(|own| own == word));
    let identifier = if has_identifier { word } else { &[] };
    let header = |framing: Framing| framing.root_offset() + 4 + identifier.len();
    // No table or vtable starts with four zeros, so such words are padding.
    let words = buffer[header(from)..root].as_chunks::<4>().0;
    let old_start = header(from) + 4 * words.iter().take_while(|&&word| word == [0; 4]).count();
    let new_start = header(to) + old_start.wrapping_sub(header(to)) % def.max_align();
    let body = &buffer[old_start..];
    let size = to.buffer_start() + new_start + body.len();
    if size > MAX_SIZE {
        return Err(error!(Limit, "as {to}, this would pass the 2 GiB that a message can hold"));
    }

    let (start, rest) = out.room(size, 1)?.split_at_mut(size - body.len());
    let root_offset = (root - old_start + new_start - to.root_offset()) as u32;
    start.fill(0);
    start[..4].copy_from_slice(&to.encode_length(size));
    start[4..8].copy_from_slice(&root_offset.to_le_bytes());
    start[8..][..identifier.len()].copy_from_slice(identifier);
    rest.copy_from_slice(body);
    out.advance(size, 1);
    Ok(())
}
