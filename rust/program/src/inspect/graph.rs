//! Draws the dataflow of a program as Graphviz DOT.

use foldhash::HashMap;
use ttflat_catalog::Binary;
use ttflat_support::{Result, cancel, error, printable};

use super::listing::{Selector, select_one};
use crate::model::{Body, Dataflow, DataflowReader, Role, TensorType, Use, programs};

/// The most characters in one line of a label. Graphviz cannot lay out much longer labels, and some
/// versions refuse to read them.
const MAX_LABEL: usize = 80;

const DEFAULT_STYLES: &str = "  node [shape=box, style=\"rounded,filled\", \
    fillcolor=\"#e3ecf7\", fontname=Helvetica, fontsize=11];\n  \
    edge [fontname=Helvetica, fontsize=9];\n";
const INPUT_STYLE: &str = ", shape=oval, fillcolor=\"#d7ebd2\"";
const OUTPUT_STYLE: &str = ", shape=oval, fillcolor=\"#fbe3c0\"";
const UNKNOWN_STYLE: &str = ", style=\"rounded,dashed\"";

/// Quotes lines of text as a DOT string, so that Graphviz reads no part of them as an escape
/// sequence or an HTML entity.
fn label(lines: &[&str]) -> String {
    let mut escaped = Vec::new();
    for line in lines.iter().filter(|line| !line.is_empty()) {
        let short: String = printable(line).chars().take(MAX_LABEL).collect();
        escaped.push(short.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;"));
    }
    format!("\"{}\"", escaped.join("\\n"))
}

#[derive(Default)]
struct Drawing {
    dot: String,
    /// For each tensor id, the node that last wrote the tensor.
    writers: HashMap<u32, String>,
}

impl Drawing {
    fn node(&mut self, node: &str, lines: &[&str], style: &str) {
        self.dot += &format!("  {node} [label={}{style}];\n", label(lines));
    }

    fn edge(&mut self, used: &Use<'_>, to: &str) {
        if let Some(from) = self.writers.get(&used.tensor.id).filter(|from| *from != to) {
            let ty = TensorType::from(&*used.tensor.desc).brief();
            self.dot += &format!("  {from} -> {to} [label={}];\n", label(&[&format!(" {ty}")]));
        }
    }

    fn program(&mut self, flow: &Dataflow<'_>) -> Result<()> {
        for (index, input) in flow.inputs.iter().enumerate() {
            let node = format!("in{index}");
            self.node(&node, &[&format!("input {index}")], INPUT_STYLE);
            self.writers.insert(input.tensor.id, node);
        }
        for (index, operation) in flow.operations.iter().enumerate() {
            cancel::tick()?;
            let is_unknown = operation.is_unknown();
            if !is_unknown && (operation.uses.is_empty() || operation.only_frees()) {
                continue;
            }
            let node = format!("op{index}");
            let title = format!("{index}: {}", operation.name.unwrap_or("?"));
            let location = operation.step.location()?;
            let location = if location == "loc(unknown)" { "" } else { location };
            self.node(&node, &[&title, location], if is_unknown { UNKNOWN_STYLE } else { "" });
            for operand in operation.operands() {
                self.edge(operand, &node);
            }
            for used in &operation.uses {
                if used.is_result || used.role == Role::Updates {
                    self.writers.insert(used.tensor.id, node.clone());
                }
            }
        }
        for (index, output) in flow.outputs.iter().enumerate() {
            let node = format!("out{index}");
            self.node(&node, &[&format!("output {index}")], OUTPUT_STYLE);
            self.edge(output, &node);
        }
        Ok(())
    }
}

/// Draws one program as DOT text. `program` defaults to the first public program.
///
/// Operations that only free a tensor, or use no tensor, are left out. In an outline, an operation
/// whose MLIR text cannot be parsed is dashed and has no edges. It is an error if no operation can
/// be parsed.
pub fn graph(binary: &Binary, program: Option<Selector>) -> Result<String> {
    let all = programs(binary)?;
    let program = select_one(&all, program)?;
    let flow = DataflowReader::new(binary, &all)?.read(&program)?;
    let mut drawing = Drawing::default();
    let unknown = flow.unknown_operations();
    if unknown > 0 {
        if !flow.operations.iter().any(|operation| matches!(operation.body, Body::Text(_))) {
            return Err(error!(
                Revision,
                "this file is of no known revision, and its operations have no MLIR text with \
                 types; add its schema with `ttflat schema add`, or name one with revision="
            ));
        }
        let total = flow.operations.len();
        drawing.dot += &format!(
            "  label=\"{unknown} of {total} operations could not be parsed, and have no edges\";\n"
        );
    }
    drawing.program(&flow)?;
    Ok(format!("digraph {} {{\n{DEFAULT_STYLES}{}}}\n", label(&[program.name]), drawing.dot))
}
