//! Direct use of CPython's type slots and calling convention, for the paths where PyO3's general
//! mechanisms are too slow.
//!
//! All `unsafe` code for views and builders is here, behind safe functions. It uses only the stable
//! ABI.
#![allow(unsafe_code)]

mod allocate;
mod call;
mod class;
mod classify;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod exit;

pub use allocate::{join_bytes, new_bytes, new_list, to_bytes};
pub use call::{Arguments, Callee, function, method, while_attached};
pub use class::{
    BinarySlot, CallError, Class, ClassHierarchy, NextSlot, Slots, State, generic_getattr,
    plain_subclass, state_of,
};
pub use classify::{Classified, DictCursor, classify, each_float, each_int};
