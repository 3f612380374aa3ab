//! Tiles, block floats, bfloat16 and integer quantization, at the speed of memory.
//!
//! ```
//! use ttflat::kernels::quantize::{Mode, Options, Parameters, quantize};
//! use ttflat::kernels::{Array, Element};
//!
//! let values: Vec<u8> = [1.25_f32, -1.25, 99.0].into_iter().flat_map(f32::to_le_bytes).collect();
//! let array = Array::contiguous(&values, Element::F32, &[3])?;
//! let parameters = Parameters { scale: &[0.5], zero_point: &[0] };
//! let mut out = [0; 3];
//! quantize(&array, parameters, Options::new(Element::I8, Mode::Device), &mut out)?;
//! assert_eq!(out.map(|byte| byte as i8), [3, -2, 127]);
//! # Ok::<(), ttflat::Error>(())
//! ```

pub use ttflat_kernels::{
    Array, BlockFloat, Destination, Element, Execution, Format, Geometry, Level, OutOfRange,
    PackOptions, Tile, check_fit, pack, quantize, to_float64, unpack,
};
pub use ttflat_support::parallel::default_threads;
