//! What goes back to Python when something is wrong: exceptions, warnings, findings and Ctrl-C.

mod exceptions;
mod findings;
mod signals;

#[allow(unused_imports)]
pub use exceptions::{Failure, Result, carry, forward_warnings, warn};
#[allow(unused_imports)]
pub use findings::findings;
#[allow(unused_imports)]
pub use signals::{interruptible, interruptible_attached};
