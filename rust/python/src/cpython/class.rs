//! Python classes whose instances are allocated directly and hold a Rust value, their *state*.
//!
//! A *hierarchy* is a root class and its subclasses. The root has two bases. One is a *layout*
//! class, which reserves room for the state. The other is a PyO3 class with no fields, which
//! provides the methods that need not be fast.
//!
//! The root and its subclasses are mutable, because attributes are set on them after they are made.
//! But the layout class is immutable and has no constructor. CPython therefore refuses
//! `object.__new__` for all subclasses of the layout class, and any change of `__class__` or
//! `__bases__` that leaves the hierarchy. So every instance was made by [`Class::instantiate`].
//!
//! The cycle collector does not track the instances. A state must hold no Python object that can
//! refer back to an instance. The one exception is the object that owns a buffer, because the
//! collector could not see that object inside a `Bytes` anyway.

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

/// The Rust value that each instance of a class hierarchy holds.
pub trait State: Send + Sync + Sized + 'static {
    fn hierarchy() -> &'static ClassHierarchy<Self>;

    /// Drops the state. An implementation should call `drop_ref` on each `Py` in the state, because
    /// PyO3 would defer a plain drop.
    fn release(self, _py: Python<'_>) {}
}

/// Stores the root class of the hierarchy whose instances hold a `T`.
pub struct ClassHierarchy<T>(OnceBox<Class<T>>);

/// A class in the hierarchy of `T`.
pub struct Class<T>(Py<PyType>, PhantomData<T>);

/// The type slots of a new class.
pub struct Slots<T>(Vec<ffi::PyType_Slot>, PhantomData<T>);

type Any<'py> = Bound<'py, PyAny>;

impl<T: State> Slots<T> {
    pub fn new() -> Self {
        // The PyO3 base class is tracked by the cycle collector. Setting `tp_traverse` stops this
        // class from inheriting the tracking.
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

    /// Uses `F` to implement `instance.name`.
    pub fn getattr<F: BinarySlot<T>>(self) -> Self {
        self.with(ffi::Py_tp_getattro, binary::<T, F> as *mut c_void)
    }

    /// Uses `F` to implement `instance[key]`.
    pub fn getitem<F: BinarySlot<T>>(self) -> Self {
        self.with(ffi::Py_mp_subscript, binary::<T, F> as *mut c_void)
    }

    /// Makes a call of the class raise a `TypeError` with the text of `A`, instead of CPython's
    /// generic message.
    pub fn refuse_calls<A: CallError>(self) -> Self {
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

/// Implements a type slot that takes the instance and one argument, such as `instance[key]`.
pub trait BinarySlot<T> {
    /// Runs the slot. `state` is the state of `object`.
    fn call<'py>(state: &T, object: &Any<'py>, argument: &Any<'py>) -> Result<Any<'py>>;
}

/// Provides the error message for an attempt to instantiate a class that has no constructor.
pub trait CallError {
    const TEXT: &str;
}

/// The body of an iterator's `__next__` slot.
pub trait NextSlot {
    fn next<'py>(&self, py: Python<'py>) -> Result<Option<Any<'py>>>;
}

/// # Safety
/// `object` must be a live instance of the hierarchy of `T`.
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
    // SAFETY: CPython calls a slot with the thread attached and a live instance. Returning null
    // without an exception ends the iteration.
    unsafe { enter(|py| state::<T>(object).next(py)) }
}

unsafe extern "C" fn dealloc<T: State>(object: *mut ffi::PyObject) {
    // SAFETY: CPython calls this once, with the thread attached, when the instance's last reference
    // is gone. `instantiate` allocated the instance with `PyObject_New`, which took a reference to
    // the class.
    unsafe {
        let class = ffi::Py_TYPE(object);
        let state = ptr::read(state::<T>(object));
        ffi::PyObject_Free(object.cast());
        state.release(Python::assume_attached());
        ffi::Py_DECREF(class.cast());
    }
}

unsafe extern "C" fn refuse_call<A: CallError>(
    _class: *mut ffi::PyTypeObject,
    _arguments: *mut ffi::PyObject,
    _keywords: *mut ffi::PyObject,
) -> *mut ffi::PyObject {
    // SAFETY: CPython calls a slot with the thread attached.
    unsafe { enter(|_| Err(PyTypeError::new_err(A::TEXT).into())) }
}

/// Refuses every assignment to an attribute. That includes `__class__`, because changing the class
/// could disguise a view as a view of another table.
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

/// Makes a heap type. `size` is the size of an instance, or 0 to inherit the size from the bases.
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
    // SAFETY: the list ends with a zeroed slot, and each slot has a function of the right type.
    let class = unsafe {
        Bound::from_owned_ptr_or_err(py, ffi::PyType_FromSpecWithBases(&mut spec, bases.as_ptr()))
    };
    Ok(class?.cast_into()?)
}

/// Makes a subclass that adds no fields. A subclass made in Python would add a `__dict__`.
pub fn plain_subclass<'py>(
    base: &Bound<'py, PyType>,
    name: &str,
    doc: &str,
) -> PyResult<Bound<'py, PyType>> {
    new_class(&[base], name, doc, 0, 0, Vec::new())
}

impl<T: State> ClassHierarchy<T> {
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
        // CPython takes the signature of a callable class from the first line of its docstring.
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

    /// Makes a new subclass of the root class.
    pub fn subclass(&self, py: Python<'_>, name: &str, doc: &str) -> PyResult<Class<T>> {
        let class = new_class(&[self.root().bind(py)], name, doc, 0, 0, Slots::<T>::new().0)?;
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

    /// Makes a new instance that holds `state`.
    #[inline(always)]
    pub fn instantiate<'py>(&self, py: Python<'py>, state: T) -> PyResult<Any<'py>> {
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

/// The state of `object`, if its class is in the hierarchy of `T`.
#[inline(always)]
pub fn state_of<'a, T: State>(object: &'a Any<'_>) -> Option<&'a T> {
    let root = T::hierarchy().root().0.as_ptr().cast();
    // SAFETY: `object` outlives the returned reference, and its class is checked first.
    unsafe { (ffi::PyObject_TypeCheck(object.as_ptr(), root) != 0).then(|| state(object.as_ptr())) }
}

/// Looks `object.name` up in the default way, bypassing the class's `getattr` slot.
#[inline]
pub fn generic_getattr<'py>(object: &Any<'py>, name: &Any<'py>) -> PyResult<Any<'py>> {
    // SAFETY: `object` and `name` are live, and the result is a new reference or null with an
    // exception.
    unsafe {
        Bound::from_owned_ptr_or_err(
            object.py(),
            ffi::PyObject_GenericGetAttr(object.as_ptr(), name.as_ptr()),
        )
    }
}
