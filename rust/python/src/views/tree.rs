//! Implements `to_dict`, which converts a table to plain Python objects, in the shape of flatc's
//! JSON.

use foldhash::HashMap;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyInt, PyString};
use ttflat::json::is_left_out;
use ttflat::read::{
    BYTES_PER_VALUE, Budget, Struct, Table, Value, Vector, Visitor, bits_at, check_expansion,
};
use ttflat::schema::{Scalar, Type};
use ttflat::{Result, error};

use super::names::{EnumNames, StructNames, TableNames};
use super::view::scalar_to_python;
use crate::cpython::{new_list, to_bytes};
use crate::errors::{Failure, carry, interruptible_attached};
use crate::once::intern;

type Any<'py> = Bound<'py, PyAny>;

/// In a large result, a string or byte vector of at least this many bytes is converted only once.
/// All references to it in the file then share one Python object.
const SHARED_FROM: usize = 256;

/// Shared tables can make the result far larger than the buffer. Once this many values have been
/// made, an extra pass measures the whole tree, so that a huge one is refused at once. That pass
/// adds an eighth to the time, and a smaller tree is within any limit but 0. The walk must
/// therefore charge at least as much as that pass counts.
const UNMEASURED_VALUES: usize = 32 << 10;

struct TreeMaker<'py, 'a> {
    py: Python<'py>,
    budget: Budget,
    /// The root table and `max_expansion`, until the tree has been measured.
    unmeasured: Option<(Table<'a>, usize)>,
    /// The error from measuring the tree, whose path does not depend on where the walk stopped.
    refusal: Option<Failure>,
    /// The Python objects already made for long strings and byte vectors. The key is the data's
    /// address and length, and whether the data is text.
    shared: Option<HashMap<(*const [u8], bool), Any<'py>>>,
}

pub fn to_dict<'py>(
    py: Python<'py>,
    table: Table<'_>,
    max_expansion: usize,
) -> Result<Any<'py>, Failure> {
    let (budget, unmeasured) = (Budget::unlimited(), Some((table, max_expansion)));
    let mut maker = TreeMaker { py, budget, unmeasured, refusal: None, shared: None };
    if max_expansion == 0 {
        check_expansion(table, max_expansion)?;
    }
    let tree = maker.table(&table).map_err(|error| error.in_table(table.def().short_name()));
    maker.refusal.map_or_else(|| Ok(tree?), Err)
}

impl Visitor<'_> for TreeMaker<'_, '_> {
    #[inline(always)]
    fn budget(&mut self) -> &mut Budget {
        &mut self.budget
    }

    fn checkpoint(&mut self) -> Result<()> {
        let is_large = self.budget.used() > UNMEASURED_VALUES;
        if let Some((root, max_expansion)) = self.unmeasured.take_if(|_| is_large) {
            self.refusal = interruptible_attached(|| check_expansion(root, max_expansion)).err();
        }
        match self.refusal {
            Some(_) => Err(error!(Limit, "the tree was refused")),
            None => self.py.check_signals().map_err(carry),
        }
    }
}

impl<'py> TreeMaker<'py, '_> {
    fn table(&mut self, table: &Table<'_>) -> Result<Any<'py>> {
        let py = self.py;
        let names = &TableNames::of(py, table.def()).map_err(carry)?.fields;
        let dict = PyDict::new(py);
        self.each_field(
            table,
            table.def().fields(),
            #[inline(always)]
            |this, field| {
                let object = match field.ty {
                    Type::Scalar(scalar) => number(py, scalar, table.bits(field)?)?,
                    ty => match table.value(field) {
                        Ok(ref value) if is_left_out(field, value) => return Ok(()),
                        Ok(ref value) => this.value(value, ty)?,
                        Err(error) => return Err(error),
                    },
                };
                dict.set_item(&names[field.index].key, object).map_err(carry)
            },
        )?;
        Ok(dict.into_any())
    }

    #[inline(always)]
    fn value(&mut self, value: &Value<'_>, ty: Type) -> Result<Any<'py>> {
        let py = self.py;
        match *value {
            Value::Table(ref table) => self.table(table),
            Value::Vector(ref vector) if vector.is_bytes() => {
                let bytes = vector.bytes();
                self.once(bytes, false, || Ok(to_bytes(py, bytes)?.into_any()))
            }
            Value::Vector(ref vector) => self.vector(vector),
            Value::Struct(value) => self.structure(value),
            Value::Enum(def, index) => {
                Ok(EnumNames::of(py, def).map_err(carry)?.names[index].bind(py).clone().into_any())
            }
            Value::Absent if matches!(ty, Type::Tag(_)) => {
                Ok(intern!(py, "NONE").clone().into_any())
            }
            Value::Flags(_, 0) => Ok(PyInt::new(py, 0).into_any()),
            Value::Flags(def, bits) => {
                Ok(PyString::new(py, &def.flags(bits).collect::<Vec<_>>().join(" ")).into_any())
            }
            Value::Text(text) => {
                self.once(text.as_bytes(), true, || Ok(scalar_to_python(py, value)?))
            }
            _ => Ok(scalar_to_python(py, value)?),
        }
    }

    /// Calls `make` for the string or byte vector `data`, unless its object was made earlier.
    #[inline(always)]
    fn once(
        &mut self,
        data: &[u8],
        is_text: bool,
        make: impl FnOnce() -> Result<Any<'py>>,
    ) -> Result<Any<'py>> {
        self.charge(data.len() / BYTES_PER_VALUE)?;
        if self.unmeasured.is_some() || data.len() < SHARED_FROM {
            return make();
        }
        let (shared, key) =
            (self.shared.get_or_insert_default(), (std::ptr::from_ref(data), is_text));
        if let Some(made) = shared.get(&key) {
            return Ok(made.clone());
        }
        let made = make()?;
        shared.insert(key, made.clone());
        Ok(made)
    }

    fn structure(&mut self, value: Struct<'_>) -> Result<Any<'py>> {
        self.charge(value.def().size.div_ceil(8))?;
        let keys = &StructNames::of(self.py, value.def()).map_err(carry)?.keys;
        let dict = PyDict::new(self.py);
        for (field, key) in value.def().fields.iter().zip(keys) {
            dict.set_item(key, self.value(&value.get(field)?, field.ty)?).map_err(carry)?;
        }
        Ok(dict.into_any())
    }

    fn vector(&mut self, vector: &Vector<'_>) -> Result<Any<'py>> {
        self.charge(vector.len())?;
        if let Type::Scalar(scalar) = vector.element() {
            // With a constant type, the loop has no branch on the type of each number.
            let (py, bytes) = (self.py, vector.bytes());
            return match scalar {
                Scalar::I32 => numbers(py, Scalar::I32, bytes),
                Scalar::I64 => numbers(py, Scalar::I64, bytes),
                Scalar::F32 => numbers(py, Scalar::F32, bytes),
                other => numbers(py, other, bytes),
            };
        }
        let list = new_list(self.py, vector.len(), |index| {
            self.value(&vector.get(index)?, vector.element()).map_err(|error| error.in_item(index))
        });
        Ok(list?.into_any())
    }
}

/// Converts the wire value of a scalar, or gives `None` for an absent optional one.
#[inline(always)]
fn number(py: Python<'_>, scalar: Scalar, bits: Option<u64>) -> Result<Any<'_>> {
    let Some(bits) = bits else { return Ok(py.None().into_bound(py)) };
    Ok(scalar_to_python(py, &Value::from_bits(Type::Scalar(scalar), bits)?)?)
}

/// Converts the elements of a vector of scalars to a list.
#[inline(always)]
fn numbers<'py>(py: Python<'py>, scalar: Scalar, bytes: &[u8]) -> Result<Any<'py>> {
    let size = scalar.size();
    let list = new_list(
        py,
        bytes.len() / size,
        #[inline(always)]
        |index| number(py, scalar, Some(bits_at(bytes, index * size, size)?)),
    );
    Ok(list?.into_any())
}
