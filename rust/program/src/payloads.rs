//! Finds the payloads of constants and golden tensors in a file, and converts them to and from
//! arrays. A payload is a tensor's raw bytes, with their data type and shape.

use std::borrow::Cow;

use ttflat_catalog::Binary;
use ttflat_flat::read::{DEFAULT_MAX_EXPANSION, Table, Walker, check_structure};
use ttflat_kernels::{Array, Element};
use ttflat_support::limits::MAX_SIZE;
use ttflat_support::{Result, allocate, error};
use ttflat_tensor::model::{DataType, TensorDesc};
use ttflat_tensor::{Packing, pack};

use crate::model::{TensorType, member_name, programs};

/// The element type for a member of the schema's `DataType`. `None` for block floats, which have no
/// separate elements.
pub(crate) fn element_of(dtype: &str) -> Option<Element> {
    Element::ALL.into_iter().find(|element| element.name().eq_ignore_ascii_case(dtype))
}

/// The values of a constant or golden tensor, in row-major order unless it has strides.
#[derive(Clone, Debug)]
pub struct Payload<'a> {
    /// The data type, as the schema's `DataType` names it.
    pub dtype: &'static str,
    /// The length of each axis.
    pub shape: Vec<i64>,
    /// The stride of each axis, in elements. Empty if the file gives none.
    pub strides: Vec<i64>,
    /// The stored bytes, borrowed from the file.
    pub bytes: &'a [u8],
}

impl<'a> Payload<'a> {
    /// The payload of a `ConstantOp`, a `HostAllocCommand` or a `GoldenTensor`. Returns `None` for
    /// any other table, for a `HostAllocCommand` with no data, and if the data type is unknown.
    pub fn of(table: &Table<'a>) -> Result<Option<Self>> {
        let (described, dtype, strides, bytes) = match table.def().short_name() {
            "ConstantOp" => {
                let bytes = table.payload("input")?.or(table.payload("data")?);
                (
                    table.child(&["out"])?,
                    member_name(table, "input_dtype")?,
                    Vec::new(),
                    bytes.unwrap_or(&[]),
                )
            }
            "HostAllocCommand" => {
                let Some(bytes) = table.payload("data")?.filter(|bytes| !bytes.is_empty()) else {
                    return Ok(None);
                };
                let strides = table
                    .child(&["dst", "desc"])?
                    .map_or(Ok(Vec::new()), |desc| desc.ints("host_strides"))?;
                (table.child(&["dst"])?, None, strides, bytes)
            }
            "GoldenTensor" => {
                let (shape, strides) = (table.ints("shape")?, table.ints("stride")?);
                let bytes = table.payload("data")?.unwrap_or(&[]);
                return Ok(member_name(table, "dtype")?.map(|dtype| Self {
                    dtype,
                    shape,
                    strides,
                    bytes,
                }));
            }
            _ => return Ok(None),
        };
        let Some(ty) = described.as_ref().map(TensorType::of).transpose()? else { return Ok(None) };
        Ok(dtype.or(ty.dtype).map(|dtype| Self { dtype, shape: ty.shape, strides, bytes }))
    }

    /// The payload as an array, which fails where [`Self::as_array`] does.
    pub(crate) fn array(&self) -> Result<Array<'a>> {
        let (element, shape, strides) = self.as_array()?;
        let strides: Vec<_> = strides.into_iter().map(|stride| stride as isize).collect();
        Array::strided(self.bytes, element, &shape, &strides)
    }

    /// Returns the element type, the shape and the strides in bytes, for viewing the payload as an
    /// array. Fails if the payload's length does not match its type, shape and strides.
    pub fn as_array(&self) -> Result<(Element, Vec<usize>, Vec<usize>)> {
        let Self { dtype, shape, .. } = self;
        let element = element_of(dtype)
            .ok_or_else(|| error!(Format, "expected a plain type, found {dtype}"))?;
        let unsigned = |values: &[i64]| {
            values.iter().map(|&value| usize::try_from(value).ok()).collect::<Option<Vec<_>>>()
        };
        let size = |lengths: &Vec<usize>| {
            lengths.iter().try_fold(element.size(), |size, &length| size.checked_mul(length))
        };
        let found = self.bytes.len();
        let Some((lengths, expected)) =
            unsigned(shape).and_then(|lengths| Some((lengths.clone(), size(&lengths)?)))
        else {
            return Err(error!(
                Format,
                "expected a shape that {found} bytes could have, found {shape:?}"
            ));
        };
        // Stored strides may add padding or permute the axes. Strides that do not match the number
        // of bytes are ignored, and the payload is then read in row-major order.
        let strides = unsigned(&self.strides)
            .filter(|strides| strides.len() == lengths.len() && !strides.contains(&0));
        let strides = strides.map(|strides| {
            strides.iter().map(|stride| stride.saturating_mul(element.size())).collect()
        });
        let fits = |strides: &Vec<usize>| {
            let spans = || lengths.iter().zip(strides);
            let padded = spans().map(|(length, stride)| length.saturating_mul(*stride)).max();
            let last = spans().fold(0_usize, |last, (length, stride)| {
                last.saturating_add(length.saturating_sub(1).saturating_mul(*stride))
            });
            expected <= found && padded == Some(found) && last < found
        };
        match strides.filter(fits) {
            Some(strides) => Ok((element, lengths, strides)),
            None if expected == found => {
                let mut strides = vec![element.size(); lengths.len()];
                for axis in (1..lengths.len()).rev() {
                    strides[axis - 1] = strides[axis].saturating_mul(lengths[axis]);
                }
                Ok((element, lengths, strides))
            }
            None => {
                Err(error!(Format, "expected {expected} bytes for {dtype}{shape:?}, found {found}"))
            }
        }
    }
}

/// The name of the field that holds the bytes of a payload's table.
pub(crate) fn values_field(table: &Table<'_>) -> &'static str {
    if table.def().field("input").is_some() { "input" } else { "data" }
}

/// A constant or golden tensor, and its place in the file.
#[derive(Clone, Debug)]
pub struct LocatedPayload<'a> {
    /// The name of the first program that holds the payload.
    pub program: &'a str,
    /// For a constant, the position of its operation. For a golden, the number of its device.
    pub index: usize,
    /// For a constant, the source location of its operation. For a golden, its key in the
    /// `golden_map`.
    pub key: &'a str,
    /// The tensor's bytes, data type and shape.
    pub payload: Payload<'a>,
}

/// Lists every constant. This is an error for an outline, whose operations' fields cannot be read.
pub fn constants(binary: &Binary) -> Result<Vec<LocatedPayload<'_>>> {
    binary.exact_root()?;
    let mut found = Vec::new();
    for program in programs(binary)? {
        for (index, step) in program.steps()?.iter().enumerate() {
            if let Some(payload) = step.body()?.map_or(Ok(None), |body| Payload::of(&body))? {
                found.push(LocatedPayload {
                    program: program.name,
                    index,
                    key: step.location()?,
                    payload,
                });
            }
        }
    }
    Ok(found)
}

/// Lists every golden tensor. Goldens that several programs share are listed once.
pub fn goldens(binary: &Binary) -> Result<Vec<LocatedPayload<'_>>> {
    let (mut found, mut walker) = (Vec::new(), Walker::new(binary.bytes()));
    for program in programs(binary)? {
        let Some(info) = program.table.child(&["debug_info", "golden_info"])? else { continue };
        if !walker.mark_visited(info.position()) {
            continue;
        }
        check_structure(info, crate::model::DEBUG_FIELD, DEFAULT_MAX_EXPANSION)?;
        for entry in info.tables("golden_map")? {
            // In newer revisions, each key maps to a list with one tensor for each device. In older
            // revisions, each key maps to a single tensor.
            for holder in entry.tables("value")?.into_iter().chain([entry]) {
                if let Some(payload) =
                    holder.child(&["value"])?.map_or(Ok(None), |value| Payload::of(&value))?
                {
                    let (key, index) = (
                        entry.text("key")?.unwrap_or(""),
                        holder.int("device")?.unwrap_or(0) as usize,
                    );
                    found.push(LocatedPayload { program: program.name, index, key, payload });
                }
            }
        }
    }
    Ok(found)
}

/// The element type in which a file stores the bytes of a constant. `element` is the type of the
/// given array, and `dtype` is the tensor type that the caller asked for.
///
/// If `dtype` is `None` and devices do not support `element`, the nearest supported type is used.
pub(crate) fn stored_element(element: Element, dtype: Option<DataType>) -> Element {
    match (dtype.map(DataType::element), element) {
        (Some(Some(wanted)), _) => wanted,
        (_, Element::Bool | Element::Bf16) => Element::Bf16,
        // A block-float constant is stored as float32, and the runtime converts it.
        (Some(None), _) | (None, Element::F16 | Element::F64) => Element::F32,
        (None, Element::I16 | Element::I64) => Element::I32,
        (None, Element::U64) => Element::U32,
        (None, element) => element,
    }
}

/// The row-major bytes of `array`, converted to `element`. Fails if the result is too large for a
/// FlatBuffer. `field` names the payload in that error.
pub(crate) fn payload_bytes<'a>(
    array: &'a Array,
    element: Element,
    field: &str,
) -> Result<Cow<'a, [u8]>> {
    let size = array.shape().iter().fold(element.size(), |size, &n| size.saturating_mul(n));
    if size > MAX_SIZE {
        return Err(error!(
            Limit,
            "this would pass the 2 GiB that a FlatBuffer can hold; \
             the largest payload is {field}, with {size} bytes"
        ));
    }
    if element == array.element() {
        return array.to_contiguous();
    }
    let packing = Packing { tile: None, ..Packing::new(DataType::from(element).try_into()?) };
    Ok(Cow::Owned(allocate::copy(pack(array, &packing)?.data())?))
}

/// Helps to replace the values of a constant or golden with the contents of an array.
#[derive(Debug)]
pub struct PayloadEdit<'a> {
    table: Table<'a>,
    payload: Payload<'a>,
}

impl<'a> PayloadEdit<'a> {
    /// The fields that hold a payload's shape. If an edit sets one of them, the new values need not
    /// have the old shape.
    pub const SHAPE_FIELDS: [&'static str; 3] = ["out", "dst", "shape"];

    /// Prepares to edit the payload of `table`. Returns `None` unless `table` is a `ConstantOp`,
    /// `HostAllocCommand` or `GoldenTensor` that has a payload.
    pub fn of(table: &Table<'a>) -> Result<Option<Self>> {
        Ok(Payload::of(table)?.map(|payload| Self { table: *table, payload }))
    }

    /// The name of the field that holds the values.
    pub fn values_field(&self) -> &'static str {
        values_field(&self.table)
    }

    /// The name of the field that holds the data type of the values.
    pub fn dtype_field(&self) -> &'static str {
        if self.values_field() == "input" { "input_dtype" } else { "dtype" }
    }

    /// Whether `array` holds the payload's raw bytes, rather than values to convert. This is true
    /// if its shape differs from the payload's, and it is either a uint8 array or a flat array with
    /// one integer for each byte of the payload.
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

    /// The row-major bytes of `array`, converted to `dtype`. If `dtype` is `None`, the payload's
    /// current type is used.
    pub fn encode(&self, array: &Array, dtype: Option<DataType>) -> Result<Vec<u8>> {
        let dtype = dtype.unwrap_or(DataType::from_schema_name(self.payload.dtype));
        let Some(element) = dtype.element() else {
            return Err(error!(Value, "expected a plain type for a payload, found {dtype}"));
        };
        Ok(payload_bytes(array, element, "the new constant")?.into_owned())
    }
}
