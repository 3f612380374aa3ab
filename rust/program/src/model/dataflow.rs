//! A program as operations and the tensors that flow between them.

use std::sync::Arc;

use smallvec::SmallVec;
use ttflat_flat::read::Table;
use ttflat_support::{Error, Result};
use ttflat_tensor::model::TensorDesc;

use super::attribute::{Attribute, Attributes, attribute_of_value, attributes_of_table};
use super::mlir::{ParsedOperation, parse_dictionary};
use super::ops::{OpSpec, Role};
use super::program::{Program, Step};

/// One program, read from its tables or, in an outline, from its operations' MLIR text.
#[derive(Debug)]
#[non_exhaustive]
pub struct Dataflow<'a> {
    /// The program's index, name and table.
    pub program: Program<'a>,
    /// The program's inputs, each with the role [`Role::Defines`].
    pub inputs: Vec<Use<'a>>,
    /// The program's outputs, each with the role [`Role::Reads`].
    pub outputs: Vec<Use<'a>>,
    /// The program's operations, or the commands of all its queues, in order.
    pub operations: Vec<Operation<'a>>,
}

impl Dataflow<'_> {
    /// The number of operations that could not be read.
    pub fn unknown_operations(&self) -> usize {
        self.operations.iter().filter(|operation| operation.is_unknown()).count()
    }
}

/// A tensor or buffer, as described at one place in the file. In a faulty file, two places may
/// describe the same id differently.
#[derive(Debug)]
#[non_exhaustive]
pub struct Tensor<'a> {
    /// The tensor's `global_id`. MLIR text has no ids, so a tensor that is read from text gets the
    /// id that the compiler would have assigned.
    pub id: u32,
    /// The tensor's shape, data type, layout and memory.
    pub desc: Arc<TensorDesc>,
    /// The `TensorRef` or `BufferRef`, unless the tensor is known only from MLIR text.
    pub reference: Option<Table<'a>>,
}

/// One use of a tensor by an operation, or as an input or output of the program.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Use<'a> {
    /// The tensor that is used.
    pub tensor: Arc<Tensor<'a>>,
    /// The field that refers to the tensor. For MLIR text, this is `operand` or `result`.
    pub field: &'static str,
    /// What the operation does with the tensor.
    pub role: Role,
    /// Whether the tensor is a result of the operation. If the role is unknown, the tensor counts
    /// as a result only at its first use.
    pub is_result: bool,
    /// For a result that takes no memory of its own, the id of the tensor whose buffer it shares.
    pub view_of: Option<u32>,
    /// Whether the operation frees the tensor's buffer, even if views share it. A forced
    /// deallocation does that, and so can a convolution once it has read its input.
    pub frees_buffer: bool,
}

impl<'a> Use<'a> {
    pub(crate) fn new(tensor: Arc<Tensor<'a>>, field: &'static str, role: Role) -> Self {
        let is_result = role == Role::Defines;
        Self { tensor, field, role, is_result, view_of: None, frees_buffer: false }
    }

    /// Whether the tensor's value is gone after the operation.
    pub fn ends_tensor(&self) -> bool {
        self.role == Role::Frees || self.frees_buffer
    }
}

/// An operation's details, as a table or as parsed MLIR text, or the reason why they are not
/// available.
#[derive(Debug)]
#[non_exhaustive]
pub enum Body<'a> {
    /// The table in the operation's `type` union, such as a `MatmulOp`.
    Table(Table<'a>),
    /// The operation's parsed MLIR text.
    Text(Box<ParsedOperation<'a>>),
    /// The operation's `type` union is empty, although the file's revision is known.
    Missing,
    /// The MLIR text is absent or could not be parsed. The error says why.
    Unparsed(Error),
    /// The operation's tables could not be read. The error says why.
    Damaged(Error),
}

/// A TTNN operation or a TTMetal command.
#[derive(Debug)]
#[non_exhaustive]
pub struct Operation<'a> {
    /// The `Operation` or `Command` table, and the queue that it is in.
    pub step: Step<'a>,
    /// The operation's name in its MLIR text, such as `ttnn.add`. If there is no text, this is the
    /// name of the operation's table.
    pub name: Option<&'a str>,
    /// The operation's details: its table, such as a `MatmulOp`, or its parsed MLIR text.
    pub body: Body<'a>,
    /// The tensors that the operation uses, in the order of the table's fields. For MLIR text,
    /// operands come before results.
    pub uses: SmallVec<[Use<'a>; 3]>,
    /// The indices of the programs that the operation calls. In a damaged file, an index may be out
    /// of range.
    pub callees: Vec<usize>,
    /// What ttflat knows about this kind of operation. In an exact file, the kind comes from the
    /// operation's table, even if the MLIR text names another kind.
    pub(crate) spec: &'static OpSpec,
}

impl<'a> Operation<'a> {
    /// Whether the operation could not be read. Such an operation may use any tensor.
    pub fn is_unknown(&self) -> bool {
        matches!(self.body, Body::Unparsed(_) | Body::Damaged(_))
    }

    /// The table in the operation's `type` union, such as a `MatmulOp`. This is `None` if the
    /// operation was read from text, or if the table is missing or damaged.
    pub fn table(&self) -> Option<Table<'a>> {
        if let Body::Table(table) = self.body { Some(table) } else { None }
    }

    /// The tensors that the operation reads, updates or frees.
    pub fn operands(&self) -> impl Iterator<Item = &Use<'a>> {
        self.uses.iter().filter(|used| !used.is_result)
    }

    /// The tensors that the operation defines.
    pub fn results(&self) -> impl Iterator<Item = &Use<'a>> {
        self.uses.iter().filter(|used| used.is_result)
    }

    /// Whether the operation does nothing but free tensors.
    pub fn only_frees(&self) -> bool {
        !self.uses.is_empty() && self.uses.iter().all(|used| used.role == Role::Frees)
    }

    /// The operation's attributes: the fields of its table that are not tensors, or the attributes
    /// in its MLIR text.
    ///
    /// Tables and text mostly use the same names for attributes, but they spell enum values
    /// differently.
    pub fn attributes(&self) -> Result<Attributes<'a>> {
        match &self.body {
            Body::Table(table) => attributes_of_table(table),
            Body::Text(parsed) => {
                Ok(parsed.dictionaries.iter().flat_map(|text| parse_dictionary(text)).collect())
            }
            _ => Ok(Vec::new()),
        }
    }

    /// The attribute with this name, if the operation has it.
    pub fn attribute(&self, name: &str) -> Result<Option<Attribute<'a>>> {
        match &self.body {
            Body::Table(table) => attribute_of_value(table.field(name)?),
            Body::Text(parsed) => Ok(parsed.attribute(name)),
            _ => Ok(None),
        }
    }
}
