//! Warnings from functions that have no other way to give one. A warning only informs: a caller
//! with no handler hears none, so whatever would be a wrong result is an error.

use std::fmt::Display;
use std::sync::OnceLock;

use crate::Result;

static HANDLER: OnceLock<fn(&str) -> Result<()>> = OnceLock::new();

/// Sends every warning to `handler`. Only the first call in a process has any effect.
pub fn set_handler(handler: fn(&str) -> Result<()>) {
    HANDLER.get_or_init(|| handler);
}

/// Gives a warning to the handler, if there is one. The handler may fail, to stop the work.
pub fn warn(message: impl Display) -> Result<()> {
    match HANDLER.get() {
        Some(handler) => handler(&message.to_string()),
        None => Ok(()),
    }
}
