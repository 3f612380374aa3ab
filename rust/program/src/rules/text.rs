//! The name and the line of MLIR text of an operation that ttflat wrote or edited, and that no
//! compiler printed.

use ttflat_flat::read::Table;
use ttflat_support::Result;

use crate::model::member_name;
use crate::model::ops::mlir_name_of;

/// Appends a number without `write!`, whose formatting would take most of the time of authoring.
pub(crate) fn push_number(text: &mut String, number: usize) {
    text.push_str(itoa::Buffer::new().format(number));
}

fn push_ids(text: &mut String, ids: &[u32]) {
    for (index, &id) in ids.iter().enumerate() {
        text.push_str(if index == 0 { "%" } else { ", %" });
        push_number(text, id as usize);
    }
}

/// Appends, for example, `%3 = "ttnn.add"(%1, %2)`. The numbers are global ids.
pub(crate) fn push_call(text: &mut String, name: &str, operands: &[u32], results: &[u32]) {
    if !results.is_empty() {
        push_ids(text, results);
        text.push_str(" = ");
    }
    text.push('"');
    text.push_str(name);
    text.push_str("\"(");
    push_ids(text, operands);
    text.push(')');
}

/// The schema's name for the operation whose own table is `body`: the member of the table's `type`
/// enum if there is one, and otherwise the name of the table.
pub(crate) fn schema_name(body: &Table<'_>) -> Result<&'static str> {
    Ok(member_name(body, "type")?.unwrap_or(body.def().short_name()))
}

/// The MLIR name of the operation whose own table is `body`.
pub(crate) fn mlir_name(body: &Table<'_>) -> Result<String> {
    Ok(mlir_name_of(schema_name(body)?))
}
