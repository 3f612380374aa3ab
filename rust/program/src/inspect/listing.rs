//! Operations as rows.

use std::fmt;

use foldhash::HashSet;
use ttflat_flat::Binary;
use ttflat_support::{Result, error, quoted};
use wildcard::{Wildcard, WildcardBuilder};

use crate::model::{Operand, Program, Role, Step, TensorType, programs};

/// One operation.
#[derive(Debug)]
pub struct Row<'a> {
    /// The name of its program.
    pub program: &'a str,
    /// Its place in that program.
    pub index: usize,
    /// Its name, as [`Step::name`] gives it.
    pub name: Option<&'a str>,
    /// The short name of its table. An outline has none, and no inputs or outputs.
    pub table: Option<&'static str>,
    /// The id and type of each tensor that it uses.
    pub inputs: Vec<(u32, TensorType)>,
    /// The same for each that it defines.
    pub outputs: Vec<(u32, TensorType)>,
    /// Where in the source it came from.
    pub location: &'a str,
    /// Its MLIR text; may be empty.
    pub mlir: &'a str,
}

impl fmt::Display for Row<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |tensors: &[(u32, TensorType)]| {
            tensors
                .iter()
                .map(|(id, ty)| format!("%{id}: {}", ty.brief()))
                .collect::<Vec<_>>()
                .join(", ")
        };
        write!(f, "{}[{}] {}", self.program, self.index, self.name.unwrap_or("?"))?;
        if self.table.is_some() {
            write!(f, "({})", list(&self.inputs))?;
        }
        if !self.outputs.is_empty() {
            write!(f, " -> {}", list(&self.outputs))?;
        }
        if self.location.is_empty() { Ok(()) } else { write!(f, "  {}", self.location) }
    }
}

/// Tells results from inputs. Where a field's name does not, a tensor not met before is a result.
pub(super) struct Results(HashSet<u32>);

impl Results {
    pub fn of(program: &Program<'_>) -> Result<Self> {
        Ok(Self(program.boundary("inputs")?.iter().map(|input| input.id).collect()))
    }

    pub fn includes(&mut self, operand: &Operand<'_>) -> bool {
        let is_new = self.0.insert(operand.id);
        operand.role == Role::Defines || operand.role == Role::Unknown && is_new
    }
}

fn matcher(pattern: &str) -> Result<Wildcard<'_>> {
    let builder = WildcardBuilder::new(pattern.trim().as_bytes()).without_escape();
    let built = builder.case_insensitive(true).build();
    built.map_err(|cause| error!(Value, "{} is not a pattern: {cause}", quoted(pattern)))
}

/// Which programs are meant.
#[derive(Clone, Copy, Debug)]
pub enum Selector<'a> {
    /// Those whose name fits a pattern with `*` and `?`, or else the one whose number it spells.
    Pattern(&'a str),
    /// The one with this number, whatever the names are.
    Number(i64),
}

/// The programs that are meant, or all of them.
pub fn select_programs<'a>(
    binary: &'a Binary,
    which: Option<Selector>,
) -> Result<Vec<Program<'a>>> {
    let all = programs(binary)?;
    match which {
        None => Ok(all),
        Some(Selector::Pattern(pattern)) => by_pattern(&all, pattern),
        Some(Selector::Number(number)) => {
            let found = usize::try_from(number).ok().and_then(|index| all.get(index));
            let missing =
                || error!(Value, "no program has the number {number}; there are {}", all.len());
            Ok(vec![*found.ok_or_else(missing)?])
        }
    }
}

fn by_pattern<'a>(all: &[Program<'a>], pattern: &str) -> Result<Vec<Program<'a>>> {
    let matcher = matcher(pattern)?;
    let tests: [&dyn Fn(&&Program) -> bool; 3] = [
        &|program| program.name == pattern,
        &|program| matcher.is_match(program.name.as_bytes()),
        &|program| pattern.trim().parse() == Ok(program.index),
    ];
    let mut choices =
        tests.into_iter().map(|test| all.iter().filter(test).copied().collect::<Vec<_>>());
    choices.find(|chosen| !chosen.is_empty()).ok_or_else(|| {
        let names: Vec<_> = all.iter().take(5).map(|program| quoted(program.name)).collect();
        let more = if all.len() > names.len() { ", ..." } else { "" };
        error!(
            Value,
            "no program is called {}; there are: {}{more}",
            quoted(pattern),
            names.join(", ")
        )
    })
}

fn is_called(step: &Step<'_>, pattern: &Wildcard) -> Result<bool> {
    let (name, table) = (step.name()?, step.body()?.map(|body| body.def().short_name()));
    let bare = name.and_then(|name| Some(name.split_once('.')?.1));
    Ok([name, bare, table].into_iter().flatten().any(|name| pattern.is_match(name.as_bytes())))
}

/// Visits the operations in order. `name` is a pattern for their name, with or without its
/// dialect, or for that of their table.
pub fn list<'a, E: From<ttflat_support::Error>>(
    binary: &'a Binary,
    program: Option<Selector>,
    name: Option<&str>,
    mut visit: impl FnMut(Row<'a>) -> Result<(), E>,
) -> Result<(), E> {
    let pattern = name.map(matcher).transpose()?;
    for program in select_programs(binary, program)? {
        let mut results = Results::of(&program)?;
        for (index, step) in program.steps()?.iter().enumerate() {
            let is_wanted =
                pattern.as_ref().map_or(Ok(true), |pattern| is_called(step, pattern))?;
            let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
            for operand in step.operands()? {
                let side = if results.includes(&operand) { &mut outputs } else { &mut inputs };
                if is_wanted {
                    side.push((operand.id, TensorType::of(&operand.reference)?));
                }
            }
            if is_wanted {
                let (name, table) =
                    (step.name()?, step.body()?.map(|body| body.def().short_name()));
                let (location, mlir) =
                    (step.location()?, step.table.text("debug_info")?.unwrap_or(""));
                visit(Row {
                    program: program.name,
                    index,
                    name,
                    table,
                    inputs,
                    outputs,
                    location,
                    mlir,
                })?;
            }
        }
    }
    Ok(())
}
