//! Converts the arguments that give a type, a layout or a mesh. Types and layouts may be given as
//! names, or as objects from NumPy, torch or ttnn.
//!
//! torch and ttnn are never imported. Their objects are recognised by the module of their class.

use std::str::FromStr;

use numpy::PyArrayDescr;
use pyo3::prelude::*;
use pyo3::types::PyString;
use ttflat::kernels::{Element, Format};
use ttflat::tensor::model::{DataType, Layout};
use ttflat::tensor::{Distribution, PackedType, Placement};
use ttflat::{error, quoted};

use crate::buffers;
use crate::buffers::shape::{items, lengths};
use crate::errors::Result;
use crate::once::NUMPY;

/// Whether the class of `object` is defined in `package` or one of its submodules.
pub fn is_defined_in(package: &str, object: &Bound<'_, PyAny>) -> PyResult<bool> {
    let module = object.get_type().module()?;
    Ok(module.to_str()?.split('.').next() == Some(package))
}

/// Returns the name that `object` stands for, if it is a string, a member of a ttnn enum, or a
/// torch dtype.
fn name_of<'py>(object: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyString>>> {
    if let Ok(text) = object.cast::<PyString>() {
        return Ok(Some(text.clone()));
    }
    if is_defined_in("ttnn", object)? && object.hasattr("name")? {
        return Ok(Some(object.getattr("name")?.str()?));
    }
    if is_defined_in("torch", object)? && object.get_type().name()? == "dtype" {
        // A torch type has no attribute for its name.
        return Ok(Some(object.str()?.call_method1("removeprefix", ("torch.",))?.str()?));
    }
    Ok(None)
}

/// Parses a member of one of ttflat's enums from its name, or from ttnn's member of the same name.
/// `what` names the argument in errors.
pub(super) fn enum_member<T: FromStr<Err = ttflat::Error>>(
    what: &str,
    object: &Bound<'_, PyAny>,
) -> Result<T> {
    match name_of(object)? {
        Some(name) => Ok(name.to_str()?.parse()?),
        None => Err(error!(Type, "expected a name as {what}, found {object:?}").into()),
    }
}

/// Converts any object that NumPy accepts as a dtype, such as `np.float32` or `jax.numpy.bfloat16`.
fn numpy_type(dtype: &Bound<'_, PyAny>) -> Result<DataType> {
    if dtype.is_none() {
        return Err(error!(Type, "expected a tensor type, found None").into());
    }
    NUMPY.get(dtype.py())?;
    Ok(buffers::element_of(&PyArrayDescr::new(dtype.py(), dtype)?)?.into())
}

/// Converts a `dtype` argument, which is a type's name or a dtype object from NumPy, JAX, torch or
/// ttnn.
pub fn data_type(dtype: &Bound<'_, PyAny>) -> Result<DataType> {
    match name_of(dtype)? {
        Some(name) => Ok(name.to_str()?.parse()?),
        None => numpy_type(dtype),
    }
}

/// Like [`data_type`], but accepts only the types that a tensor can be packed to.
pub fn packed_type(dtype: &Bound<'_, PyAny>) -> Result<PackedType> {
    match name_of(dtype)? {
        Some(name) => Ok(name.to_str()?.parse()?),
        None => Ok(numpy_type(dtype)?.try_into()?),
    }
}

/// Like [`data_type`], but accepts only the types that both packed tensors and ordinary arrays
/// support. That excludes block floats.
pub fn plain_type(dtype: &Bound<'_, PyAny>) -> Result<Element> {
    let refusal = |found: &str| {
        let expected = "float32, bfloat16, int32, uint32, uint16, int8 or uint8";
        error!(Value, "expected an array of {expected}, found the type {}", quoted(found))
    };
    let dtype = match name_of(dtype)? {
        Some(name) => {
            let name = name.to_str()?;
            name.parse().map_err(|_| refusal(name))?
        }
        None => numpy_type(dtype)?,
    };
    match PackedType::try_from(dtype).map(PackedType::format) {
        Ok(Format::Plain(element)) => Ok(element),
        _ => Err(refusal(dtype.name()).into()),
    }
}

/// Converts a `layout` argument, which is a layout's name, `ttnn.TILE_LAYOUT` or
/// `ttnn.ROW_MAJOR_LAYOUT`.
pub fn layout(layout: &Bound<'_, PyAny>) -> Result<Layout> {
    enum_member("layout", layout)
}

/// Converts the arguments `mesh`, `shard_dims` and `distribution` of `pack` and `to_mesh`.
pub fn distribution(
    mesh: Option<&Bound<'_, PyAny>>,
    shard_dims: Option<&Bound<'_, PyAny>>,
    distribution: Option<&Bound<'_, PyAny>>,
) -> Result<Distribution> {
    let shape = distribution.map(|shape| lengths("distribution", shape)).transpose()?;
    let placements = match shard_dims {
        None => None,
        Some(dim) if is_scalar(dim)? => Some(vec![Placement::Shard(dim.extract()?)]),
        Some(dims) => {
            Some(items("shard_dims", dims, |dim| Ok(dim.extract::<Option<i32>>()?.into()))?)
        }
    };
    let mesh = mesh.map(|mesh| lengths("mesh", mesh)).transpose()?;
    Ok(Distribution::from_options(mesh, placements, shape)?)
}

/// Whether `object` is a single number. A 0-D array counts, although it has `__len__`.
fn is_scalar(object: &Bound<'_, PyAny>) -> PyResult<bool> {
    match object.getattr_opt("ndim")? {
        Some(rank) => rank.eq(0),
        None => Ok(!object.hasattr("__len__")?),
    }
}
