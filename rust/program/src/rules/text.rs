//! The line of MLIR that describes an operation which no compiler printed.

/// Appends a number without the machinery of `write!`, which would dominate authoring.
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
