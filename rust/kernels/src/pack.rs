//! Converts, pads and tiles in one pass.

use std::borrow::Cow;

use ttflat_support::{Result, allocate, error};

use crate::array::{Array, Element};
use crate::convert::convert;
use crate::elementwise::Elementwise;
use crate::encode::TileEncoder;
use crate::geometry::{Format, Geometry};
use crate::jobs::Execution;
use crate::load::Source;
use crate::simd::Level;
use crate::traverse::{Encoder, Run, encode_all};

/// The options of [`pack`] that do not affect the packed layout.
#[derive(Clone, Copy, Debug, Default)]
pub struct PackOptions {
    /// The value that fills the padding. It is converted in the same way as the data.
    pub pad_value: f64,
    /// Whether to round to bfloat16 before any other conversion, as ttnn does for some inputs.
    pub via_bfloat16: bool,
    /// The threads and the instruction set to use.
    pub execution: Execution,
}

/// Fills `out`, which has [`Geometry::bytes`] bytes, with the packed form of `array`.
pub fn pack(
    array: &Array,
    geometry: &Geometry,
    options: PackOptions,
    out: &mut [u8],
) -> Result<()> {
    ensure!(
        array.shape == geometry.shape,
        "expected the shape {:?}, found {:?}",
        geometry.shape,
        array.shape
    );
    let execution = options.execution;
    let level = execution.level;
    let format = geometry.format;
    let element = loaded_element(array.element, format, options.via_bfloat16)?;
    let source = Source { array, element, pad: pad_bytes(options.pad_value, element)? };

    if let Some(tile) = geometry.tile {
        let encoder = Encoder::Tiles(TileEncoder { level, element, tile, format });
        return encode_all(&source, geometry, execution, out, encoder);
    }
    let Format::Plain(target) = format else { unreachable!("block floats have tiles") };
    let encode = |run: Run| {
        // `RowLoader` has already converted integers, and refused those that do not fit.
        let _cannot_fail = convert(level, element, run.from, target, run.to);
    };
    if geometry.is_dense() {
        Elementwise::new(array, target).encode(element, execution, out, &encode)
    } else {
        encode_all(&source, geometry, execution, out, Encoder::Rows(&encode))
    }
}

impl<'a> Array<'a> {
    /// Returns the elements as C-contiguous, little-endian bytes. This borrows the array's memory
    /// if it already has that form, and makes a copy otherwise.
    pub fn to_contiguous(&self) -> Result<Cow<'a, [u8]>> {
        if let Some(bytes) = self.as_contiguous() {
            return Ok(Cow::Borrowed(bytes));
        }
        let geometry = Geometry::new(&self.shape, &[], None, Format::Plain(self.element))?;
        let mut bytes = allocate::zeroed(geometry.bytes())?;
        pack(self, &geometry, PackOptions::default(), &mut bytes)?;
        Ok(Cow::Owned(bytes))
    }
}

/// Converts the pad value to the type `element`. Only the first `element.size()` bytes of the
/// result are used.
fn pad_bytes(value: f64, element: Element) -> Result<[u8; 8]> {
    let mut pad = [0; 8];
    if value.to_bits() == 0 {
        return Ok(pad);
    }
    match element {
        Element::F16 => pad[..2].copy_from_slice(&half::f16::from_f64(value).to_le_bytes()),
        Element::Bool => pad[0] = u8::from(value != 0.0),
        Element::I64 | Element::U64 => {
            let least = if element == Element::I64 { -(2_f64.powi(63)) } else { 0.0 };
            ensure!(
                value >= least && value < least + 2_f64.powi(64),
                "pad_value is {value}, which {} cannot hold",
                element.name()
            );
            pad = (value as i128 as u64).to_le_bytes();
        }
        _ => {
            let to = &mut pad[..element.size()];
            if let Err(cause) =
                convert(Level::PORTABLE, Element::F64, &value.to_le_bytes(), element, to)
            {
                // Drop the `OutOfRange` source, which would tell callers that an array element is
                // at fault.
                return Err(error!(Value, "{}", cause.into_error("pad_value", element)));
            }
        }
    }
    Ok(pad)
}

/// The type that elements are converted to as they are loaded, before they are encoded.
fn loaded_element(input: Element, format: Format, via_bfloat16: bool) -> Result<Element> {
    match format {
        Format::Block(_) | Format::Plain(Element::F32 | Element::Bf16) => {
            Ok(if via_bfloat16 || input == Element::Bf16 { Element::Bf16 } else { Element::F32 })
        }
        Format::Plain(target) => {
            let name = target.name();
            ensure!(!via_bfloat16, "via_bfloat16 is for float types, not {name}");
            ensure!(target == input || target.range().is_some(), "cannot convert to {name}");
            Ok(target)
        }
    }
}
