//! The operations of a binary as rows. Python's columns and the Arrow table are made from them.

use std::sync::Arc;

use ttflat_support::Result;
use ttflat_tensor::model::TensorDesc;

use super::labels::shard_text;
use super::listing::tensor_bytes;
use crate::model::{Attributes, Operation, Program, TensorType, Use};

/// The names of the columns that an [`OperationRow`] fills. Add new columns at the end.
pub const OPERATION_COLUMNS: [&str; 21] = [
    "program",
    "index",
    "name",
    "table",
    "inputs",
    "input_shapes",
    "input_dtypes",
    "outputs",
    "output_shapes",
    "output_dtypes",
    "location",
    "mlir",
    "input_layouts",
    "input_buffer_types",
    "input_shard_specs",
    "input_bytes",
    "output_layouts",
    "output_buffer_types",
    "output_shard_specs",
    "output_bytes",
    "attributes",
];

/// One operation, as a row of [`OPERATION_COLUMNS`].
///
/// An operation that could not be parsed has `None` for its tensors and attributes, because an
/// empty list would say that it has none.
#[derive(Debug)]
#[non_exhaustive]
pub struct OperationRow<'a> {
    /// The name of the operation's program.
    pub program: &'a str,
    /// The operation's position in its program.
    pub index: usize,
    /// The name in the operation's MLIR text, or else the name of its table.
    pub name: Option<&'a str>,
    /// The name of the operation's table. An outline has no tables.
    pub table: Option<&'a str>,
    /// The location in the source, which may be empty.
    pub location: &'a str,
    /// The MLIR text, which may be empty.
    pub mlir: &'a str,
    /// The tensors that the operation reads, updates or frees.
    pub inputs: Option<RowTensors>,
    /// The tensors that the operation defines.
    pub outputs: Option<RowTensors>,
    /// Everything else that the operation's table or text says.
    pub attributes: Option<Attributes<'a>>,
}

impl<'a> OperationRow<'a> {
    /// Makes a row from the arguments that [`operations`](super::operations) gives its visitor.
    pub fn new(program: &Program<'a>, index: usize, operation: &Operation<'a>) -> Result<Self> {
        let is_known = !operation.is_unknown();
        Ok(Self {
            program: program.name,
            index,
            name: operation.name,
            table: operation.table().map(|table| table.def().short_name()),
            location: operation.step.location()?,
            mlir: operation.step.mlir()?,
            inputs: is_known.then(|| RowTensors::new(operation.operands())),
            outputs: is_known.then(|| RowTensors::new(operation.results())),
            attributes: is_known.then(|| operation.attributes()).transpose()?,
        })
    }
}

/// The inputs or the outputs of an [`OperationRow`].
#[derive(Debug)]
#[non_exhaustive]
pub struct RowTensors {
    /// The id of each tensor.
    pub ids: Vec<u32>,
    /// The descriptor of each tensor. A file has few distinct descriptors, so make a
    /// [`TensorDetails`] only once for each.
    pub descs: Vec<Arc<TensorDesc>>,
}

impl RowTensors {
    fn new<'u, 'a: 'u>(uses: impl Iterator<Item = &'u Use<'a>>) -> Self {
        let (ids, descs) = uses.map(|used| (used.tensor.id, used.tensor.desc.clone())).unzip();
        Self { ids, descs }
    }
}

/// What the columns of an [`OperationRow`] say about one tensor.
#[derive(Debug)]
#[non_exhaustive]
pub struct TensorDetails {
    /// The shape, data type, layout and buffer type.
    pub ty: TensorType,
    /// The sharding, as [`shard_text`] describes it.
    pub shard_spec: Option<String>,
    /// The size, as [`tensor_bytes`] counts it.
    pub bytes: Option<u64>,
}

impl From<&TensorDesc> for TensorDetails {
    fn from(desc: &TensorDesc) -> Self {
        Self { ty: desc.into(), shard_spec: shard_text(desc), bytes: tensor_bytes(desc) }
    }
}
