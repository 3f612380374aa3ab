//! Reads the numbers and strings in a dict, list or tuple without taking references to them. Under
//! the stable ABI, each reference would cost two function calls.

use std::ptr;

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::sync::critical_section::with_critical_section;
use pyo3::types::PyDict;

/// Classifies a Python object for the fast paths, as a plain `int`, a plain `str`, or anything
/// else.
pub enum Classified<T> {
    /// A plain `int` of at most 64 bits.
    Int(i64),
    /// The address of a plain `str`, for comparison with the addresses of interned names.
    Text(usize),
    Other(T),
}

/// # Safety
/// `object` must be live, and the thread attached.
#[inline(always)]
unsafe fn classify_raw<T>(object: *mut ffi::PyObject, other: impl FnOnce() -> T) -> Classified<T> {
    // SAFETY: the caller guarantees that `object` is live. Reading a plain `int` runs no code and
    // sets no exception.
    unsafe {
        if ffi::PyLong_CheckExact(object) != 0 {
            let mut overflow = 0;
            let value = ffi::PyLong_AsLongLongAndOverflow(object, &mut overflow);
            if overflow == 0 {
                return Classified::Int(value);
            }
        } else if ffi::PyUnicode_CheckExact(object) != 0 {
            return Classified::Text(object.addr());
        }
    }
    Classified::Other(other())
}

#[inline(always)]
pub fn classify(object: &Bound<'_, PyAny>) -> Classified<()> {
    // SAFETY: a `Bound` is live and proves that the thread is attached.
    unsafe { classify_raw(object.as_ptr(), || ()) }
}

/// Iterates over the entries of a dict. If the dict changes meanwhile, entries may be skipped or
/// repeated, but memory stays safe.
pub struct DictCursor<'a, 'py> {
    dict: &'a Bound<'py, PyDict>,
    position: ffi::Py_ssize_t,
    previous: ffi::Py_ssize_t,
    /// The address of the key that was last found.
    key: usize,
}

impl<'a, 'py> DictCursor<'a, 'py> {
    #[inline(always)]
    pub fn new(dict: &'a Bound<'py, PyDict>) -> Self {
        Self { dict, position: 0, previous: 0, key: 0 }
    }

    /// Calls `read` with the next key and value, which stay live until it returns.
    #[inline(always)]
    fn advance<T>(
        &mut self,
        read: impl FnOnce(*mut ffi::PyObject, *mut ffi::PyObject) -> T,
    ) -> Option<T> {
        let mut key = ptr::null_mut();
        let mut value = ptr::null_mut();
        self.previous = self.position;
        with_critical_section(self.dict, || {
            // SAFETY: the dict is live and locked, and any position is checked against its size.
            let found = unsafe {
                ffi::PyDict_Next(self.dict.as_ptr(), &mut self.position, &mut key, &mut value)
            };
            self.key = key.addr();
            (found != 0).then(|| read(key, value))
        })
    }

    /// Returns the address of the next key, and its classified value.
    #[inline(always)]
    pub fn next_classified(&mut self) -> Option<(usize, Classified<Bound<'py, PyAny>>)> {
        let py = self.dict.py();
        // SAFETY: the value is live, and no Python code runs before a reference to it is taken.
        self.advance(|key, value| unsafe {
            (key.addr(), classify_raw(value, || Bound::from_borrowed_ptr(py, value)))
        })
    }

    /// The next key and value.
    pub fn next_entry(&mut self) -> Option<(Bound<'py, PyAny>, Bound<'py, PyAny>)> {
        let py = self.dict.py();
        // SAFETY: the key and value are live, and no Python code runs before references to them are
        // taken.
        self.advance(|key, value| unsafe {
            (Bound::from_borrowed_ptr(py, key), Bound::from_borrowed_ptr(py, value))
        })
    }

    /// Returns references to the entry that [`Self::next_classified`] last returned, or `None` if
    /// another thread has since removed that key.
    pub fn last_entry(&mut self) -> Option<(Bound<'py, PyAny>, Bound<'py, PyAny>)> {
        let key = self.key;
        self.position = self.previous;
        self.next_entry().filter(|_| self.key == key)
    }
}

/// Calls `take` with each item of a plain list or tuple of plain integers. Returns false if
/// `sequence` is anything else, or as soon as `take` returns false.
#[inline(always)]
pub fn each_int(sequence: &Bound<'_, PyAny>, mut take: impl FnMut(i64) -> bool) -> bool {
    each_item(sequence, |item| {
        // SAFETY: `each_item` passes live objects, and the thread is attached.
        matches!(unsafe { classify_raw(item, || ()) }, Classified::Int(value) if take(value))
    })
}

/// Like [`each_int`], for plain floats.
#[inline(always)]
pub fn each_float(sequence: &Bound<'_, PyAny>, mut take: impl FnMut(f64) -> bool) -> bool {
    // SAFETY: `each_item` passes live objects. Reading a plain `float` runs no code.
    each_item(sequence, |item| unsafe {
        ffi::PyFloat_CheckExact(item) != 0 && take(ffi::PyFloat_AsDouble(item))
    })
}

/// Calls `take` with each item of a plain list or tuple. The item is live when the call begins.
#[inline(always)]
fn each_item(
    sequence: &Bound<'_, PyAny>,
    mut take: impl FnMut(*mut ffi::PyObject) -> bool,
) -> bool {
    let object = sequence.as_ptr();
    // SAFETY: the sequence is live and locked, and each index is checked against the sequence's
    // current length.
    with_critical_section(sequence, || unsafe {
        let is_list = ffi::PyList_CheckExact(object) != 0;
        if !is_list && ffi::PyTuple_CheckExact(object) == 0 {
            return false;
        }
        let mut index = 0;
        while index < ffi::Py_SIZE(object) {
            let item = if is_list {
                ffi::PyList_GetItem(object, index)
            } else {
                ffi::PyTuple_GetItem(object, index)
            };
            if !take(item) {
                return false;
            }
            index += 1;
        }
        true
    })
}
