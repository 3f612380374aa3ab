//! The operations of any binaries as an Arrow table of one fixed type.
//!
//! The strings and lists have 64-bit offsets, and every field is nullable. polars has only such
//! types, so a table that passes through polars keeps its type.

use std::io::{BufWriter, Write};
use std::path::Path;
use std::sync::Arc;

use arrow_array::builder::{
    ArrayBuilder, Int64Builder, LargeListBuilder, LargeStringBuilder, UInt64Builder,
};
use arrow_array::{ArrayRef, RecordBatch};
use arrow_ipc::writer::FileWriter;
use arrow_schema::{ArrowError, Field, Schema, SchemaRef};
use foldhash::HashMap;
use serde::{Serialize, Serializer};
use ttflat_catalog::Binary;
use ttflat_support::{Error, Result, error};
use ttflat_tensor::model::TensorDesc;

use super::rows::{OPERATION_COLUMNS, OperationRow, RowTensors, TensorDetails};
use super::selection::{Filter, operations};
use crate::model::{Attribute, Attributes};

/// The schema's metadata. The version changes when a column changes its type or meaning.
const FORMAT: (&str, &str) = ("ttflat.ops_format", "1");

/// The longest name of a program, in bytes. Each row repeats the name, so without a limit a small
/// file could fill the memory.
const MAX_PROGRAM_NAME: usize = 4096;

/// The Arrow type of every table of operations: `file`, `revision` and the [`OPERATION_COLUMNS`].
pub fn ops_schema() -> SchemaRef {
    OpsBuilder::default().finish().schema()
}

/// Collects the operations of binaries as one record batch of the type [`ops_schema`].
#[derive(Default)]
pub struct OpsBuilder {
    file: Strings,
    revision: Strings,
    program: Strings,
    index: Numbers,
    name: Strings,
    table: Strings,
    location: Strings,
    mlir: Strings,
    inputs: TensorColumns,
    outputs: TensorColumns,
    attributes: Strings,
}

type Strings = LargeStringBuilder;
type Numbers = Int64Builder;
type Lists<T> = LargeListBuilder<T>;

impl OpsBuilder {
    /// Adds a row for each of the [`operations`] that `filter` chooses. Returns how many
    /// of them could not be parsed. After an error, the builder has only some of the file's rows.
    pub fn add(&mut self, binary: &Binary, filter: &Filter<'_>) -> Result<usize> {
        let file = binary.path().map(path_text);
        let revision = binary.is_exact().then(|| binary.revision().id());
        let mut known = HashMap::default();
        let mut unparsed = 0;
        operations(binary, filter, |program, index, operation| {
            if program.name.len() > MAX_PROGRAM_NAME {
                return Err(error!(
                    Limit,
                    "the name of program {} has {} bytes; the limit is {MAX_PROGRAM_NAME}",
                    program.index,
                    program.name.len()
                ));
            }
            let row = OperationRow::new(program, index, operation)?;
            let attributes = row.attributes.as_ref().map(attributes_json).transpose()?;
            unparsed += usize::from(attributes.is_none());
            self.file.append_option(file.as_ref());
            self.revision.append_option(revision);
            self.program.append_value(row.program);
            self.index.append_value(row.index as i64);
            self.name.append_option(row.name);
            self.table.append_option(row.table);
            self.location.append_value(row.location);
            self.mlir.append_value(row.mlir);
            self.inputs.append(row.inputs, &mut known);
            self.outputs.append(row.outputs, &mut known);
            self.attributes.append_option(attributes);
            Ok(())
        })?;
        Ok(unparsed)
    }

    /// Returns the rows that have been added.
    pub fn finish(mut self) -> RecordBatch {
        let (inputs, outputs) = (&mut self.inputs, &mut self.outputs);
        let builders: [&mut dyn ArrayBuilder; 2 + OPERATION_COLUMNS.len()] = [
            &mut self.file,
            &mut self.revision,
            &mut self.program,
            &mut self.index,
            &mut self.name,
            &mut self.table,
            &mut inputs.ids,
            &mut inputs.shapes,
            &mut inputs.dtypes,
            &mut outputs.ids,
            &mut outputs.shapes,
            &mut outputs.dtypes,
            &mut self.location,
            &mut self.mlir,
            &mut inputs.layouts,
            &mut inputs.buffer_types,
            &mut inputs.shard_specs,
            &mut inputs.bytes,
            &mut outputs.layouts,
            &mut outputs.buffer_types,
            &mut outputs.shard_specs,
            &mut outputs.bytes,
            &mut self.attributes,
        ];
        let mut columns: Vec<ArrayRef> = builders.into_iter().map(|own| own.finish()).collect();
        // A builder's buffers grow by doubling, and a table may keep thousands of batches.
        columns.iter_mut().for_each(arrow_array::Array::shrink_to_fit);
        let names = ["file", "revision"].into_iter().chain(OPERATION_COLUMNS);
        let field =
            |(name, column): (_, &ArrayRef)| Field::new(name, column.data_type().clone(), true);
        let fields: Vec<_> = names.zip(&columns).map(field).collect();
        let schema = Schema::new(fields).with_metadata([FORMAT]);
        RecordBatch::try_new(Arc::new(schema), columns).expect("each row fills every column")
    }
}

/// The columns of either the inputs or the outputs. Each list has an item for each tensor.
#[derive(Default)]
struct TensorColumns {
    ids: Lists<Numbers>,
    shapes: Lists<Lists<Numbers>>,
    dtypes: Lists<Strings>,
    layouts: Lists<Strings>,
    buffer_types: Lists<Strings>,
    shard_specs: Lists<Strings>,
    bytes: Lists<UInt64Builder>,
}

impl TensorColumns {
    fn append(
        &mut self,
        tensors: Option<RowTensors>,
        known: &mut HashMap<Arc<TensorDesc>, TensorDetails>,
    ) {
        let is_valid = tensors.is_some();
        for (id, desc) in tensors.into_iter().flat_map(|own| own.ids.into_iter().zip(own.descs)) {
            let details = known.entry(desc).or_insert_with_key(|desc| TensorDetails::from(&**desc));
            self.ids.values().append_value(id.into());
            self.shapes.values().append_value(details.ty.shape.iter().copied().map(Some));
            self.dtypes.values().append_option(details.ty.dtype);
            self.layouts.values().append_option(details.ty.layout);
            self.buffer_types.values().append_option(details.ty.memory);
            self.shard_specs.values().append_option(details.shard_spec.as_ref());
            self.bytes.values().append_option(details.bytes);
        }
        self.ids.append(is_valid);
        self.shapes.append(is_valid);
        self.dtypes.append(is_valid);
        self.layouts.append(is_valid);
        self.buffer_types.append(is_valid);
        self.shard_specs.append(is_valid);
        self.bytes.append(is_valid);
    }
}

/// A path as the UTF-8 that Arrow requires. Other bytes are written as `\xff` is, because a
/// replacement character would give different files the same name.
fn path_text(path: &Path) -> String {
    let chunks = path.as_os_str().as_encoded_bytes().utf8_chunks();
    chunks.map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii())).collect()
}

fn attributes_json(attributes: &Attributes<'_>) -> Result<String> {
    serde_json::to_string(&JsonObject(attributes)).map_err(|cause| error!(Value, "{cause}"))
}

/// Serializes attributes as an object in which each name occurs once. A repeated name has its last
/// value, as in a Python dict. Readers of JSON disagree on which of two values counts.
struct JsonObject<'r, 'a>(&'r Attributes<'a>);

impl Serialize for JsonObject<'_, '_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut last: HashMap<_, _> = self.0.iter().map(|(name, value)| (name, value)).collect();
        let entries = self.0.iter().filter_map(|(name, _)| Some((name, last.remove(name)?)));
        serializer.collect_map(entries.map(|(name, value)| (name, JsonValue(value))))
    }
}

/// Serializes an attribute. JSON has no infinities or NaN, so they become the strings `inf`, `-inf`
/// and `nan`.
struct JsonValue<'r, 'a>(&'r Attribute<'a>);

impl Serialize for JsonValue<'_, '_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Attribute::Float(value) if value.is_nan() => serializer.serialize_str("nan"),
            Attribute::Float(value) if value.is_infinite() => serializer.collect_str(value),
            Attribute::List(items) => serializer.collect_seq(items.iter().map(JsonValue)),
            Attribute::Map(entries) => JsonObject(entries).serialize(serializer),
            other => other.serialize(serializer),
        }
    }
}

/// Writes the batches of [`OpsBuilder`]s as an Arrow IPC file.
pub struct OpsWriter<W: Write>(FileWriter<BufWriter<W>>);

impl<W: Write> OpsWriter<W> {
    /// Starts a file.
    pub fn new(file: W) -> Result<Self> {
        FileWriter::try_new_buffered(file, &ops_schema()).map(Self).map_err(write_error)
    }

    /// Appends the rows of `batch`.
    pub fn write(&mut self, batch: &RecordBatch) -> Result<()> {
        self.0.write(batch).map_err(write_error)
    }

    /// Writes the footer, without which no reader accepts the file.
    pub fn finish(mut self) -> Result<()> {
        self.0.finish().map_err(write_error)
    }
}

/// Unwraps an I/O error, so that the caller can tell a full disk, a closed pipe or a cancellation.
fn write_error(error: ArrowError) -> Error {
    match error {
        ArrowError::IoError(_, cause) => cause.into(),
        other => error!(Value, "{other}"),
    }
}
