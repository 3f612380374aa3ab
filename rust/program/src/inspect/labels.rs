//! Short texts for people: where an operation comes from, what an input is called, how a tensor
//! is sharded and what a conversion changes.

use ttflat_catalog::Binary;
use ttflat_support::Result;
use ttflat_tensor::model::{CoreRange, TensorDesc};

use crate::model::mlir::{Location, Module};
use crate::model::ops::ResultRule;
use crate::model::{Dataflow, Operation, Program, TensorType, module_text};

/// The most characters in a shortened name.
const MAX_NAME: usize = 60;

/// Cuts off the start of a long name. The cut is between two words, and after a `/` if possible.
/// Only a single word that is too long is cut inside.
pub(super) fn shortened(name: &str) -> String {
    let Some((start, _)) = name.char_indices().rev().nth(MAX_NAME) else { return name.to_owned() };
    let end = &name[start..];
    let cut = end.find('/').or_else(|| end.find(|character: char| !character.is_alphanumeric()));
    format!("...{}", &end[cut.unwrap_or(0)..].trim_start_matches('.'))
}

/// The scope and the `file:line` of an MLIR location, as far as it has them.
pub(super) fn location_lines(location: &str) -> impl Iterator<Item = String> {
    let location = Location(location);
    location.scope().into_iter().chain(location.file_and_line()).map(|text| shortened(&text))
}

/// Shortens an MLIR location to its scope and its `file:line`, such as `jit(f)/add model.py:7`.
pub fn short_location(location: &str) -> String {
    location_lines(location).collect::<Vec<_>>().join(" ")
}

/// Finds the names that a file's MLIR module gives to the inputs of its programs.
pub(super) struct InputNames<'a>(Module<'a>);

impl<'a> InputNames<'a> {
    /// `program` is any program of `binary`.
    pub fn new(binary: &'a Binary, program: &Program<'a>) -> Result<Self> {
        Ok(Self(Module::new(module_text(&binary.root()?, program)?)))
    }

    /// The name of each input of `flow`. If the module's function has another number of inputs, it
    /// is out of date and none has a name.
    pub fn of(&self, flow: &Dataflow<'_>) -> Vec<Option<String>> {
        let names = self.0.function(flow.program.name).map(|function| function.input_names());
        let count = flow.inputs.len();
        names.filter(|names| names.len() == count).unwrap_or_else(|| vec![None; count])
    }
}

/// Describes a tensor's sharding, such as `height_sharded 32x64 on (0,0)-(7,0)`. `None` if the
/// tensor is not sharded.
pub fn shard_text(desc: &TensorDesc) -> Option<String> {
    let config = desc.memory.config()?;
    let (shape, grid, orientation) = match (&config.shard_spec, &config.nd_shard_spec) {
        (Some(spec), _) if config.is_sharded() => (&spec.shape[..], &spec.grid, spec.orientation),
        (_, Some(spec)) => (&spec.shape[..], &spec.grid, spec.orientation),
        _ => return config.is_sharded().then(|| config.memory_layout.to_string()),
    };
    let lengths: Vec<_> = shape.iter().map(usize::to_string).collect();
    let mut text = format!("{} {}", config.memory_layout, lengths.join("x"));
    if !grid.is_empty() {
        let corners = |[x0, y0, x1, y1]: &CoreRange| format!("({x0},{y0})-({x1},{y1})");
        text = text + " on " + &grid.iter().map(corners).collect::<Vec<_>>().join(" ");
    }
    if orientation != Default::default() {
        text = text + " " + orientation.name();
    }
    Some(text)
}

/// Each change that a conversion of type, layout or memory makes, such as `row_major -> tile` if
/// `arrow` is `->`. `None` for any other operation.
pub(super) fn conversion(operation: &Operation<'_>, arrow: &str) -> Option<Vec<String>> {
    if operation.spec.result_rule != Some(ResultRule::Move) {
        return None;
    }
    let aspects = |desc: &TensorDesc| {
        let TensorType { dtype, layout, memory, .. } = desc.into();
        let shards = shard_text(desc).map(|text| format!(" {text}")).unwrap_or_default();
        let [dtype, layout, memory] = [dtype, layout, memory].map(|name| name.unwrap_or("?"));
        [dtype.to_owned(), layout.to_owned(), format!("{memory}{shards}")]
    };
    let before = aspects(&operation.operands().next()?.tensor.desc);
    let after = aspects(&operation.results().next()?.tensor.desc);
    let pairs = before.into_iter().zip(after).filter(|(before, after)| before != after);
    let changes: Vec<_> =
        pairs.map(|(before, after)| format!("{before} {arrow} {after}")).collect();
    Some(if changes.is_empty() { vec!["no change".to_owned()] } else { changes })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_location_is_its_scope_and_its_innermost_line() {
        for (location, expected) in [
            (
                r#"loc("jit(f)/sub"(callsite("g"("a/m.py":2:11 to :14) at "<module>"("b.py":7:4))))"#,
                "jit(f)/sub m.py:2",
            ),
            (r#"loc(callsite("ge" at "jit(f)/tril"))"#, "jit(f)/tril/ge"),
            (r#"loc(fused["a \22b\22", "c"])"#, r#"a "b""#),
            (r#"loc("folder/model.py":7:10)"#, "model.py:7"),
            ("loc(unknown)", ""),
            (r#"loc("open"#, ""),
        ] {
            assert_eq!(short_location(location), expected);
        }
    }

    #[test]
    fn a_long_name_loses_whole_words() {
        let path = shortened(&("decoder_layer/".repeat(9) + "add"));
        assert_eq!(path, format!(".../{}add", "decoder_layer/".repeat(4)));
        assert_eq!(shortened(&"attention.".repeat(9)), format!("...{}", "attention.".repeat(6)));
        assert_eq!(shortened(&"é".repeat(200)).chars().count(), MAX_NAME + 4);
    }
}
