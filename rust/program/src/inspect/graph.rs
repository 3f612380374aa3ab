//! Draws the dataflow of a program as Graphviz DOT.

use foldhash::{HashMap, HashSet};
use ttflat_catalog::Binary;
use ttflat_support::{Result, cancel, error, printable, quoted};

use super::labels::{InputNames, conversion, location_lines, shortened};
use super::selection::{Filter, select_one};
use crate::model::{Body, Dataflow, DataflowReader, Operation, Role, TensorType, Use, programs};

const DEFAULT_STYLES: &str = "  node [shape=box, style=\"rounded,filled\", \
    fillcolor=\"#e3ecf7\", fontname=Helvetica, fontsize=11];\n  \
    edge [fontname=Helvetica, fontsize=9];\n";
const INPUT_STYLE: &str = ", shape=oval, fillcolor=\"#d7ebd2\"";
const OUTPUT_STYLE: &str = ", shape=oval, fillcolor=\"#fbe3c0\"";
const OUTSIDE_STYLE: &str = ", shape=plaintext, style=\"\", fontcolor=\"#57606a\"";
const UNKNOWN_STYLE: &str = ", style=\"rounded,dashed\"";

/// Quotes lines of text as a DOT string, so that Graphviz reads no part of them as an escape
/// sequence or an HTML entity. The lines must be short, because some versions of Graphviz refuse a
/// long label.
fn label(lines: impl IntoIterator<Item = String>) -> String {
    let escape = |line: String| {
        printable(&line).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
    };
    format!("\"{}\"", lines.into_iter().map(escape).collect::<Vec<_>>().join("\\n"))
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Input(usize),
    Operation(usize),
    Output(usize),
}

impl Node {
    fn id(self) -> String {
        match self {
            Self::Input(index) => format!("in{index}"),
            Self::Operation(index) => format!("op{index}"),
            Self::Output(index) => format!("out{index}"),
        }
    }
}

/// Whether an operation can have a node.
fn is_drawn(operation: &Operation<'_>) -> bool {
    operation.is_unknown() || !(operation.uses.is_empty() || operation.only_frees())
}

struct Drawing<'f, 'a> {
    flow: &'f Dataflow<'a>,
    input_names: Vec<Option<String>>,
    /// The nodes that were asked for. Any other node is drawn only as the far end of an edge.
    chosen: HashSet<Node>,
    drawn: HashSet<Node>,
    /// For each tensor id, the node that last wrote the tensor.
    writers: HashMap<u32, Node>,
    dot: String,
}

impl Drawing<'_, '_> {
    fn node(&mut self, node: Node) -> Result<()> {
        if !self.drawn.insert(node) {
            return Ok(());
        }
        let (lines, style) = match node {
            Node::Input(index) => {
                let name = self.input_names[index].as_deref().map(shortened);
                ([format!("input {index}")].into_iter().chain(name).collect(), INPUT_STYLE)
            }
            Node::Output(index) => (vec![format!("output {index}")], OUTPUT_STYLE),
            Node::Operation(index) => {
                let operation = &self.flow.operations[index];
                let mut lines =
                    vec![format!("{index}: {}", shortened(operation.name.unwrap_or("?")))];
                if self.chosen.contains(&node) {
                    lines.extend(
                        conversion(operation, "to")
                            .into_iter()
                            .flatten()
                            .map(|text| shortened(&text)),
                    );
                    lines.extend(location_lines(operation.step.location()?));
                    (lines, if operation.is_unknown() { UNKNOWN_STYLE } else { "" })
                } else {
                    (lines, OUTSIDE_STYLE)
                }
            }
        };
        self.dot += &format!("  {} [label={}{style}];\n", node.id(), label(lines));
        Ok(())
    }

    fn edge(&mut self, used: &Use<'_>, to: Node) -> Result<()> {
        let Some(&from) = self.writers.get(&used.tensor.id) else { return Ok(()) };
        if self.chosen.contains(&from) || self.chosen.contains(&to) {
            self.node(from)?;
            self.node(to)?;
            let ty = shortened(&TensorType::from(&*used.tensor.desc).brief());
            self.dot +=
                &format!("  {} -> {} [label={}];\n", from.id(), to.id(), label([format!(" {ty}")]));
        }
        Ok(())
    }

    /// Draws `node` if it is chosen, with the edges that bring it `uses`.
    fn visit(&mut self, node: Node, uses: &[Use<'_>]) -> Result<()> {
        cancel::tick()?;
        if self.chosen.contains(&node) {
            self.node(node)?;
        }
        for operand in uses.iter().filter(|used| !used.is_result) {
            self.edge(operand, node)?;
        }
        let written = uses.iter().filter(|used| used.is_result || used.role == Role::Updates);
        self.writers.extend(written.map(|used| (used.tensor.id, node)));
        Ok(())
    }

    fn program(&mut self) -> Result<()> {
        let flow = self.flow;
        for (index, input) in flow.inputs.chunks(1).enumerate() {
            self.visit(Node::Input(index), input)?;
        }
        for (index, operation) in flow.operations.iter().enumerate().filter(|own| is_drawn(own.1)) {
            self.visit(Node::Operation(index), &operation.uses)?;
        }
        for (index, output) in flow.outputs.chunks(1).enumerate() {
            self.visit(Node::Output(index), output)?;
        }
        Ok(())
    }
}

/// Draws the operations that `filter` chooses in one program as DOT text. The program defaults to
/// the first public one. The inputs, outputs and other operations that the chosen ones touch are
/// drawn by their names alone. It is an error if a filter leaves nothing to draw.
///
/// Operations that only free a tensor, or use no tensor, are left out. In an outline, an operation
/// whose MLIR text cannot be parsed is dashed and has no edges. It is an error if no operation can
/// be parsed.
pub fn graph(binary: &Binary, filter: &Filter<'_>) -> Result<String> {
    let all = programs(binary)?;
    let program = select_one(&all, filter.program)?;
    let flow = DataflowReader::new(binary, &all)?.read(&program)?;
    let mut positions = filter.positions(&flow)?;
    positions.retain(|&position| is_drawn(&flow.operations[position]));
    let mut chosen: HashSet<_> = positions.into_iter().map(Node::Operation).collect();
    if filter.name.or(filter.location).is_none() && filter.range.is_none() {
        chosen.extend((0..flow.inputs.len()).map(Node::Input));
        chosen.extend((0..flow.outputs.len()).map(Node::Output));
    } else if chosen.is_empty() {
        let (name, count) = (quoted(program.name), flow.operations.len());
        return Err(error!(
            Value,
            "nothing to draw: of the {count} operations of {name}, none matches, or only those \
             that a graph leaves out, such as deallocations"
        ));
    }
    let mut drawing = Drawing {
        flow: &flow,
        input_names: InputNames::new(binary, &program)?.of(&flow),
        chosen,
        drawn: HashSet::default(),
        writers: HashMap::default(),
        dot: String::new(),
    };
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
    drawing.program()?;
    Ok(format!(
        "digraph {} {{\n{DEFAULT_STYLES}{}}}\n",
        label([shortened(program.name)]),
        drawing.dot
    ))
}
