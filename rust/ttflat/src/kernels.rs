//! Tiles, block floats, bfloat16 and integer quantization, at the speed of memory.
//!
//! ```
//! use ttflat::kernels::quantize::{Parameters, device};
//! use ttflat::kernels::{Array, Element};
//!
//! let values: Vec<u8> = [1.25_f32, -1.25, 99.0].into_iter().flat_map(f32::to_le_bytes).collect();
//! let array = Array::contiguous(&values, Element::F32, &[3])?;
//! let parameters = Parameters { scale: &[0.5], zero_point: &[0] };
//! let mut out = [0; 3];
//! device::quantize(&array, parameters, device::Options::new(Element::I8, None), &mut out)?;
//! assert_eq!(out.map(|byte| byte as i8), [3, -2, 127]);
//! # Ok::<(), ttflat::kernels::Error>(())
//! ```

pub use ttflat_kernels::{
    Array, BlockFloat, Destination, Element, Error, ErrorKind, Execution, Format, Geometry, Level,
    PackOptions, Result, Tile, check_fit, default_threads, pack, quantize, to_float64, unpack,
};
