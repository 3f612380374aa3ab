//! What each function of a printed module returns. No operation of a program says so.

use foldhash::HashMap;

use super::operation::ValueName;
use super::syntax::split_name;

/// The values that each function returns, by its name. A function that cannot be read is left out.
pub fn returned_values(module: &str) -> HashMap<&str, Vec<ValueName<'_>>> {
    let mut returned = HashMap::default();
    let mut function = None;
    // MLIR prints one operation on each line, and line breaks in strings as escapes.
    for line in module.lines().map(str::trim_start) {
        if line.starts_with("func.func ") {
            let name = line.split_once('@').and_then(|(_, rest)| split_name(rest).ok());
            function = name.map(|(name, _)| name);
        } else if let Some(values) = line.trim_start_matches("func.").strip_prefix("return ")
            && let Some(function) = function.take()
            && let Some(values) = value_names(values)
        {
            returned.entry(function).or_insert(values);
        }
    }
    returned
}

fn value_names(text: &str) -> Option<Vec<ValueName<'_>>> {
    let (names, _types) = text.split_once(':')?;
    names.split(',').map(|name| Some(ValueName::split(name.trim()).ok()?.0)).collect()
}
