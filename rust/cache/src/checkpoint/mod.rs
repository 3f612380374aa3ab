//! Finds the tensors of a checkpoint, and reads their values piece by piece.

mod codes;
mod decoder;
pub(crate) mod entry;
mod formats;
pub(crate) mod model_folder;
pub(crate) mod numpy;
pub(crate) mod open;
mod quantization;
pub(crate) mod reader;
pub(crate) mod steps;
mod transposed;
pub(crate) mod undecoded;
