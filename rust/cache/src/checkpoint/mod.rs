//! Finds the tensors of a checkpoint, and reads their values piece by piece.

pub(crate) mod entry;
pub(crate) mod fp8;
pub(crate) mod model_folder;
pub(crate) mod numpy;
pub(crate) mod open;
pub(crate) mod quantized;
pub(crate) mod reader;
pub(crate) mod steps;
