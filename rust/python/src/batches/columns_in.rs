//! Converts a dict of NumPy arrays, lists and single values, or a frame of pandas, to [`Columns`].

use std::sync::Arc;

use arrow_array::{
    Array, ArrayRef, DictionaryArray, FixedSizeListArray, LargeListArray, LargeStringArray,
    UInt32Array, make_array,
};
use arrow_buffer::{BooleanBuffer, Buffer, NullBuffer, OffsetBuffer};
use arrow_data::transform::MutableArrayData;
use arrow_schema::Field;
use foldhash::HashMap;
use numpy::{PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyMapping, PyString};
use ttflat::batch::{Column, Columns, column_type, number_array};
use ttflat::build::{ColumnFloats, Input, Item, NanMeaning, Value, snapshot_column};
use ttflat::schema::{StructDef, TableDef, Type};
use ttflat::{ErrorKind, Schema, error};

use super::arrow_in::{Chunks, exports_arrow};
use super::frames::{is_of_pandas, series_values};
use crate::buffers::{self, as_ndarray};
use crate::builders::input::Object;
use crate::builders::numbers::scalar_of;
use crate::cpython::state_of;
use crate::errors::{Result, interruptible, interruptible_attached};
use crate::once::{NUMPY, NUMPY_MA, intern};
use crate::views::view::VectorView;

type Any<'py> = Bound<'py, PyAny>;

pub fn columns(
    mapping: &Bound<'_, PyMapping>,
    def: &'static TableDef,
    schema: Schema,
) -> Result<Columns> {
    let mut columns = Columns::new();
    for (path, values) in entries(mapping, "", def, schema)? {
        insert(&mut columns, &path, &values, def, schema)?;
    }
    Ok(columns)
}

/// The columns of a frame that has `len` rows, from the name and the values of each.
pub fn columns_of_frame(
    named: &[(Any<'_>, Any<'_>)],
    len: usize,
    def: &'static TableDef,
    schema: Schema,
) -> Result<Columns> {
    let mut columns = Columns::with_rows(len);
    for (name, values) in named {
        let name = Object(name.clone());
        let path = name.field_name()?;
        if !Columns::is_filler(path, named.len()) {
            insert(&mut columns, path, values, def, schema)?;
        }
    }
    Ok(columns)
}

fn insert(
    columns: &mut Columns,
    path: &str,
    values: &Any<'_>,
    def: &'static TableDef,
    schema: Schema,
) -> Result<()> {
    let ty = column_type(def, schema, path)?;
    let column = column(values, ty, Columns::is_optional(def, schema, path)?, schema);
    let place = |error: ttflat::Error| error.in_field(path.to_owned()).in_table(def.short_name());
    Ok(columns.insert(path, column.map_err(|failure| failure.map(place))?)?)
}

/// Flattens `mapping` into pairs of a path and its values. A nested dict is split into separate
/// columns if it holds a series, or an array with one value per row. Any other dict is a single
/// value that all rows share.
fn entries<'py>(
    mapping: &Bound<'py, PyMapping>,
    prefix: &str,
    def: &'static TableDef,
    schema: Schema,
) -> Result<Vec<(String, Any<'py>)>> {
    let is_column = |(path, values): &(String, Any<'_>)| {
        let ty = column_type(def, schema, path);
        match as_ndarray(values) {
            Some(_) => ty.is_ok_and(|ty| has_rows(values, ty).unwrap_or(false)),
            None => is_series(values).unwrap_or(false),
        }
    };
    let mut found = Vec::new();
    for item in mapping.items()? {
        let (key, values): (Any, Any) = item.extract()?;
        let path = format!("{prefix}{}", Object(key).field_name()?);
        let inner = match values.cast_exact::<PyDict>() {
            // Descend only while the path exists in the schema and is not too long, so that a dict
            // that contains itself is not followed forever.
            Ok(dict) => match column_type(def, schema, &path) {
                Ok(_) => entries(dict.as_mapping(), &format!("{path}."), def, schema)?,
                Err(error) if matches!(error.kind(), ErrorKind::Limit) => return Err(error.into()),
                Err(_) => Vec::new(),
            },
            _ => Vec::new(),
        };
        if inner.iter().any(is_column) {
            found.extend(inner);
        } else {
            found.push((path, values));
        }
    }
    Ok(found)
}

/// Whether `values` is a column of pandas or of an Arrow library.
fn is_series(values: &Any<'_>) -> PyResult<bool> {
    Ok(is_of_pandas(values)? || exports_arrow(values)?)
}

/// Converts the column of a field of the type `ty`.
fn column(values: &Any<'_>, ty: Type, is_optional: bool, schema: Schema) -> Result<Column> {
    let py = values.py();
    let is_of_pandas = is_of_pandas(values)?;
    let values = &if is_of_pandas { series_values(values)? } else { values.clone() };
    if let Some(chunks) = Chunks::of(values)? {
        return interruptible(py, || chunks.collect::<ttflat::Result<_>>()).map(Column::Chunks);
    }
    let values = &as_array(values)?;
    let nan = match as_ndarray(values) {
        Some(array) if array.hasattr(intern!(py, "mask"))? => NanMeaning::Value,
        Some(_) => NanMeaning::MissingIfOptional,
        None => NanMeaning::MissingUnlessFloat,
    };
    let floats = ColumnFloats { digits: Object(values.clone()).float_digits(), nan };
    let copy = |values: &Any<'_>| {
        interruptible_attached(|| snapshot_column(&Object(values.clone()), schema, floats))
    };
    let is_missing = |value: &Value| value.is_missing(ty, is_optional);
    if !(is_of_pandas || has_rows(values, ty)?) {
        let value = Some(copy(values)?).filter(|value| !is_missing(value));
        return Ok(Column::Constant(value.unwrap_or_default()));
    }
    let list = match as_ndarray(values) {
        Some(array) => match ndarray(array, ty, is_optional)? {
            Some(array) => return Ok(Column::Array(array)),
            None => array.call_method0("tolist")?,
        },
        None => py.get_type::<PyList>().call1((values,))?,
    };
    let nan_is_null = nan.is_missing(ty, is_optional);
    if let Some(array) = strings(list.cast().map_err(PyErr::from)?, nan_is_null)? {
        return Ok(Column::Array(array));
    }
    let in_row = |error: ttflat::Error| {
        let is_bad = |row| snapshot_column(&Object(row), schema, floats).is_err();
        let rows = list.try_iter().ok().filter(|_| !error.is_fatal());
        match rows.and_then(|rows| rows.flatten().position(is_bad)) {
            Some(row) => error.explained(format_args!("in row {row}")),
            None => error,
        }
    };
    let rows = copy(&list).map_err(|failure| failure.map(in_row))?;
    let Value::List(mut rows) = rows else { unreachable!("the copy of a list is a list") };
    Arc::make_mut(&mut rows)
        .iter_mut()
        .filter(|row| is_missing(row))
        .for_each(|row| *row = Value::Null);
    Ok(Column::Values(rows))
}

/// Converts a tensor to an ndarray. Any other object is returned unchanged.
fn as_array<'py>(values: &Any<'py>) -> Result<Any<'py>> {
    let py = values.py();
    let is_known = as_ndarray(values).is_some()
        || state_of::<VectorView>(values).is_some()
        || values.is_instance_of::<PyString>();
    if is_known
        || !values.hasattr(intern!(py, "__array__"))?
        || !values.hasattr(intern!(py, "__len__"))?
    {
        return Ok(values.clone());
    }
    Ok(NUMPY.get(py)?.call_method1("asarray", (values,))?)
}

fn is_nan(value: &Any<'_>) -> bool {
    !value.is_instance_of::<PyString>()
        && matches!(Object(value.clone()).item(), Ok(Item::Float(float)) if float.is_nan())
}

/// Whether `values` holds one value per row, rather than a single value for all rows. Per-row
/// values are nested one list deeper than a single value of the type `ty`.
fn has_rows(values: &Any<'_>, ty: Type) -> Result<bool> {
    let object = Object(values.clone());
    if !matches!(object.item()?, Item::List) {
        return Ok(false);
    }
    let element = match ty {
        Type::Vector(&element) => element,
        Type::Array(def) => def.element,
        Type::Struct(def) if !def.fields.is_empty() => def.fields[0].ty,
        _ => return Ok(true),
    };
    if let Some(array) = as_ndarray(values).filter(|array| array.dtype().kind() != b'O') {
        return Ok(array.ndim() > levels(ty));
    }
    // A NaN that is not an element marks a missing row, so only the values after it can tell. An
    // array of objects is no struct.
    let is_member = matches!((ty, element), (Type::Struct(_), Type::Scalar(first)) if first.is_float())
        && as_ndarray(values).is_none();
    let first = values.try_iter()?.find(|value| is_member || !value.as_ref().is_ok_and(is_nan));
    let Some(first) = first.transpose()? else { return Ok(false) };
    Ok(match Object(first.clone()).item()? {
        // A null or `bytes` cannot be an element of a `ty`, so it must be the value of a whole row.
        Item::Null | Item::Bytes(_) => true,
        Item::List if first.len()? == 0 => true,
        Item::Map => match (ty, element) {
            (Type::Struct(def), Type::Struct(_)) => is_struct(&first, def)?,
            _ => matches!(ty, Type::Struct(_)),
        },
        _ => has_rows(&first, element)?,
    })
}

/// Whether the dict `value` describes the struct `def` itself, and not the nested struct that is
/// `def`'s first member. The two structs may have members of the same name, so the test descends
/// through the first members until it reaches a scalar.
fn is_struct(value: &Any<'_>, def: &StructDef) -> Result<bool> {
    let Some(field) = def.fields.first() else { return Ok(true) };
    if !value.contains(field.name)? {
        return Ok(false);
    }
    let Type::Struct(inner) = field.ty else { return Ok(true) };
    let member = Object(value.get_item(field.name)?);
    match member.item()? {
        Item::Map => is_struct(&member.0, inner),
        item => Ok(matches!(item, Item::List)),
    }
}

/// How many dimensions an array needs for one value of the type `ty`.
fn levels(ty: Type) -> usize {
    match ty {
        Type::Vector(&element) => 1 + levels(element),
        Type::Array(def) => 1 + levels(def.element),
        Type::Struct(def) => 1 + def.fields.first().map_or(0, |field| levels(field.ty)),
        _ => 0,
    }
}

/// Converts an ndarray of numbers or text to an Arrow array, without a copy if it is contiguous.
/// Missing values become nulls, except that those at the end of a vector are its padding. Returns
/// `None` for other dtypes.
fn ndarray(
    array: &Bound<'_, PyUntypedArray>,
    ty: Type,
    is_optional: bool,
) -> Result<Option<ArrayRef>> {
    let py = array.py();
    let numpy = NUMPY.get(py)?;
    let shape = array.shape().to_vec();
    let scalar = scalar_of(array);
    let is_text = array.dtype().kind() == b'U' && array.dtype().itemsize() > 0;
    if scalar.is_none() && !is_text {
        return Ok(None);
    }
    let flat_bytes = |array: &Any<'_>| {
        let mut flat = numpy.call_method1("asarray", (array,))?.call_method0("ravel")?;
        if !flat.getattr("flags")?.getattr("aligned")?.is_truthy()? {
            flat = flat.call_method0("copy")?;
        }
        buffers::borrow_numbers(&flat.call_method1("view", ("uint8",))?)
    };
    let nan_is_null = match ty.list_element() {
        _ if shape.len() == 1 => NanMeaning::MissingIfOptional.is_missing(ty, is_optional),
        Some(&element @ (Type::Scalar(_) | Type::Enum(_))) => {
            NanMeaning::MissingIfOptional.is_missing(element, false)
        }
        _ => false,
    };
    let mask = if array.hasattr(intern!(py, "mask"))? {
        Some(NUMPY_MA.get(py)?.call_method1("getmaskarray", (array,))?)
    } else if nan_is_null && array.dtype().kind() == b'f' {
        Some(numpy.call_method1("isnan", (array,))?)
    } else {
        None
    };
    let nulls = mask.map(|mask| flat_bytes(&mask)).transpose()?.map(|mask| {
        NullBuffer::new(BooleanBuffer::collect_bool(mask.len(), |index| mask[index] == 0))
    });
    let mut values = match scalar {
        Some(scalar) if array.is_empty() => {
            number_array(scalar, Buffer::from_vec(Vec::<u64>::new()), None)
        }
        Some(scalar) => number_array(scalar, flat_bytes(array)?.into(), nulls),
        None if array.is_empty() || array.dtype().byteorder() == b'>' => return Ok(None),
        None => fixed_width_texts(&flat_bytes(array)?, array.dtype().itemsize(), nulls)?,
    };
    for axis in (1..shape.len()).rev() {
        let lists = grouped(values, shape[axis], shape[..axis].iter().product())?;
        let is_padded =
            axis == 1 && matches!(ty, Type::Vector(_)) && lists.values().null_count() > 0;
        values = if is_padded { without_padding(&lists)? } else { Arc::new(lists) };
    }
    Ok(Some(values))
}

/// Cuts the nulls off the end of each list.
fn without_padding(lists: &FixedSizeListArray) -> Result<ArrayRef> {
    let unfit = |cause| error!(Value, "{cause}");
    let (size, padded) = (lists.value_length() as usize, lists.values().to_data());
    let mut values = MutableArrayData::new(vec![&padded], false, padded.len());
    let mut lengths = Vec::with_capacity(lists.len());
    for start in (0..padded.len()).step_by(size) {
        let last = (start..start + size).rfind(|&index| padded.is_valid(index));
        let end = last.map_or(start, |last| last + 1);
        values.try_extend(0, start, end).map_err(unfit)?;
        lengths.push(end - start);
    }
    let field = Arc::new(Field::new_list_field(padded.data_type().clone(), true));
    let (offsets, values) = (OffsetBuffer::from_lengths(lengths), make_array(values.freeze()));
    let lists = LargeListArray::try_new(field, offsets, values, lists.nulls().cloned());
    Ok(Arc::new(lists.map_err(unfit)?))
}

/// Groups `values` into `count` lists of `size` values. A list is null if all of its values are.
fn grouped(values: ArrayRef, size: usize, count: usize) -> Result<FixedSizeListArray> {
    let nulls = values.nulls().filter(|_| size > 0).map(|nulls| {
        let has_value = |list: usize| (0..size).any(|index| nulls.is_valid(list * size + index));
        NullBuffer::new(BooleanBuffer::collect_bool(count, has_value))
    });
    let field = Arc::new(Field::new_list_field(values.data_type().clone(), true));
    let size = size
        .try_into()
        .map_err(|_| error!(Limit, "a row of {size} values is too long for a message"))?;
    let lists = FixedSizeListArray::try_new_with_length(field, size, values, nulls, count);
    Ok(lists.map_err(|cause| error!(Value, "{cause}"))?)
}

fn dictionary(keys: UInt32Array, texts: Vec<String>) -> ArrayRef {
    Arc::new(DictionaryArray::new(keys, Arc::new(LargeStringArray::from(texts))))
}

/// Converts NumPy's fixed-width text to a dictionary array. Each value is `width` bytes of UTF-32,
/// padded with zeros.
fn fixed_width_texts(bytes: &[u8], width: usize, nulls: Option<NullBuffer>) -> Result<ArrayRef> {
    let mut texts = Vec::new();
    let mut known: HashMap<&[u8], u32> = HashMap::default();
    let mut keys = Vec::with_capacity(bytes.len() / width);
    for (row, value) in bytes.chunks_exact(width).enumerate() {
        let key = *known.entry(value).or_insert(texts.len() as u32);
        if key as usize == texts.len() {
            let characters =
                value.as_chunks().0.iter().map(|&code| char::from_u32(u32::from_le_bytes(code)));
            let text: Option<String> = characters.collect();
            let text = text.ok_or_else(|| error!(Value, "expected Unicode text").in_item(row))?;
            texts.push(text.trim_end_matches('\0').to_owned());
        }
        keys.push(key);
    }
    Ok(dictionary(UInt32Array::new(keys.into(), nulls), texts))
}

/// Converts a list that has only strings and missing values to a dictionary array. Each distinct
/// string object is decoded once.
fn strings(list: &Bound<'_, PyList>, nan_is_null: bool) -> Result<Option<ArrayRef>> {
    let mut texts = Vec::new();
    // The list is our own copy, so its items stay alive and keep their addresses.
    let mut known: HashMap<usize, u32> = HashMap::default();
    let mut keys = Vec::with_capacity(list.len());
    for item in list {
        if item.is_none() || (nan_is_null && is_nan(&item)) {
            keys.push(None);
            continue;
        }
        let key = *known.entry(item.as_ptr().addr()).or_insert(texts.len() as u32);
        if key as usize == texts.len() {
            let Some(text) = item.cast::<PyString>().ok().and_then(|text| text.to_str().ok())
            else {
                return Ok(None);
            };
            texts.push(text.to_owned());
        }
        keys.push(Some(key));
    }
    Ok((!texts.is_empty()).then(|| dictionary(keys.into(), texts)))
}
