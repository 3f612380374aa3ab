//! Writes a batch a row at a time.

use ttflat_support::{Error, Result, cancel};

use crate::schema::{Revision, TableDef};
use crate::write::{Input, with_message};

/// One message for each row, one after another. Each is what `dumps_table` gives.
pub fn dumps_rows<I: Input>(
    def: &'static TableDef,
    revision: Revision,
    rows: impl IntoIterator<Item = I>,
) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for (index, row) in rows.into_iter().enumerate() {
        cancel::tick()?;
        with_message(def, &row, revision, |message| append(&mut bytes, message))
            .map_err(|error| in_row(error, index))??;
    }
    Ok(bytes)
}

/// Adds a message to a batch, or fails if there is no memory for it.
#[inline]
pub fn append(bytes: &mut Vec<u8>, message: &[u8]) -> Result<()> {
    bytes.try_reserve(message.len())?;
    bytes.extend_from_slice(message);
    Ok(())
}

/// Puts `rows[index]` in front of an error's path.
#[cold]
pub fn in_row(error: Error, index: usize) -> Error {
    if error.is_fatal() { error } else { error.in_item(index).in_table("rows") }
}
