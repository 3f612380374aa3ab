//! Reports problems to Python as exceptions, warnings and findings, and handles Ctrl-C.

mod exceptions;
mod findings;
mod signals;

pub use exceptions::{Failure, Result, call_back, carry, forward_warnings};
pub use findings::findings;
pub use signals::{interruptible, interruptible_attached};
