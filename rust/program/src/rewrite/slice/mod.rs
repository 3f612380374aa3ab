//! Cuts a range of operations out of a program, as a file that runs by itself or as an MLIR module.

mod constants;
mod file;
mod goldens;
mod mlir;
mod piece;
mod writes;

pub use file::slice;
pub use mlir::slice_mlir;
pub use piece::SliceOptions;
