//! Converts a dict of NumPy arrays, lists and single values to [`Columns`].

use std::sync::Arc;

use arrow_array::{
    Array, ArrayRef, DictionaryArray, FixedSizeListArray, LargeStringArray, UInt32Array,
};
use arrow_buffer::{BooleanBuffer, Buffer, NullBuffer};
use arrow_schema::Field;
use foldhash::HashMap;
use numpy::{PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyMapping, PyString};
use ttflat::batch::{Column, Columns, column_type, number_array};
use ttflat::build::{Input, Item, Value, snapshot};
use ttflat::schema::{StructDef, TableDef, Type};
use ttflat::{Schema, error};

use super::arrow_in::Chunks;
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
        let column = column(&values, column_type(def, schema, &path)?, schema);
        let place = |error: ttflat::Error| error.in_field(path.clone()).in_table(def.short_name());
        columns.insert(&path, column.map_err(|failure| failure.map(place))?)?;
    }
    Ok(columns)
}

/// Flattens `mapping` into pairs of a path and its values. A nested dict is split into separate
/// columns if it holds an array with one value per row. Any other dict is a single value that all
/// rows share.
fn entries<'py>(
    mapping: &Bound<'py, PyMapping>,
    prefix: &str,
    def: &'static TableDef,
    schema: Schema,
) -> Result<Vec<(String, Any<'py>)>> {
    let is_column = |(path, values): &(String, Any<'_>)| {
        let ty = column_type(def, schema, path);
        as_ndarray(values).is_some() && ty.is_ok_and(|ty| has_rows(values, ty).unwrap_or(false))
    };
    let mut found = Vec::new();
    for item in mapping.items()? {
        let (key, values): (Any, Any) = item.extract()?;
        let path = format!("{prefix}{}", Object(key).field_name()?);
        let inner = match values.cast_exact::<PyDict>() {
            // Descend only while the path exists in the schema, so that a dict that contains itself
            // is not followed forever.
            Ok(dict) if column_type(def, schema, &path).is_ok() => {
                entries(dict.as_mapping(), &format!("{path}."), def, schema)?
            }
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

fn column(values: &Any<'_>, ty: Type, schema: Schema) -> Result<Column> {
    // Skip the Arrow interface of a pandas series, because pandas needs pyarrow for it. A series is
    // recognised by its `isna` method.
    if !values.hasattr(intern!(values.py(), "isna"))?
        && let Some(chunks) = Chunks::of(values)?
    {
        return interruptible(values.py(), || chunks.collect::<ttflat::Result<_>>())
            .map(Column::Chunks);
    }
    let values = &as_array_or_list(values)?;
    let copy =
        |values: &Any<'_>| interruptible_attached(|| snapshot(&Object(values.clone()), schema));
    if !has_rows(values, ty)? {
        return Ok(Column::Constant(copy(values)?));
    }
    let list = match as_ndarray(values) {
        Some(array) => match ndarray(array)? {
            Some(array) => return Ok(Column::Array(array)),
            None => array.call_method0("tolist")?,
        },
        None => values.py().get_type::<PyList>().call1((values,))?,
    };
    if let Some(array) = strings(list.cast().map_err(PyErr::from)?)? {
        return Ok(Column::Array(array));
    }
    let Value::List(rows) = copy(&list)? else { unreachable!("the copy of a list is a list") };
    Ok(Column::Values(rows))
}

/// Converts a pandas series or a tensor to an ndarray or a list. Any other object is returned
/// unchanged.
fn as_array_or_list<'py>(values: &Any<'py>) -> Result<Any<'py>> {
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
    let array = NUMPY.get(py)?.call_method1("asarray", (values,))?;
    // `asarray` turns the missing values of a series into NaN. Replace those values with `None`, so
    // that they are not written as numbers.
    let Some(isna) = values.getattr_opt(intern!(py, "isna"))? else { return Ok(array) };
    let missing = isna.call0()?;
    if missing.call_method0("any")?.is_truthy()? {
        let rows = values.call_method0("to_list")?.cast_into::<PyList>().map_err(PyErr::from)?;
        for (row, is_missing) in missing.try_iter()?.enumerate() {
            if is_missing?.is_truthy()? {
                rows.set_item(row, py.None())?;
            }
        }
        return Ok(rows.into_any());
    }
    Ok(array)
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
    let Some(first) = values.try_iter()?.next().transpose()? else { return Ok(false) };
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
/// Masked values become nulls. Returns `None` for other dtypes.
fn ndarray(array: &Bound<'_, PyUntypedArray>) -> Result<Option<ArrayRef>> {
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
    let mut nulls = None;
    if array.hasattr(intern!(py, "mask"))? {
        let mask = flat_bytes(&NUMPY_MA.get(py)?.call_method1("getmaskarray", (array,))?)?;
        nulls = Some(NullBuffer::new(BooleanBuffer::collect_bool(mask.len(), |index| {
            mask[index] == 0
        })));
    }
    let mut values = match scalar {
        Some(scalar) if array.is_empty() => {
            number_array(scalar, Buffer::from_vec(Vec::<u64>::new()), None)
        }
        Some(scalar) => number_array(scalar, flat_bytes(array)?.into(), nulls),
        None if array.is_empty() || array.dtype().byteorder() == b'>' => return Ok(None),
        None => fixed_width_texts(&flat_bytes(array)?, array.dtype().itemsize(), nulls)?,
    };
    for axis in (1..shape.len()).rev() {
        values = grouped(values, shape[axis], shape[..axis].iter().product())?;
    }
    Ok(Some(values))
}

/// Groups `values` into `count` lists of `size` values. A list is null if all of its values are.
fn grouped(values: ArrayRef, size: usize, count: usize) -> Result<ArrayRef> {
    let nulls = values.nulls().filter(|_| size > 0).map(|nulls| {
        let has_value = |list: usize| (0..size).any(|index| nulls.is_valid(list * size + index));
        NullBuffer::new(BooleanBuffer::collect_bool(count, has_value))
    });
    let field = Arc::new(Field::new_list_field(values.data_type().clone(), true));
    let size = size
        .try_into()
        .map_err(|_| error!(Limit, "a row of {size} values is too long for a message"))?;
    let lists = FixedSizeListArray::try_new_with_length(field, size, values, nulls, count);
    Ok(Arc::new(lists.map_err(|cause| error!(Value, "{cause}"))?))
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

/// Converts a list that has only strings and `None` to a dictionary array. Each distinct string
/// object is decoded once.
fn strings(list: &Bound<'_, PyList>) -> Result<Option<ArrayRef>> {
    let mut texts = Vec::new();
    // The list is our own copy, so its items stay alive and keep their addresses.
    let mut known: HashMap<usize, u32> = HashMap::default();
    let mut keys = Vec::with_capacity(list.len());
    for item in list {
        if item.is_none() {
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
