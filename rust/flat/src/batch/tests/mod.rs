//! Tests that take rows through several parts of the engine.

mod columns;
mod layouts;
