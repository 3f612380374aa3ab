//! Writes a slice as an MLIR module, from the lines of the module that the source file holds.
//!
//! Every operation but the module is written in MLIR's generic form, so that a parser needs none of
//! the dialects.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use ttflat_catalog::Binary;
use ttflat_support::{Error, Result, cancel, error, quoted};

use super::piece::{Piece, SliceOptions};
use crate::model::mlir::{
    Function, Module, Parameter, Signature, TypedValue, ValueName, alias_names, around_operands,
    resource_names, words,
};
use crate::model::{
    Body, Dataflow, DataflowReader, Operation, ParsedOperation, dataflows, module_text, programs,
};

/// Returns a range of the operations of one program as the text of an MLIR module. The file may be
/// an outline, but must hold the MLIR that it was compiled from.
///
/// The module has a function for the slice, whose constants, inputs and outputs are as in
/// [`slice`](super::slice), and the functions that it calls. A function for the CPU is only
/// declared.
pub fn slice_mlir(binary: &Binary, options: &SliceOptions<'_>) -> Result<String> {
    let programs = programs(binary)?;
    let mut reader = DataflowReader::of_text(binary, &programs)?;
    let flows = programs.iter().map(|program| reader.read(program)).collect::<Result<Vec<_>>>()?;
    let piece = Piece::new(binary, &flows, options)?;
    let module = Module::new(module_text(&binary.root()?, &piece.flow.program)?);

    let mut printer = Printer { module: &module, body: String::new(), symbols: Vec::new() };
    for line in &module.devices {
        printer.device(line)?;
    }
    printer.sliced_function(&piece)?;
    // An outline has no tables to compare with its text.
    let tables = binary.is_exact().then(|| dataflows(binary)).transpose()?;
    let stored = tables.as_ref().unwrap_or(&flows);
    for &callee in &piece.callees {
        if output_origins(&stored[callee]) != output_origins(&flows[callee]) {
            let name = quoted(flows[callee].program.name);
            return Err(not_in_module(format_args!("the outputs of {name}")));
        }
        printer.whole_function(&flows[callee])?;
    }
    let mut printed: HashSet<_> = piece.callees.iter().map(|&at| flows[at].program.name).collect();
    for symbol in std::mem::take(&mut printer.symbols) {
        if let Some(signature) = module.function(symbol).and_then(Function::signature)
            && printed.insert(symbol)
        {
            printer.function(symbol, &Signature { is_private: true, ..signature }, None);
        }
    }
    printer.finish()
}

/// Where each output is defined, counting the program's inputs and then all results. Unlike an id,
/// that is the same in the tables and in the MLIR text, unless the outputs were edited.
fn output_origins(flow: &Dataflow<'_>) -> Vec<Option<usize>> {
    let defined = flow.inputs.iter().chain(flow.operations.iter().flat_map(Operation::results));
    let origins: HashMap<_, _> = defined.zip(0..).map(|(used, at)| (used.tensor.id, at)).collect();
    flow.outputs.iter().map(|used| origins.get(&used.tensor.id).copied()).collect()
}

fn not_in_module(what: std::fmt::Arguments<'_>) -> Error {
    let remedy = "slice the file as the compiler wrote it, before any edit, strip or slice";
    error!(Value, "the file's MLIR module lacks {what}; {remedy}")
}

fn unknown_syntax(line: &str) -> Error {
    error!(Value, "the MLIR {} has a syntax that ttflat cannot write", quoted(line))
}

/// One operation of the module.
struct Line<'a> {
    text: &'a str,
    parsed: ParsedOperation<'a>,
}

/// The body of a function: its operations, and the values that it returns.
struct Block<'a> {
    lines: Vec<Line<'a>>,
    returned: Vec<ValueName<'a>>,
}

struct Printer<'m, 'a> {
    module: &'m Module<'a>,
    body: String,
    /// The symbols that the printed operations name.
    symbols: Vec<&'a str>,
}

impl<'a> Printer<'_, 'a> {
    /// Finds the function of `flow`, and its line for the operation at each of `positions`.
    fn find(
        &self,
        flow: &Dataflow<'a>,
        positions: impl Iterator<Item = usize>,
    ) -> Result<(Signature<'a>, Vec<Line<'a>>)> {
        let name = quoted(flow.program.name);
        let function = self.module.function(flow.program.name);
        let Some((function, signature)) = function.zip(function.and_then(Function::signature))
        else {
            return Err(not_in_module(format_args!("the function {name}")));
        };
        let mut lines = Vec::new();
        for position in positions {
            cancel::tick()?;
            let line = function.lines.get(position).and_then(|&text| {
                Some(Line { text, parsed: ParsedOperation::parse_any(text).ok()? })
            });
            // An edit changes the operations of a file, but not its module.
            match (line, &flow.operations[position].body) {
                (Some(line), Body::Text(own)) if is_same_operation(&line.parsed, own) => {
                    lines.push(line)
                }
                _ => return Err(not_in_module(format_args!("operation {position} of {name}"))),
            }
        }
        Ok((signature, lines))
    }

    fn whole_function(&mut self, flow: &Dataflow<'a>) -> Result<()> {
        let name = flow.program.name;
        let (signature, lines) = self.find(flow, 0..flow.operations.len())?;
        let function = self.module.function(name).filter(|own| own.lines.len() == lines.len());
        let Some(returned) = function.and_then(Function::returned) else {
            return Err(not_in_module(format_args!("the function {}", quoted(name))));
        };
        let block = self.block(&signature, Block { lines, returned })?;
        self.function(name, &Signature { is_private: true, ..signature }, Some(&block));
        Ok(())
    }

    fn sliced_function(&mut self, piece: &Piece<'_, 'a>) -> Result<()> {
        let (source, lines) = self.find(piece.flow, piece.positions.iter().copied())?;
        let described: HashMap<_, _> =
            source.arguments.iter().map(|own| (own.name, *own)).collect();
        let parameter = |value: &TypedValue<'a>| Parameter {
            name: Some(value.name),
            ty: value.ty,
            ..Parameter::default()
        };
        let mut arguments = Vec::new();
        let mut known = HashSet::default();
        // The latest value of each tensor. An early compiler gave a destination tensor two.
        let mut values = HashMap::default();
        for (line, operation) in lines.iter().zip(piece.operations()) {
            let ParsedOperation { operands, results, .. } = &line.parsed;
            for operand in operands.iter().filter(|operand| known.insert(operand.name)) {
                arguments.push(
                    described.get(&Some(operand.name)).copied().unwrap_or(parameter(operand)),
                );
            }
            known.extend(results.iter().map(|result| result.name));
            let is_tensor = |value: &&TypedValue<'_>| !value.ty.starts_with('!');
            let operands = operation.uses.iter().zip(operands.iter().filter(is_tensor));
            let results = operation.results().zip(results.iter().filter(is_tensor));
            values.extend(operands.chain(results).map(|(used, value)| (used.tensor.id, *value)));
        }
        let outputs: Vec<_> =
            piece.outputs.iter().filter_map(|own| values.get(&own.tensor.id)).collect();
        let signature = Signature {
            is_private: false,
            arguments,
            results: outputs.iter().map(|value| parameter(value)).collect(),
            // The compiler translates only the functions that are marked with their type.
            attributes: match source.attributes {
                Some(own) if source.is_private && own.contains("tt.function_type") => {
                    Some(r#"{tt.function_type = "forward_device"}"#)
                }
                own => own.filter(|_| !source.is_private),
            },
        };
        let returned = outputs.iter().map(|value| value.name).collect();
        let block = self.block(&signature, Block { lines, returned })?;
        self.function(piece.flow.program.name, &signature, Some(&block));
        Ok(())
    }

    /// Prints the body of a function. Values keep their names, except that an argument cannot be
    /// called `%3#1`, and becomes `%v3_1`.
    fn block(&mut self, signature: &Signature<'a>, block: Block<'a>) -> Result<String> {
        let arguments: HashSet<_> = signature.arguments.iter().filter_map(|own| own.name).collect();
        let spelled = |value: &ValueName<'_>| match (value.result, arguments.contains(value)) {
            (0, _) => format!("%{}", value.name),
            (result, true) => format!("%v{}_{result}", value.name),
            (result, false) => format!("%{}#{result}", value.name),
        };
        let declared = signature.arguments.iter().filter_map(|own| {
            let location = own.location.map(|text| format!(" {text}")).unwrap_or_default();
            Some(format!("{}: {}{location}", spelled(&own.name?), own.ty))
        });
        let mut text = format!("  ^bb0({}):\n", list(declared));
        for Line { text: line, parsed } in &block.lines {
            cancel::tick()?;
            let operands = list(parsed.operands.iter().map(|operand| spelled(&operand.name)));
            text += &match around_operands(line) {
                Some((head, tail)) => format!("    {head}({operands}){tail}\n"),
                None => format!("    {}\n", generic_call(line, parsed, &operands)?),
            };
            self.symbols.extend(parsed.callees());
        }
        let (values, types) = (list(block.returned.iter().map(spelled)), types(&signature.results));
        Ok(text + &format!("    \"func.return\"({values}) : ({types}) -> ()\n"))
    }

    fn function(&mut self, name: &str, signature: &Signature<'_>, block: Option<&str>) {
        let Signature { arguments, results, .. } = signature;
        let mut properties = vec![
            format!("sym_name = \"{name}\""),
            format!("function_type = ({}) -> ({})", types(arguments), types(results)),
        ];
        properties.extend(signature.is_private.then(|| r#"sym_visibility = "private""#.to_owned()));
        for (key, all) in [("arg_attrs", arguments), ("res_attrs", results)] {
            if all.iter().any(|own| own.attributes.is_some()) {
                let each = all.iter().map(|own| own.attributes.unwrap_or("{}").to_owned());
                properties.push(format!("{key} = [{}]", list(each)));
            }
        }
        let (properties, block) = (properties.join(", "), block.unwrap_or(""));
        let attributes = signature.attributes.map(|text| format!(" {text}")).unwrap_or_default();
        self.body += &format!(
            "  \"func.func\"() <{{{properties}}}> ({{\n{block}  }}){attributes} : () -> ()\n"
        );
    }

    /// Prints a line such as `ttcore.device @name = <...>`.
    fn device(&mut self, line: &str) -> Result<()> {
        let [operation, symbol, "=", device, ..] = words(line).unwrap_or_default()[..] else {
            return Err(unknown_syntax(line));
        };
        let name = symbol.trim_start_matches('@').trim_matches('"');
        let properties = format!("sym_name = \"{name}\", device_attr = #{operation}{device}");
        self.body += &format!("  \"{operation}\"() <{{{properties}}}> : () -> ()\n");
        Ok(())
    }

    /// Puts the module together with the aliases and resources that it refers to.
    fn finish(self) -> Result<String> {
        let Self { module, body, .. } = self;
        let attributes =
            module.attributes.map(|text| format!("attributes {text} ")).unwrap_or_default();
        let body = format!("module {attributes}{{\n{body}}}\n");

        let definitions: HashMap<_, _> = module
            .aliases
            .iter()
            .enumerate()
            .map(|(at, &(name, line))| (name, (at, line)))
            .collect();
        let mut needed = BTreeMap::new();
        let mut pending = vec![body.as_str()];
        while let Some(text) = pending.pop() {
            for &(at, line) in alias_names(text).filter_map(|name| definitions.get(name)) {
                pending.extend(needed.insert(at, line).is_none().then_some(line));
            }
        }
        let mut text: String = needed.into_values().flat_map(|line| [line, "\n"]).collect();
        text += &body;

        let mut resources = BTreeMap::new();
        for name in resource_names(&body) {
            let Some(data) = module.resource(name) else {
                let remedy = "leave it out of the range, and make constants inputs";
                return Err(error!(
                    Value,
                    "the file's MLIR lacks the values of a constant; {remedy}"
                ));
            };
            resources.insert(name, data);
        }
        if !resources.is_empty() {
            let entries = resources.into_iter().map(|(name, data)| format!("      {name}: {data}"));
            let entries = entries.collect::<Vec<_>>().join(",\n");
            text += &format!(
                "{{-#\n  dialect_resources: {{\n    builtin: {{\n{entries}\n    }}\n  }}\n#-}}\n"
            );
        }
        Ok(text)
    }
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

fn types(parameters: &[Parameter<'_>]) -> String {
    list(parameters.iter().map(|parameter| parameter.ty.to_owned()))
}

/// The name of an operation with its dialect. Inside a function, MLIR prints none for `func`.
fn qualified(name: &str) -> String {
    if name.contains('.') { name.to_owned() } else { format!("func.{name}") }
}

/// Whether a line of the module and an operation's own text have the same name and values.
fn is_same_operation(line: &ParsedOperation<'_>, own: &ParsedOperation<'_>) -> bool {
    let same_names = |a: &[TypedValue<'_>], b: &[TypedValue<'_>]| {
        a.iter().map(|value| value.name).eq(b.iter().map(|value| value.name))
    };
    qualified(line.name) == qualified(own.name)
        && same_names(&line.operands, &own.operands)
        && same_names(&line.results, &own.results)
}

/// Rewrites a call from its custom form. No other operation of a finished program has such a form.
fn generic_call(line: &str, parsed: &ParsedOperation<'_>, operands: &str) -> Result<String> {
    let [callee] = parsed.symbols[..] else { return Err(unknown_syntax(line)) };
    let results = match line.split_once('=').filter(|_| !parsed.results.is_empty()) {
        Some((names, _)) => format!("{names}= "),
        None => String::new(),
    };
    let types = |values: &[TypedValue<'_>]| list(values.iter().map(|value| value.ty.to_owned()));
    let attributes: String =
        parsed.dictionaries.iter().map(|text| format!(" {{{text}}}")).collect();
    let last = words(line).and_then(|words| words.last().copied());
    let location = last.filter(|word| word.starts_with("loc(")).map(|text| format!(" {text}"));
    Ok(format!(
        "{results}\"{}\"({operands}) <{{callee = @\"{callee}\"}}>{attributes} : ({}) -> ({}){}",
        qualified(parsed.name),
        types(&parsed.operands),
        types(&parsed.results),
        location.unwrap_or_default(),
    ))
}
