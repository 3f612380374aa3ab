//! Tiles, block floats, bfloat16 and integer quantization, at the speed of memory.

pub use ttflat_kernels::{
    Array, BlockFloat, Destination, Element, Error, ErrorKind, Execution, Format, Geometry, Level,
    PackOptions, Result, Tile, check_fit, default_threads, pack, quantize, to_float64, unpack,
};
