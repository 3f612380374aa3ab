//! A program as operations and the tensors that flow between them.

use std::sync::Arc;

use smallvec::SmallVec;
use ttflat_flat::read::Table;
use ttflat_support::{Error, Result};
use ttflat_tensor::model::TensorDesc;

use super::attribute::{Attribute, Attributes, attribute_of_value, attributes_of_table};
use super::mlir::{ParsedOperation, parse_dictionary};
use super::operands::Role;
use super::program::{Program, Step};

/// One program, read from its tables or, in an outline, from its operations' MLIR text.
#[derive(Debug)]
#[non_exhaustive]
pub struct Dataflow<'a> {
    /// The program.
    pub program: Program<'a>,
    /// Its inputs, which it defines.
    pub inputs: Vec<Use<'a>>,
    /// Its outputs, which it reads.
    pub outputs: Vec<Use<'a>>,
    /// Its operations, or the commands of all its queues, in order.
    pub operations: Vec<Operation<'a>>,
}

impl Dataflow<'_> {
    /// How many of its operations could not be read.
    pub fn unknown_operations(&self) -> usize {
        self.operations.iter().filter(|operation| operation.is_unknown()).count()
    }
}

/// A tensor or buffer, as one reference to it describes it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Tensor<'a> {
    /// Its `global_id`. MLIR text has none, so there the tensors are counted as the compiler does.
    pub id: u32,
    /// Its shape, type, layout and memory.
    pub desc: Arc<TensorDesc>,
    /// Its `TensorRef` or `BufferRef`, unless it is known from MLIR text alone.
    pub reference: Option<Table<'a>>,
}

/// One use of a tensor by an operation, or as an input or output of the program.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Use<'a> {
    /// The tensor.
    pub tensor: Arc<Tensor<'a>>,
    /// The field that refers to it. In MLIR text, that is `operand` or `result`.
    pub field: &'static str,
    /// What happens to it.
    pub role: Role,
    /// Whether it is a result. Where the role does not say, a tensor not met before is one.
    pub is_result: bool,
}

/// Where the contents of an operation come from.
#[derive(Debug)]
#[non_exhaustive]
pub enum Body<'a> {
    /// The table of its own fields.
    Table(Table<'a>),
    /// Its MLIR text.
    Text(Box<ParsedOperation<'a>>),
    /// It has no type, although its file's revision is known.
    Missing,
    /// Its MLIR text is absent or could not be parsed, for this reason.
    Unparsed(Error),
    /// Its tables could not be read, for this reason.
    Damaged(Error),
}

/// A TTNN operation or a TTMetal command.
#[derive(Debug)]
#[non_exhaustive]
pub struct Operation<'a> {
    /// Its table and queue.
    pub step: Step<'a>,
    /// Its name in MLIR, such as `ttnn.add`; without one, the name of its table.
    pub name: Option<&'a str>,
    /// Where its contents come from.
    pub body: Body<'a>,
    /// The tensors that it touches, in the order of its fields, or operands first.
    pub uses: SmallVec<[Use<'a>; 3]>,
    /// The numbers of the programs that it calls. A damaged file may lack them.
    pub callees: Vec<usize>,
}

impl<'a> Operation<'a> {
    /// Whether it could not be read, so that it may touch any tensor.
    pub fn is_unknown(&self) -> bool {
        matches!(self.body, Body::Unparsed(_) | Body::Damaged(_))
    }

    /// The table of its own fields, if it was read from one.
    pub fn table(&self) -> Option<Table<'a>> {
        if let Body::Table(table) = self.body { Some(table) } else { None }
    }

    /// Whether it is the operation that has this table, or in MLIR text this name.
    pub fn is(&self, table_name: &str, mlir_name: &str) -> bool {
        match &self.body {
            Body::Table(table) => table.def().short_name() == table_name,
            Body::Text(parsed) => parsed.name == mlir_name,
            _ => false,
        }
    }

    /// The tensors that it reads, updates or frees.
    pub fn operands(&self) -> impl Iterator<Item = &Use<'a>> {
        self.uses.iter().filter(|used| !used.is_result)
    }

    /// The tensors that it defines.
    pub fn results(&self) -> impl Iterator<Item = &Use<'a>> {
        self.uses.iter().filter(|used| used.is_result)
    }

    /// Whether it does nothing but free tensors.
    pub fn only_frees(&self) -> bool {
        !self.uses.is_empty() && self.uses.iter().all(|used| used.role == Role::Frees)
    }

    /// Its attributes: the fields of its table that are no tensors, or those in its MLIR text.
    ///
    /// The two mostly have the same names. Enum values are spelled as each source spells them.
    pub fn attributes(&self) -> Result<Attributes<'a>> {
        match &self.body {
            Body::Table(table) => attributes_of_table(table),
            Body::Text(parsed) => {
                Ok(parsed.dictionaries.iter().flat_map(|text| parse_dictionary(text)).collect())
            }
            _ => Ok(Vec::new()),
        }
    }

    /// One of its attributes.
    pub fn attribute(&self, name: &str) -> Result<Option<Attribute<'a>>> {
        if let Body::Table(table) = &self.body {
            return attribute_of_value(table.field(name)?);
        }
        let found = self.attributes()?.into_iter().find(|(own, _)| *own == name);
        Ok(found.map(|(_, value)| value))
    }
}
