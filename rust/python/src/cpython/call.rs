//! Functions and methods that use CPython's vectorcall convention, which needs no tuple or dict for
//! the arguments.

use std::ffi::CString;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;

use pyo3::panic::PanicException;
use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyType};
use pyo3::{PyTypeInfo, ffi};

use crate::errors::Result;

/// Runs the body of a slot or function, and hands its result or its exception to CPython.
///
/// PyO3 is not told that the thread is attached, because that would slow reading a view's attribute
/// from 27 ns to 47 ns, and reading a vector's item from 16 ns to 38 ns. As a result, dropping a
/// `Py` or `PyErr` takes effect only at the next call that goes through PyO3. The delay is safe,
/// but a body that routinely drops such values should use [`while_attached`].
///
/// # Safety
/// The thread must be attached to the interpreter.
#[inline(always)]
pub(super) unsafe fn enter(
    body: impl for<'py> FnOnce(Python<'py>) -> Result<Option<Bound<'py, PyAny>>>,
) -> *mut ffi::PyObject {
    // SAFETY: the caller guarantees that the thread is attached.
    let py = unsafe { Python::assume_attached() };
    match catch_unwind(AssertUnwindSafe(|| body(py))) {
        Ok(Ok(result)) => result.map_or(ptr::null_mut(), Bound::into_ptr),
        Ok(Err(failure)) => raise(py, || failure.into()),
        Err(_) => raise(py, || PanicException::new_err("a bug in ttflat; its message is above")),
    }
}

/// Tells PyO3 that the thread is attached while `body` runs, so that a `Py` is dropped at once.
/// Unlike `Python::attach`, this also works while the interpreter exits.
pub fn while_attached<T>(_attached: Python<'_>, body: impl FnOnce() -> T) -> T {
    // SAFETY: the thread is attached, so it can attach again.
    unsafe { Python::attach_unchecked(|_| body()) }
}

#[cold]
fn raise(py: Python<'_>, error: impl FnOnce() -> PyErr) -> *mut ffi::PyObject {
    while_attached(py, || error().restore(py));
    ptr::null_mut()
}

/// The positional and keyword arguments of one call, borrowed from CPython.
pub struct Arguments<'a, 'py> {
    pub positional: &'a [Bound<'py, PyAny>],
    names: Option<Borrowed<'a, 'py, PyTuple>>,
    values: &'a [Bound<'py, PyAny>],
}

impl<'a, 'py> Arguments<'a, 'py> {
    /// The name and value of each keyword argument.
    #[inline(always)]
    pub fn keywords(
        &self,
    ) -> impl Iterator<Item = (Borrowed<'a, 'py, PyAny>, &'a Bound<'py, PyAny>)> {
        let names = self.names.map_or(ptr::null_mut(), |names| names.as_ptr());
        self.values.iter().enumerate().map(move |(index, value)| {
            // SAFETY: if there are keyword values, `names` is a tuple with one name per value. The
            // caller keeps that tuple alive for the whole call.
            (
                unsafe {
                    Borrowed::from_ptr(value.py(), ffi::PyTuple_GetItem(names, index as isize))
                },
                value,
            )
        })
    }

    pub fn has_keywords(&self) -> bool {
        !self.values.is_empty()
    }
}

/// The Rust code that runs when Python calls a function or method that this module made.
pub trait Callee {
    /// The class of the object that the function or method is bound to.
    type Receiver: PyTypeInfo;

    fn call<'py>(
        receiver: &Bound<'py, Self::Receiver>,
        arguments: Arguments<'_, 'py>,
    ) -> Result<Bound<'py, PyAny>>;
}

unsafe extern "C" fn vectorcall<C: Callee>(
    receiver: *mut ffi::PyObject,
    arguments: *const *mut ffi::PyObject,
    count: ffi::Py_ssize_t,
    names: *mut ffi::PyObject,
) -> *mut ffi::PyObject {
    // SAFETY: CPython calls this with the thread attached. `arguments` holds `count` live
    // positional arguments, followed by one value for each keyword in the tuple `names`. `Bound` is
    // a transparent pointer. `function` and `method` ensure that the receiver is a `C::Receiver`.
    unsafe {
        enter(|py| {
            let names =
                Borrowed::from_ptr_or_opt(py, names).map(|names| names.cast_unchecked::<PyTuple>());
            let total = count as usize + names.map_or(0, |names| names.len());
            let all =
                if total == 0 { &[] } else { std::slice::from_raw_parts(arguments.cast(), total) };
            let (positional, values) = all.split_at(count as usize);
            let receiver = Borrowed::from_ptr(py, receiver).cast_unchecked();
            C::call(&receiver, Arguments { positional, names, values }).map(Some)
        })
    }
}

/// Makes a method definition and leaks it, because CPython keeps the pointer.
fn definition<C: Callee>(name: &str, doc: &str) -> PyResult<*mut ffi::PyMethodDef> {
    Ok(Box::into_raw(Box::new(ffi::PyMethodDef {
        ml_name: CString::new(name)?.into_raw(),
        ml_meth: ffi::PyMethodDefPointer { PyCFunctionFastWithKeywords: vectorcall::<C> },
        ml_flags: ffi::METH_FASTCALL | ffi::METH_KEYWORDS,
        ml_doc: CString::new(doc)?.into_raw(),
    })))
}

/// Makes a Python function that calls `C::call` with `receiver`.
pub fn function<'py, C: Callee>(
    receiver: &Bound<'py, C::Receiver>,
    name: &str,
    doc: &str,
) -> PyResult<Bound<'py, PyAny>> {
    let definition = definition::<C>(name, doc)?;
    // SAFETY: the definition is never freed, and the receiver is live.
    unsafe {
        let function = ffi::PyCFunction_NewEx(definition, receiver.as_ptr(), ptr::null_mut());
        Bound::from_owned_ptr_or_err(receiver.py(), function)
    }
}

/// Makes a method for the instances of `class`, which must be a subclass of `C::Receiver`.
pub fn method<'py, C: Callee>(
    class: &Bound<'py, PyType>,
    name: &str,
    doc: &str,
) -> PyResult<Bound<'py, PyAny>> {
    assert!(class.is_subclass_of::<C::Receiver>()?);
    let definition = definition::<C>(name, doc)?;
    // SAFETY: the definition is never freed. CPython checks each receiver against `class`.
    unsafe {
        Bound::from_owned_ptr_or_err(
            class.py(),
            ffi::PyDescr_NewMethod(class.as_type_ptr(), definition),
        )
    }
}
