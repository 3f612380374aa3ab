//! What only the printed module of a file says: what each function returns, and the values of large
//! constants.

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
            function = function_name(line);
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

fn function_name(heading: &str) -> Option<&str> {
    split_name(heading.split_once('@')?.1).ok().map(|(name, _)| name)
}

/// The values of the constants in a module. The text of one operation leaves large ones out.
#[derive(Debug, Default)]
pub struct ModuleConstants<'a> {
    /// By function and [`head_of`] the operation. `None` where two operations have the same key.
    lines: HashMap<(&'a str, &'a str), Option<&'a str>>,
    /// The data that follows the module, by the name that a `dense_resource` gives it.
    resources: HashMap<&'a str, &'a str>,
}

/// An operation's results and name, such as `%1 = "ttnn.constant"`.
fn head_of(operation: &str) -> &str {
    operation.split('(').next().unwrap_or(operation).trim()
}

impl<'a> ModuleConstants<'a> {
    pub fn new(module: &'a str) -> Self {
        let mut constants = Self::default();
        let mut function = None;
        for line in module.lines().map(str::trim) {
            if line.starts_with("func.func ") {
                function = function_name(line);
            } else if let Some(function) = function
                && (line.contains("dense<") || line.contains("dense_resource<"))
            {
                let entry = constants.lines.entry((function, head_of(line)));
                entry.and_modify(|earlier| *earlier = None).or_insert(Some(line));
            } else if let Some((name, data)) = line.split_once(": \"0x") {
                constants.resources.insert(name, data.trim_end_matches(','));
            }
        }
        constants
    }

    /// Whether the text of this operation stands for values that it does not show.
    pub fn is_needed_for(operation: &str) -> bool {
        operation.contains("dense_resource<")
    }

    /// The text of each value of `operation` in `function`, if the module shows them all.
    pub fn values_of(&self, function: &str, operation: &str) -> Option<Vec<&'a str>> {
        let line = (*self.lines.get(&(function, head_of(operation)))?)?;
        let mut values = Vec::new();
        for rest in line.split("dense").skip(1) {
            if let Some(literal) = rest.strip_prefix('<') {
                values.push(literal.split_once('>')?.0);
            } else if let Some(name) = rest.strip_prefix("_resource<") {
                values.push(self.resources.get(name.split_once('>')?.0)?);
            }
        }
        Some(values)
    }
}
