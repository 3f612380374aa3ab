//! Writes a batch a row at a time.

use ttflat_support::{Error, Result, cancel};

use super::message_type::MessageType;
use crate::write::{self, Input, Writer, sharing_for, write_message};

/// Lends the message of each row to `keep`. A row that is a file may name its own revision, if
/// `ty` names none.
pub(super) fn write_rows<I: Input>(
    ty: MessageType,
    rows: impl IntoIterator<Item = Result<I>>,
    mut keep: impl FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    let mut writer = Writer::new(ty.revision, sharing_for(ty.def));
    for (index, row) in rows.into_iter().enumerate() {
        cancel::tick()?;
        let row = row?;
        let written = match ty.revision() {
            Some(_) => write_message(&mut writer, ty.def, &row).and_then(&mut keep),
            None => write::dumps(&row, ty.def.root_of, None).and_then(|file| keep(&file)),
        };
        written.map_err(|error| in_row(error, index))?;
    }
    Ok(())
}

/// Puts `rows[index]` in front of an error's path.
#[cold]
pub(super) fn in_row(error: Error, index: usize) -> Error {
    if error.is_fatal() { error } else { error.in_item(index).in_table("rows") }
}
