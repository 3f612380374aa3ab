//! Sends all of ttflat's warnings to one handler. A check does not warn about a file's problems,
//! but returns each as a [`Finding`](crate::Finding).
//!
//! A warning only informs. A caller that sets no handler never sees warnings, so anything that
//! would make a result wrong must be an error.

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
/// The handler may return an error, which stops the work. The Python handler does so when warnings
/// are turned into errors. So warn only on the user's calling thread, and at a point where stopping
/// loses no work.
pub fn warn(message: impl Display) -> Result<()> {
    match HANDLER.get() {
        Some(handler) => handler(&printable(&message.to_string())),
        None => Ok(()),
    }
}
