//! Replaces some fields of a file, and then updates the texts and hashes that described the old
//! values.

use std::fmt::Write;

use foldhash::HashSet;
use serde_json::json;
use ttflat_flat::Binary;
use ttflat_flat::read::Table;
use ttflat_flat::write::Input;
use ttflat_kernels::{Array, Element};
use ttflat_support::{Result, error};
use ttflat_tensor::model::{DataType, TensorDesc};

use super::copy::{Edit, FieldReplacer, copy_with, set_fields};
use super::hashes::{operation_digests, stale_hashes};
use crate::arrays::payload_bytes;
use crate::inspect::Payload;
use crate::model::{DataflowReader, Operation, programs};
use crate::rules::mlir_name;
use crate::rules::text::push_call;

/// Returns a copy of `binary` in which each table in `edits` has the field values of its map.
///
/// An operation that has changed gets new MLIR text, and with it a new name, unless the edits set
/// that text. In the same way, a cached function that has changed gets a new `program_hash`.
///
/// `source` is the id that views of this binary have in
/// [`Item::View`](ttflat_flat::write::Item::View).
pub fn replace<I: Input>(binary: &Binary, source: u64, edits: &[(Table, I)]) -> Result<Binary> {
    let edited = copy_with(binary, source, &FieldReplacer::new(source, edits))?;
    let mut follow_ups = stale_texts(binary, &edited)?;
    follow_ups.extend(stale_hashes(binary, &edited)?);
    set_fields(&edited, &follow_ups)
}

/// Returns edits that regenerate the MLIR text of each operation of `edited` that has changed but
/// still has its text from `original`.
fn stale_texts<'a>(original: &Binary, edited: &'a Binary) -> Result<Vec<Edit<'a>>> {
    let mut texts = HashSet::default();
    let mut described = HashSet::default();
    let mut digests = operation_digests();
    for program in programs(original)? {
        for step in program.steps()? {
            if let Some(text) = step.table.text("debug_info")?.filter(|text| !text.is_empty()) {
                texts.insert(text);
                described.insert((text, digests.of(&step.table)?));
            }
        }
    }

    let mut edits = Vec::new();
    let mut digests = operation_digests();
    let programs = programs(edited)?;
    let mut reader = DataflowReader::new(edited, &programs)?;
    for program in &programs {
        for operation in &reader.read_despite_damage(program)?.operations {
            let table = operation.step.table;
            if let Some(text) = table.text("debug_info")?.filter(|text| texts.contains(text))
                && !described.contains(&(text, digests.of(&table)?))
            {
                edits.push((table, json!({"debug_info": text_of(operation)?})));
            }
        }
    }
    Ok(edits)
}

/// Describes an operation in the style of MLIR, with tensor ids as the values' names and with the
/// table's field names as the attributes' names.
fn text_of(operation: &Operation<'_>) -> Result<String> {
    let mut text = String::new();
    let Some(body) = operation.table() else { return Ok(text) };
    let operands: Vec<_> = operation.operands().map(|used| used.tensor.id).collect();
    let results: Vec<_> = operation.results().map(|used| used.tensor.id).collect();
    push_call(&mut text, &mlir_name(&body)?, &operands, &results);
    let mut attributes = Vec::new();
    for (name, value) in operation.attributes()? {
        if !matches!(name, "type" | "memory_config" | "memcfg" | "program_hash") {
            attributes.push(format!("{name} = {value}"));
        }
    }
    if !attributes.is_empty() {
        let _infallible = write!(text, " <{{{}}}>", attributes.join(", "));
    }
    Ok(text)
}

/// A constant or golden whose values an edit may replace with those of an array.
#[derive(Debug)]
pub struct PayloadEdit<'a> {
    table: Table<'a>,
    payload: Payload<'a>,
}

impl<'a> PayloadEdit<'a> {
    /// The fields that hold a payload's shape. If an edit sets one of them, the new values need not
    /// have the old shape.
    pub const SHAPE_FIELDS: [&'static str; 3] = ["out", "dst", "shape"];

    /// Returns `None` unless `table` is a `ConstantOp`, `HostAllocCommand` or `GoldenTensor` that
    /// holds values.
    pub fn of(table: &Table<'a>) -> Result<Option<Self>> {
        Ok(Payload::of(table)?.map(|payload| Self { table: *table, payload }))
    }

    /// The name of the field that holds the values.
    pub fn values_field(&self) -> &'static str {
        if self.table.def().field("input").is_some() { "input" } else { "data" }
    }

    /// The name of the field that holds the data type of the values.
    pub fn dtype_field(&self) -> &'static str {
        if self.values_field() == "input" { "input_dtype" } else { "dtype" }
    }

    /// Whether `array` lists the bytes of the payload, and not values to convert. That is so if it
    /// lacks the payload's shape, and is either uint8 or has one integer for each byte.
    pub fn is_raw_bytes(&self, array: &Array) -> bool {
        let has_shape =
            array.shape().iter().map(|&n| n as i64).eq(self.payload.shape.iter().copied());
        let lists_bytes = array.element() == Element::U8
            || (!array.element().is_float() && array.shape() == [self.payload.bytes.len()]);
        lists_bytes && !has_shape
    }

    /// Refuses an array that does not have the payload's present shape.
    pub fn check_shape(&self, array: &Array) -> Result<()> {
        let found = TensorDesc::of_array(array.shape(), DataType::Unknown).shape;
        if *found == *self.payload.shape {
            return Ok(());
        }
        let (name, shape) = (self.table.def().short_name(), &self.payload.shape);
        Err(error!(
            Value,
            "expected an array of the shape {shape:?} for this {name}, found {found:?}"
        ))
    }

    /// The row-major bytes of `array`, converted to `dtype` or else to the payload's present type.
    pub fn encode(&self, array: &Array, dtype: Option<DataType>) -> Result<Vec<u8>> {
        let dtype = dtype.unwrap_or(DataType::from_schema_name(self.payload.dtype));
        let Some(element) = dtype.element() else {
            return Err(error!(Value, "expected a plain type for a payload, found {dtype}"));
        };
        Ok(payload_bytes(array, element, "the new constant")?.into_owned())
    }
}
