//! Compares every fast path with a slow, obvious reference, on seeded random cases.

use std::num::NonZeroUsize;

use fastrand::Rng;
use ttflat_kernels::quantize::{self, Mode, Options, Parameters};
use ttflat_kernels::*;

const BLOCKS: [BlockFloat; 6] = {
    use BlockFloat::*;
    [Bfp8B, Bfp4B, Bfp2B, Bfp8A, Bfp4A, Bfp2A]
};

/// The configurations to test: every instruction set with three threads, and the portable path with
/// one thread.
fn executions() -> impl Iterator<Item = Execution> {
    let choices = Level::available().map(|level| (3, level)).chain([(1, Level::PORTABLE)]);
    choices.map(|(n, level)| Execution { threads: NonZeroUsize::new(n), level })
}

fn slow_bf16(bits: u32) -> u32 {
    let (upper, lower) = (bits >> 16, bits & 0xFFFF);
    let up = lower > 0x8000 || (lower == 0x8000 && upper % 2 == 1);
    if f32::from_bits(bits).is_nan() { 0x7FC0 } else { upper + u32::from(up) }
}

fn slow_encode(group: &[u32], block: BlockFloat) -> (u8, Vec<u8>) {
    let m = block.bits() as u32 - 1;
    let split = |bits: u32| match (bits >> 23 & 255, bits & 0x7F_FFFF) {
        (e, f) if !block.has_5_bit_exponent() => (e, f),
        (0..112, _) => (0, 0),
        (e @ 112..144, f) => (e - 112, f),
        _ => (31, 0x7F_FFFF),
    };
    let shared = group.iter().map(|&bits| split(bits).0).max().unwrap();
    let code = |&bits: &u32| {
        let (e, f) = split(bits);
        let g = if bits >> 23 & 255 == 0 {
            0
        } else {
            (f + (1 << 23)).checked_shr(shared - e).unwrap_or(0)
        };
        let q =
            ((f64::from(g) / f64::from(1 << (24 - m))).round_ties_even() as u32).min((1 << m) - 1);
        if q == 0 { 0 } else { (bits >> 31 << m | q) as u8 }
    };
    (shared as u8, group.iter().map(code).collect())
}

fn slow_decode(exponent: u8, code: u8, block: BlockFloat) -> u32 {
    let m = block.bits() as u32 - 1;
    let (sign, q, exponent) =
        (u32::from(code) >> m << 31, u32::from(code) % (1 << m), u32::from(exponent));
    let zeros = q.leading_zeros() - (32 - m);
    match q {
        0 => sign,
        _ if zeros > exponent => 0,
        _ => {
            sign | (exponent - zeros + 112 * u32::from(block.has_5_bit_exponent())) << 23
                | (q << (24 - m + zeros) & 0x7F_FFFF)
        }
    }
}

fn slow_index(row: usize, column: usize, width: usize, tile: Option<Tile>) -> usize {
    let Some(tile) = tile else { return row * width + column };
    let (th, tw, fh) = (tile.height(), tile.width(), tile.height().min(16));
    let (face, place) = match tile.transposed() {
        false => ((row % th / fh) * (tw / 16) + column % tw / 16, row % fh * 16 + column % 16),
        true => ((column % tw / 16) * (th / 16) + row % th / 16, column % 16 * 16 + row % 16),
    };
    (row / th * (width / tw) + column / tw) * th * tw + face * fh * 16 + place
}

/// Random float32 bits whose exponents are close together, including ties, zeros and extremes.
fn floats(rng: &mut Rng, count: usize) -> Vec<u32> {
    let top = [0, 5, 23, 24, 112, 127, 127, 127, 144, 254, 255][rng.usize(..11)];
    let mut one = |_| {
        let bits = rng.u32(..) & 0x807F_FFFF | u32::saturating_sub(top, rng.u32(..10)) << 23;
        [0, bits & 0xFFFF_0000, bits & 0xFFFF_0001, bits & 0xFFFF_8000, bits, bits][rng.usize(..6)]
    };
    (0..count).map(&mut one).collect()
}

/// Stores `values` in a random memory layout that a NumPy array could have. Returns the bytes, the
/// strides, and whether the elements are big-endian.
fn scatter(
    rng: &mut Rng,
    values: &[u32],
    shape: [usize; 3],
    size: usize,
) -> (Vec<u8>, [isize; 3], bool) {
    let order = [[2, 1, 0], [2, 1, 0], [1, 2, 0], [1, 2, 0], [1, 0, 2]][rng.usize(..5)];
    let (mut strides, mut span) = ([0; 3], size);
    for axis in order {
        span *= if rng.u8(..8) == 0 { 2 } else { 1 };
        strides[axis] = if rng.u8(..8) == 0 { -(span as isize) } else { span as isize };
        span *= shape[axis];
    }
    let (mut bytes, big_endian) = (vec![0xAA; span], rng.u8(..8) == 0);
    for (flat, value) in values.iter().enumerate() {
        let index = [flat / shape[2] / shape[1], flat / shape[2] % shape[1], flat % shape[2]];
        let along = |axis: usize| {
            if strides[axis] < 0 { shape[axis] - 1 - index[axis] } else { index[axis] }
        };
        let at: usize = (0..3).map(|axis| along(axis) * strides[axis].unsigned_abs()).sum();
        bytes[at..][..size].copy_from_slice(&value.to_le_bytes()[4 - size..]);
        if big_endian {
            bytes[at..][..size].reverse();
        }
    }
    (bytes, strides, big_endian)
}

/// Packs elements that are already in their stored order. Returns the packed bytes, and the values
/// that those bytes decode to.
fn slow_pack(
    stored: &[u32],
    tile: Option<Tile>,
    format: Format,
    input: Element,
) -> (Vec<u8>, Vec<u32>) {
    let block = match format {
        Format::Block(block) => block,
        Format::Plain(element) => {
            let rounds = (input, element) == (Element::F32, Element::Bf16);
            let values: Vec<_> =
                stored.iter().map(|&v| if rounds { slow_bf16(v) << 16 } else { v }).collect();
            return (
                values
                    .iter()
                    .flat_map(|v| v.to_le_bytes().into_iter().skip(4 - element.size()))
                    .collect(),
                values,
            );
        }
    };
    let (mut bytes, mut values) = (Vec::new(), Vec::new());
    for tile in stored.chunks(tile.map_or(1, |tile| tile.height() * tile.width())) {
        let (mut exponents, codes): (Vec<_>, Vec<_>) =
            tile.chunks(16).map(|g| slow_encode(g, block)).unzip();
        let codes = codes.concat();
        values.extend(
            codes.iter().enumerate().map(|(i, &code)| slow_decode(exponents[i / 16], code, block)),
        );
        exponents.resize(exponents.len().next_multiple_of(16), 0);
        bytes.extend(exponents);
        let join = |codes: &[u8]| {
            codes.iter().rev().fold(0_u16, |all, &code| all << block.bits() | u16::from(code)) as u8
        };
        bytes.extend(codes.chunks(8 / block.bits()).map(join));
    }
    (bytes, values)
}

fn check_case(rng: &mut Rng, shape: [usize; 3]) {
    let input = [Element::F32, Element::F32, Element::Bf16, Element::U8][rng.usize(..4)];
    let format = match rng.usize(..9) {
        _ if input == Element::U8 => Format::Plain(input),
        6 => Format::Plain(Element::F32),
        7 | 8 => Format::Plain(Element::Bf16),
        block => Format::Block(BLOCKS[block]),
    };
    let height = [32, 32, 32, 16, 8, 4, 2, 1][rng.usize(..8)];
    let tile = Tile::new(height, 16 << rng.u8(..2), height >= 16 && rng.u8(..4) == 0).ok();
    let tile = tile.filter(|_| matches!(format, Format::Block(_)) || rng.u8(..4) > 0);
    let alignment = [vec![], vec![], vec![64, 96]][rng.usize(..3)].clone();
    let pad = if input == Element::U8 || rng.bool() { 0.0_f32 } else { -2.5 };

    let mask = u32::MAX << (32 - 8 * input.size());
    let values: Vec<_> =
        floats(rng, shape.iter().product()).iter().map(|value| value & mask).collect();
    let (bytes, strides, big_endian) = scatter(rng, &values, shape, input.size());
    let array = Array::strided(&bytes, input, &shape, &strides).unwrap().big_endian(big_endian);
    let geometry = Geometry::new(&shape, &alignment, tile, format).unwrap();

    let (rows, width) = geometry.matrix();
    let place = |flat: usize| {
        let row = flat / shape[2] / shape[1] * (rows / shape[0]) + flat / shape[2] % shape[1];
        slow_index(row, flat % shape[2], width, tile)
    };
    let mut stored = vec![pad.to_bits(); rows * width];
    values.iter().enumerate().for_each(|(flat, &value)| stored[place(flat)] = value);
    let (expected, decoded) = slow_pack(&stored, tile, format, input);

    for execution in executions() {
        let case = format!("{shape:?} {strides:?} {input:?} {format:?} {tile:?} {execution:?}");
        let mut packed = vec![0xAA; geometry.bytes()];
        pack(
            &array,
            &geometry,
            PackOptions { pad_value: pad.into(), via_bfloat16: false, execution },
            &mut packed,
        )
        .unwrap();
        assert!(packed == expected, "pack: {case}");

        let narrows = format != Format::Plain(Element::F32) && rng.bool();
        let element = if input == Element::U8 {
            input
        } else {
            [Element::F32, Element::Bf16][usize::from(narrows)]
        };
        let mut out = vec![0xAA; values.len() * element.size()];
        let to = Destination { bytes: &mut out, element, shape: &shape, start: &[0; 3] };
        unpack(&packed, &geometry, to, execution).unwrap();
        let wanted = (0..values.len())
            .flat_map(|i| decoded[place(i)].to_le_bytes().into_iter().skip(4 - element.size()));
        assert!(wanted.eq(out), "unpack: {case}");
    }
}

#[test]
fn packing_and_unpacking_agree_with_the_reference() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..400 {
        let shape = [rng.usize(1..4), rng.usize(1..70), rng.usize(1..100)];
        check_case(&mut rng, shape);
    }
}

#[test]
fn tensors_of_several_jobs_and_row_chunks_agree_with_the_reference() {
    let mut rng = Rng::with_seed(2);
    for shape in [
        [1, 1100, 601],
        [2, 33, 9001],
        [1, 1, 20_001],
        [700, 17, 9],
        [1, 530, 1100],
        [1, 40, 17_000],
    ] {
        check_case(&mut rng, shape);
    }
}

#[test]
fn tensors_of_whole_tiles_agree_with_the_reference() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..150 {
        let shape = [rng.usize(1..3), 32 * rng.usize(1..7), 32 * rng.usize(1..5)];
        check_case(&mut rng, shape);
    }
}

#[test]
fn every_bfloat16_agrees_with_the_reference_beside_any_exponent() {
    // Each group has one element that sets its exponent, and fifteen of all the smaller values.
    for top in [0, 1, 22, 23, 24, 40, 127, 133, 134, 200, 254, 255] {
        let smaller = (0..(top + 1) << 7).flat_map(|bits: u32| [bits << 16, bits << 16 | 1 << 31]);
        let mut values = Vec::new();
        for (number, fifteen) in Vec::from_iter(smaller).chunks(15).enumerate() {
            values.extend(fifteen);
            values.insert(values.len() - number % (fifteen.len() + 1), top << 23);
        }
        let width = 16 * 20;
        values.resize(values.len().next_multiple_of(32 * width), 0);
        let shape = [values.len() / width, width];
        let tile = Some(Tile::default());
        let mut stored = values.clone();
        for (flat, &value) in values.iter().enumerate() {
            stored[slow_index(flat / width, flat % width, width, tile)] = value;
        }
        let half = |flat: usize| ((values[flat] >> 16) as u16).to_le_bytes();
        let by_rows = Vec::from_iter((0..values.len()).flat_map(half));
        let turned = (0..values.len()).map(|at| at % shape[0] * width + at / shape[0]);
        let by_columns = Vec::from_iter(turned.flat_map(half));
        let strides = [2, 2 * shape[0] as isize];
        let arrays = [
            Array::contiguous(&by_rows, Element::Bf16, &shape).unwrap(),
            Array::strided(&by_columns, Element::Bf16, &shape, &strides).unwrap(),
        ];
        for format in [BlockFloat::Bfp8B, BlockFloat::Bfp4B].map(Format::Block) {
            let geometry = Geometry::new(&shape, &[], tile, format).unwrap();
            let expected = slow_pack(&stored, tile, format, Element::Bf16).0;
            for (array, execution) in
                executions().flat_map(|one| arrays.each_ref().map(|a| (a, one)))
            {
                let mut packed = vec![0xAA; geometry.bytes()];
                let options = PackOptions { execution, ..PackOptions::default() };
                pack(array, &geometry, options, &mut packed).unwrap();
                assert!(packed == expected, "{top} {format:?} {execution:?}");
            }
        }
    }
}

#[test]
fn a_transposed_matrix_of_any_element_size_packs_like_its_copy() {
    let mut rng = Rng::with_seed(5);
    let shapes = [[1120, 544], [4200, 131], [64, 4203], [16_500, 70]];
    for element in [Element::U8, Element::Bf16, Element::F32, Element::F64] {
        for [rows, columns] in shapes {
            let size = element.size();
            let mut bytes = vec![0; rows * columns * size];
            rng.fill(&mut bytes);
            let at =
                |flat: usize| &bytes[(flat % columns * rows + flat / columns) * size..][..size];
            let copy: Vec<u8> = (0..rows * columns).flat_map(at).copied().collect();
            let (shape, strides) = ([rows, columns], [size as isize, (rows * size) as isize]);
            let transposed = Array::strided(&bytes, element, &shape, &strides).unwrap();
            let plain = Array::contiguous(&copy, element, &shape).unwrap();
            for (tile, format) in [
                (None, Format::Plain(element)),
                (None, Format::Plain(Element::Bf16)),
                (Some(Tile::default()), Format::Plain(element)),
                (Some(Tile::default()), Format::Block(BlockFloat::Bfp4B)),
            ] {
                let geometry = Geometry::new(&shape, &[], tile, format).unwrap();
                let packed = |array, execution| {
                    let mut out = vec![0xAA; geometry.bytes()];
                    pack(
                        array,
                        &geometry,
                        PackOptions { execution, ..Default::default() },
                        &mut out,
                    )
                    .unwrap();
                    out
                };
                let expected = packed(&plain, Execution::default());
                for execution in executions() {
                    assert!(
                        packed(&transposed, execution) == expected,
                        "{element:?} {geometry:?} {execution:?}"
                    );
                }
            }
        }
    }
}

#[test]
#[cfg(target_arch = "aarch64")]
fn aarch64_gets_its_vector_path() {
    assert_eq!(Level::best().name(), "neon");
}

#[test]
fn every_pair_of_exponent_and_code_decodes_like_the_reference() {
    for (block, execution) in
        BLOCKS.into_iter().flat_map(|block| executions().map(move |e| (block, e)))
    {
        let geometry =
            Geometry::new(&[1024], &[], Tile::new(1, 16, false).ok(), Format::Block(block))
                .unwrap();
        for exponent in 0..=if block.has_5_bit_exponent() { 31 } else { 255 } {
            let byte = |index: usize| index as u8;
            let tile = |t: usize| {
                [exponent; 16]
                    .into_iter()
                    .chain((0..2 * block.bits()).map(move |i| byte(t * 2 * block.bits() + i)))
            };
            let (packed, mut out) = ((0..64).flat_map(tile).collect::<Vec<_>>(), [0; 4096]);
            let to =
                Destination { bytes: &mut out, element: Element::F32, shape: &[1024], start: &[0] };
            unpack(&packed, &geometry, to, execution).unwrap();
            let code = |i: usize| {
                byte(i * block.bits() / 8) >> (i * block.bits() % 8) & u8::MAX >> (8 - block.bits())
            };
            assert!(
                (0..1024).flat_map(|i| slow_decode(exponent, code(i), block).to_le_bytes()).eq(out),
                "{block:?} {exponent}"
            );
        }
    }
}

#[test]
fn quantization_agrees_with_the_reference() {
    let mut rng = Rng::with_seed(3);
    for case in 0..300 {
        // The larger matrices fill whole vectors, and the largest need several threads and row
        // chunks.
        let shape = match case % 60 {
            0 => [1, 4200, 140],
            1 => [2, 70, 4099],
            2..20 => [rng.usize(1..3), rng.usize(64..200), rng.usize(64..200)],
            _ => [rng.usize(1..5), rng.usize(1..40), rng.usize(1..90)],
        };
        let (target, mode) = (
            [Element::I8, Element::U8, Element::I32][rng.usize(..3)],
            [Mode::PyTorch, Mode::Ttnn][rng.usize(..2)],
        );
        let (axis, range) =
            (Some(rng.usize(..4)).filter(|&axis| axis < 3), target.range().unwrap());
        let channels = axis.map_or(1, |axis| shape[axis]);
        let scale: Vec<f64> =
            (0..channels).map(|_| [0.5, 1e-8, rng.f32() + 0.01][rng.usize(..3)].into()).collect();
        let points = if rng.bool() { channels } else { 1 };
        let zero_point: Vec<_> =
            (0..points).map(|_| rng.i64(range.clone()) >> rng.u8(..32)).collect();
        let mut one = |_| {
            [f32::NAN, f32::INFINITY, -3e38, rng.i16(-600..600) as f32 / 4.0, rng.f32() * 99.0]
                [rng.usize(..20).min(3 + rng.usize(..2))]
        };
        let values: Vec<f32> = (0..shape.iter().product()).map(&mut one).collect();
        let step = |flat: usize| {
            let channel = axis
                .map_or(0, |axis| flat / shape[axis + 1..].iter().product::<usize>() % channels);
            (scale[channel] as f32, zero_point[channel % points])
        };
        let slow = |(flat, &x): (usize, &f32)| {
            let (scale, zero) = step(flat);
            let exact = match mode {
                _ if x.is_nan() => zero,
                Mode::PyTorch => {
                    ((x * (1.0 / scale)).round_ties_even() as i64).saturating_add(zero)
                }
                Mode::Ttnn => (x / scale + zero as f32).round_ties_even() as i64,
                Mode::Device => unreachable!("device.rs tests that mode"),
            };
            exact.clamp(*range.start(), *range.end())
        };
        let expected: Vec<i64> = values.iter().enumerate().map(slow).collect();

        let bits: Vec<_> = values.iter().map(|value| value.to_bits()).collect();
        let (bytes, strides, big_endian) = scatter(&mut rng, &bits, shape, 4);
        let array =
            Array::strided(&bytes, Element::F32, &shape, &strides).unwrap().big_endian(big_endian);
        let parameters = Parameters { scale: &scale, zero_point: &zero_point };
        for execution in executions() {
            let (options, mut out) = (
                Options { axis, execution, ..Options::new(target, mode) },
                vec![0; values.len() * target.size()],
            );
            quantize::quantize(&array, parameters, options, &mut out).unwrap();
            assert!(
                expected
                    .iter()
                    .flat_map(|q| q.to_le_bytes().into_iter().take(target.size()))
                    .eq(out.clone())
            );

            let (integers, mut back) =
                (Array::contiguous(&out, target, &shape).unwrap(), vec![0; 4 * values.len()]);
            quantize::dequantize(
                &integers,
                parameters,
                Options { target: Element::F32, ..options },
                &mut back,
            )
            .unwrap();
            let real =
                |(flat, q): (usize, &i64)| ((q - step(flat).1) as f32 * step(flat).0).to_le_bytes();
            assert!(expected.iter().enumerate().flat_map(real).eq(back));
        }
    }
}
