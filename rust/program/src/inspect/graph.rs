//! The dataflow of a program as Graphviz DOT.

use foldhash::HashMap;
use ttflat_flat::Binary;
use ttflat_support::{Result, error, printable};

use super::listing::Results;
use super::{Selector, select_programs};
use crate::model::{Operand, Role, TensorType};

/// Graphviz cannot lay out much longer labels, and some versions refuse to read them.
const MAX_LABEL: usize = 80;

/// Lines of text as a DOT string, in which nothing is an escape or an entity.
fn label(lines: &[&str]) -> String {
    let escape = |line: &&str| {
        let short: String = printable(line).chars().take(MAX_LABEL).collect();
        short.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
    };
    format!(
        "\"{}\"",
        lines.iter().filter(|line| !line.is_empty()).map(escape).collect::<Vec<_>>().join("\\n")
    )
}

#[derive(Default)]
struct Drawing {
    dot: String,
    /// The node that last wrote each tensor.
    writers: HashMap<u32, String>,
}

impl Drawing {
    fn node(&mut self, id: &str, lines: &[&str], style: &str) {
        self.dot += &format!("  {id} [label={}{style}];\n", label(lines));
    }

    fn edge(&mut self, operand: &Operand<'_>, to: &str) -> Result<()> {
        if let Some(from) = self.writers.get(&operand.id).filter(|from| *from != to) {
            let ty = TensorType::of(&operand.reference)?.brief();
            self.dot += &format!("  {from} -> {to} [label={}];\n", label(&[&format!(" {ty}")]));
        }
        Ok(())
    }
}

/// Draws one program; by default, the first that is not private. Steps that only free a tensor,
/// or touch none, are left out.
pub fn graph(binary: &Binary, program: Option<Selector>) -> Result<String> {
    binary.exact_root()?;
    let chosen = select_programs(binary, program)?;
    let public = chosen
        .iter()
        .find(|program| program.table.int("private").is_ok_and(|flag| flag != Some(1)));
    let program = public
        .or(chosen.first())
        .ok_or_else(|| error!(Value, "this file has no program to draw"))?;
    let (mut drawing, mut results) = (Drawing::default(), Results::of(program)?);
    for (index, input) in program.boundary("inputs")?.iter().enumerate() {
        let id = format!("in{index}");
        drawing.node(&id, &[&format!("input {index}")], ", shape=oval, fillcolor=\"#d7ebd2\"");
        drawing.writers.insert(input.id, id);
    }
    for (index, step) in program.steps()?.iter().enumerate() {
        let (id, operands) = (format!("op{index}"), step.operands()?);
        if operands.iter().all(|operand| operand.role == Role::Frees) {
            continue;
        }
        let location = Some(step.location()?).filter(|&location| location != "loc(unknown)");
        drawing.node(
            &id,
            &[&format!("{index}: {}", step.name()?.unwrap_or("?")), location.unwrap_or("")],
            "",
        );
        let is_result: Vec<_> = operands.iter().map(|operand| results.includes(operand)).collect();
        for (operand, _) in operands.iter().zip(&is_result).filter(|pair| !pair.1) {
            drawing.edge(operand, &id)?;
        }
        let written = operands
            .iter()
            .zip(is_result)
            .filter(|(operand, is)| *is || operand.role == Role::Updates);
        drawing.writers.extend(written.map(|(operand, _)| (operand.id, id.clone())));
    }
    for (index, output) in program.boundary("outputs")?.iter().enumerate() {
        let id = format!("out{index}");
        drawing.node(&id, &[&format!("output {index}")], ", shape=oval, fillcolor=\"#fbe3c0\"");
        drawing.edge(output, &id)?;
    }
    Ok(format!(
        "digraph {} {{\n  node [shape=box, style=\"rounded,filled\", fillcolor=\"#e3ecf7\", fontname=Helvetica, fontsize=11];\n  \
         edge [fontname=Helvetica, fontsize=9];\n{}}}\n",
        label(&[program.name]),
        drawing.dot
    ))
}
