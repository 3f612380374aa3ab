//! Classes whose instances are allocated directly and hold a Rust value.
//!
//! A *family* is a root class and its subclasses. The root has two bases. The *layout* has room for
//! the value, and a PyO3 class with no fields has the methods that need no speed.
//!
//! The root stays mutable, since the Python package adds methods to it. But the layout is immutable
//! and has no constructor. CPython therefore refuses `object.__new__` for every class below it, and
//! any `__class__` or `__bases__` that leaves the family. So each instance has been through
//! [`Class::instantiate`].
//!
//! The cycle collector does not track the instances. A state must hold no Python object that can
//! lead back to one, apart from the owner of a buffer, which `Bytes` hides in any case.

use std::ffi::{CString, c_int, c_ulong, c_void};
use std::marker::PhantomData;
use std::ptr;

use once_cell::race::OnceBox;
use pyo3::exceptions::{PyAttributeError, PyTypeError};
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyType};

use super::call::enter;
use crate::errors::Result;

#[repr(C)]
struct Instance<T> {
    head: ffi::PyObject,
    state: T,
}

/// What the instances of a family hold.
pub trait State: Send + Sync + Sized + 'static {
    fn family() -> &'static Family<Self>;

    /// Drops the value. Any `Py` in it should be dropped with `drop_ref`.
    fn release(self, _py: Python<'_>) {}
}

/// The root class of the instances that hold a `T`.
pub struct Family<T>(OnceBox<Class<T>>);

/// A class of the family of `T`.
pub struct Class<T>(Py<PyType>, PhantomData<T>);

/// The type slots of a new class.
pub struct Slots<T>(Vec<ffi::PyType_Slot>, PhantomData<T>);

type Object<'py> = Bound<'py, PyAny>;

impl<T: State> Slots<T> {
    pub fn new() -> Self {
        // PyO3's classes are tracked by the cycle collector. A class with a `tp_traverse` of its
        // own does not inherit that.
        Self(Vec::new(), PhantomData)
            .with(ffi::Py_tp_dealloc, dealloc::<T> as *mut c_void)
            .with(ffi::Py_tp_free, ffi::PyObject_Free as *mut c_void)
            .with(ffi::Py_tp_traverse, traverse_nothing as *mut c_void)
            .with(ffi::Py_tp_setattro, refuse_assignment as *mut c_void)
    }

    fn with(mut self, slot: c_int, pfunc: *mut c_void) -> Self {
        self.0.push(ffi::PyType_Slot { slot, pfunc });
        self
    }

    /// Sets what `instance.name` does.
    pub fn getattr<F: BinarySlot<T>>(self) -> Self {
        self.with(ffi::Py_tp_getattro, binary::<T, F> as *mut c_void)
    }

    /// Sets what `instance[key]` does.
    pub fn getitem<F: BinarySlot<T>>(self) -> Self {
        self.with(ffi::Py_mp_subscript, binary::<T, F> as *mut c_void)
    }

    /// Has a call of the class raise with advice, instead of with CPython's own words.
    pub fn advise_callers<A: Advice>(self) -> Self {
        self.with(ffi::Py_tp_new, refuse_call::<A> as *mut c_void)
    }

    /// Makes the instances iterators.
    pub fn iterator(self) -> Self
    where
        T: NextSlot,
    {
        self.with(ffi::Py_tp_iter, ffi::PyObject_SelfIter as *mut c_void)
            .with(ffi::Py_tp_iternext, next::<T> as *mut c_void)
    }
}

/// The body of a slot that takes one argument.
pub trait BinarySlot<T> {
    /// `state` is that of `object`.
    fn call<'py>(state: &T, object: &Object<'py>, argument: &Object<'py>) -> Result<Object<'py>>;
}

/// What to tell somebody who calls a class.
pub trait Advice {
    const TEXT: &str;
}

/// The next item of an iterator.
pub trait NextSlot {
    fn next<'py>(&self, py: Python<'py>) -> Result<Option<Object<'py>>>;
}

/// # Safety
/// `object` must be a live instance of the family of `T`.
#[inline(always)]
unsafe fn state<'a, T>(object: *mut ffi::PyObject) -> &'a T {
    // SAFETY: such an instance starts with an `Instance<T>`, whose state does not change.
    unsafe { &(*object.cast::<Instance<T>>()).state }
}

unsafe extern "C" fn binary<T: State, F: BinarySlot<T>>(
    object: *mut ffi::PyObject,
    argument: *mut ffi::PyObject,
) -> *mut ffi::PyObject {
    // SAFETY: CPython calls a slot with the thread attached, a live instance and a live argument.
    unsafe {
        enter(|py| {
            F::call(
                state(object),
                &Borrowed::from_ptr(py, object),
                &Borrowed::from_ptr(py, argument),
            )
            .map(Some)
        })
    }
}

unsafe extern "C" fn next<T: State + NextSlot>(object: *mut ffi::PyObject) -> *mut ffi::PyObject {
    // SAFETY: as for `binary`. Null without an exception ends an iteration.
    unsafe { enter(|py| state::<T>(object).next(py)) }
}

unsafe extern "C" fn dealloc<T: State>(object: *mut ffi::PyObject) {
    // SAFETY: CPython calls this once, with the thread attached, when the instance's last reference
    // is gone. `instantiate` allocated it with `PyObject_New`, which took a reference to its class.
    unsafe {
        let class = ffi::Py_TYPE(object);
        let state = ptr::read(state::<T>(object));
        ffi::PyObject_Free(object.cast());
        state.release(Python::assume_attached());
        ffi::Py_DECREF(class.cast());
    }
}

unsafe extern "C" fn refuse_call<A: Advice>(
    _class: *mut ffi::PyTypeObject,
    _arguments: *mut ffi::PyObject,
    _keywords: *mut ffi::PyObject,
) -> *mut ffi::PyObject {
    // SAFETY: CPython calls a slot with the thread attached.
    unsafe { enter(|_| Err(PyTypeError::new_err(A::TEXT).into())) }
}

/// Refuses even `__class__`, with which a view could pass for that of another table.
unsafe extern "C" fn refuse_assignment(
    object: *mut ffi::PyObject,
    _name: *mut ffi::PyObject,
    _value: *mut ffi::PyObject,
) -> c_int {
    // SAFETY: CPython calls a slot with the thread attached and a live instance.
    unsafe {
        enter(|py| {
            let class = Borrowed::from_ptr(py, object).get_type().name()?;
            Err(PyAttributeError::new_err(format!("this {class} is read-only")).into())
        });
    }
    -1
}

extern "C" fn traverse_nothing(_: *mut ffi::PyObject, _: ffi::visitproc, _: *mut c_void) -> c_int {
    0
}

/// `size` is that of an instance, or 0 for that of the bases.
fn new_class<'py>(
    bases: &[&Bound<'py, PyType>],
    name: &str,
    doc: &str,
    size: usize,
    flags: c_ulong,
    mut slots: Vec<ffi::PyType_Slot>,
) -> PyResult<Bound<'py, PyType>> {
    let doc = CString::new(doc)?;
    slots.push(ffi::PyType_Slot { slot: ffi::Py_tp_doc, pfunc: doc.as_ptr().cast_mut().cast() });
    slots.push(ffi::PyType_Slot { slot: 0, pfunc: ptr::null_mut() });
    let mut spec = ffi::PyType_Spec {
        // Python 3.10 keeps this pointer, so the name is never freed.
        name: CString::new(name)?.into_raw(),
        basicsize: size as c_int,
        itemsize: 0,
        flags: (ffi::Py_TPFLAGS_DEFAULT | ffi::Py_TPFLAGS_BASETYPE | flags) as _,
        slots: slots.as_mut_ptr(),
    };
    let py = bases[0].py();
    let bases = PyTuple::new(py, bases)?;
    // SAFETY: the slots end with a zero one, and each has a function of the signature that it needs.
    let class = unsafe {
        Bound::from_owned_ptr_or_err(py, ffi::PyType_FromSpecWithBases(&mut spec, bases.as_ptr()))
    };
    Ok(class?.cast_into()?)
}

/// A subclass that adds nothing, not even the `__dict__` of one made in Python.
pub fn plain_subclass<'py>(
    base: &Bound<'py, PyType>,
    name: &str,
    doc: &str,
) -> PyResult<Bound<'py, PyType>> {
    new_class(&[base], name, doc, 0, 0, Vec::new())
}

impl<T: State> Family<T> {
    pub const fn new() -> Self {
        Self(OnceBox::new())
    }

    /// Makes the root class. `Methods` must have no fields.
    pub fn create_root<'py, Methods: pyo3::PyClass>(
        &self,
        py: Python<'py>,
        name: &str,
        slots: Slots<T>,
    ) -> PyResult<Bound<'py, PyType>> {
        // Python's allocator aligns to two words.
        const { assert!(align_of::<Instance<T>>() <= 2 * size_of::<usize>()) };
        let base = py.get_type::<Methods>();
        assert_eq!(base.getattr("__basicsize__")?.extract::<usize>()?, size_of::<ffi::PyObject>());
        let doc: String = base.getattr("__doc__")?.extract()?;
        let short_name = name.rsplit('.').next().unwrap_or(name);
        let layout = new_class(
            &[&py.get_type::<PyAny>()],
            &format!("ttflat._core.{short_name}Layout"),
            "The memory of an instance.",
            size_of::<Instance<T>>(),
            ffi::Py_TPFLAGS_IMMUTABLETYPE | ffi::Py_TPFLAGS_DISALLOW_INSTANTIATION,
            Slots::<T>::new().0,
        )?;
        // A class that can be called needs a signature, which CPython takes from its doc.
        let can_be_called = slots.0.iter().any(|slot| slot.slot == ffi::Py_tp_new);
        let doc =
            if can_be_called { format!("{short_name}(*args, **kwargs)\n--\n\n{doc}") } else { doc };
        let class = new_class(&[&base, &layout], name, &doc, 0, 0, slots.0)?;
        Ok(self.0.get_or_init(|| Box::new(Class::new(class))).bind(py).clone())
    }

    #[inline(always)]
    pub fn root(&self) -> &Class<T> {
        self.0.get().expect("root classes are made when the module is imported")
    }

    /// A new subclass of the root.
    pub fn subclass(&self, py: Python<'_>, name: &str, doc: &str) -> PyResult<Class<T>> {
        let class = new_class(&[self.root().bind(py)], name, doc, 0, 0, Slots::<T>::new().0)?;
        Ok(Class::new(class))
    }

    /// A class that [`Self::subclass`] made, after it has been through Python.
    pub fn recognize(&self, class: Bound<'_, PyType>) -> PyResult<Class<T>> {
        let root = self.root().bind(class.py());
        // SAFETY: both are live heap types.
        let dealloc = |class: &Bound<'_, PyType>| unsafe {
            ffi::PyType_GetSlot(class.as_type_ptr(), ffi::Py_tp_dealloc)
        };
        if !class.is_subclass(root)? || dealloc(&class) != dealloc(root) {
            return Err(PyTypeError::new_err("expected one of ttflat's own classes"));
        }
        Ok(Class::new(class))
    }
}

impl<T: State> Class<T> {
    fn new(class: Bound<'_, PyType>) -> Self {
        // SAFETY: the class is live.
        let is_tracked = unsafe { ffi::PyType_IS_GC(class.as_type_ptr()) != 0 };
        assert!(!is_tracked, "`instantiate` allocates no header for the cycle collector");
        Self(class.unbind(), PhantomData)
    }

    pub fn bind<'py>(&self, py: Python<'py>) -> &Bound<'py, PyType> {
        self.0.bind(py)
    }

    /// A new instance that holds `state`.
    #[inline(always)]
    pub fn instantiate<'py>(&self, py: Python<'py>, state: T) -> PyResult<Object<'py>> {
        // SAFETY: the class is not tracked by the cycle collector, and its instances are an
        // `Instance<T>`. The state is written before anything else can see the object.
        unsafe {
            let object: *mut Instance<T> = ffi::PyObject_New(self.0.as_ptr().cast());
            if object.is_null() {
                return Err(PyErr::fetch(py));
            }
            (&raw mut (*object).state).write(state);
            Ok(Bound::from_owned_ptr(py, object.cast()))
        }
    }
}

/// The state of `object`, if it is of the family of `T`.
#[inline(always)]
pub fn state_of<'a, T: State>(object: &'a Object<'_>) -> Option<&'a T> {
    let root = T::family().root().0.as_ptr().cast();
    // SAFETY: `object` is live for as long as the result, and its class is checked first.
    unsafe { (ffi::PyObject_TypeCheck(object.as_ptr(), root) != 0).then(|| state(object.as_ptr())) }
}

/// What `object.name` would be without a `getattr` slot.
#[inline]
pub fn generic_getattr<'py>(object: &Object<'py>, name: &Object<'py>) -> PyResult<Object<'py>> {
    // SAFETY: both are live, and the result is a new reference or null with an exception.
    unsafe {
        Bound::from_owned_ptr_or_err(
            object.py(),
            ffi::PyObject_GenericGetAttr(object.as_ptr(), name.as_ptr()),
        )
    }
}
