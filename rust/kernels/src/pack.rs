//! Converts, pads and tiles in one pass.

use crate::convert::convert;
use crate::dense::{Dense, Run};
use crate::encode::TileEncoder;
use crate::panels::{Encoder, Source, encode_all};
use crate::{Array, Element, Execution, Format, Geometry, Level, Result, ensure};

/// The choices of [`pack`] that do not show in the packed layout.
#[derive(Clone, Copy, Debug, Default)]
pub struct PackOptions {
    /// What fills the padding. It is converted as the data is.
    pub pad_value: f64,
    /// Round to bfloat16 before anything else, as some of ttnn's own paths do.
    pub via_bfloat16: bool,
    /// Threads and instruction set.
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
    let (format, level) = (geometry.format, options.execution.level);
    let element = staged_element(array.element, format, options.via_bfloat16)?;
    let pad = pad_bytes(options.pad_value, element)?;

    let source = Source { array, element, pad };
    if let Some(tile) = geometry.tile {
        let encoder = Encoder::Tiles(TileEncoder { level, element, tile, format });
        return encode_all(&source, geometry, options.execution, out, encoder);
    }
    let Format::Plain(target) = format else { unreachable!("block floats have tiles") };
    let encode = |run: Run| {
        // Staging has already refused the integers that do not fit.
        let _fits = convert(level, (element, run.from), (target, run.to));
    };
    match geometry.is_dense() {
        true => Dense::new(array, target).encode(element, options.execution, out, &encode),
        false => encode_all(&source, geometry, options.execution, out, Encoder::Rows(&encode)),
    }
}

fn pad_bytes(value: f64, element: Element) -> Result<[u8; 8]> {
    let mut pad = [0; 8];
    match element {
        _ if value.to_bits() == 0 => {}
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
        _ => convert(
            Level::PORTABLE,
            (Element::F64, &value.to_le_bytes()),
            (element, &mut pad[..element.size()]),
        )
        .map_err(|misfit| misfit.error("pad_value", element))?,
    }
    Ok(pad)
}

/// The type that elements are brought to before they are encoded.
fn staged_element(input: Element, format: Format, via_bfloat16: bool) -> Result<Element> {
    match format {
        Format::Block(_) | Format::Plain(Element::F32 | Element::Bf16) => {
            Ok(if via_bfloat16 || input == Element::Bf16 { Element::Bf16 } else { Element::F32 })
        }
        Format::Plain(target) => {
            ensure!(!via_bfloat16, "via_bfloat16 is for float types, not {}", target.name());
            ensure!(
                target == input || target.range().is_some(),
                "cannot convert to {}",
                target.name()
            );
            Ok(target)
        }
    }
}
