//! CPython's type slots and calls, for the paths where PyO3's general ones cost too much.
//!
//! All `unsafe` of views and builders is here, behind safe functions. It uses the stable ABI alone.
#![allow(unsafe_code)]

mod allocate;
mod call;
mod class;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod exit;
mod peek;

pub use allocate::{new_bytes, new_list, to_bytes};
pub use call::{Arguments, Callee, declared, function, method};
pub use class::{
    Advice, BinarySlot, Class, Family, NextSlot, Slots, State, generic_getattr, plain_subclass,
    state_of,
};
pub use peek::{DictCursor, Peek, each_int, peek};
