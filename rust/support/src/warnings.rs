//! The one way to warn. What is wrong with a file that is being checked is a
//! [`Finding`](crate::Finding) instead.
//!
//! A warning only informs. A caller that sets no handler never sees one, so anything that would
//! make a result wrong must be an error.

use std::fmt::Display;
use std::sync::OnceLock;

use crate::{Result, printable};

static HANDLER: OnceLock<fn(&str) -> Result<()>> = OnceLock::new();

/// Sends every warning to `handler`. Only the first call in a process has any effect.
pub fn set_handler(handler: fn(&str) -> Result<()>) {
    let _already_set = HANDLER.set(handler);
}

/// Gives a warning to the handler, if there is one, as text that is safe to print.
///
/// The handler may return an error, which stops the work. Python's does when warnings are errors.
/// So warn on the thread that the user called, and at a point where stopping loses no work.
pub fn warn(message: impl Display) -> Result<()> {
    match HANDLER.get() {
        Some(handler) => handler(&printable(&message.to_string())),
        None => Ok(()),
    }
}
