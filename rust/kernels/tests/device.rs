//! Compares the device mode of quantization with a slow reference that uses exact float64 values.

use std::num::NonZeroUsize;

use fastrand::Rng;
use ttflat_kernels::quantize::{self, Mode, Options, Parameters};
use ttflat_kernels::{Array, Element, Execution, Level};

/// Rounds the magnitude of `value` down to a power of two. `value` must be normal, or else 0, which
/// gives 0.
fn power_of_two(value: f32) -> f64 {
    if value == 0.0 { 0.0 } else { f64::from(value).abs().log2().floor().exp2() }
}

/// Rounds `value` to a multiple of `unit`. A value between two multiples goes to the odd multiple,
/// except that a magnitude below `unit` goes to 0.
fn round_to_odd(value: f64, unit: f64) -> f64 {
    let units = value.abs() / unit;
    let mut whole = units.floor();
    if whole != units && whole > 0.0 && whole % 2.0 == 0.0 {
        whole += 1.0;
    }
    (whole * unit).copysign(value)
}

fn multiply_add(x: f32, y: f32, z: f32) -> f32 {
    let x = if x.is_subnormal() { 0.0 } else { x };
    let product = f64::from(x) * f64::from(y);
    let leading_bit = (power_of_two(x) * power_of_two(y)).max(power_of_two(z));
    if !x.is_finite() || leading_bit == 0.0 {
        return product as f32;
    }
    let unit = leading_bit / f64::from(1 << 26);
    (round_to_odd(product, unit) + round_to_odd(z.into(), unit)) as f32
}

fn divide(x: f32, divisor: f32) -> f32 {
    if !x.is_normal() {
        return if x.is_finite() { 0.0 } else { x / divisor };
    }
    let a = (f64::from(x) / power_of_two(x)) as f32;
    let b = (f64::from(divisor) / power_of_two(divisor)) as f32;
    let interval = (b.abs() * 128.0).floor();
    let seed = ((32768.0 / (interval + 0.5)).round() / 256.0).copysign(b);
    let reciprocal = seed * -multiply_add(b, seed, -2.0);
    let estimate = a * reciprocal;
    let quotient = multiply_add(multiply_add(-estimate, b, a), reciprocal, estimate);
    (f64::from(quotient) * power_of_two(x) / power_of_two(divisor)) as f32
}

fn bias(integer: Element) -> f32 {
    if integer == Element::I8 { 128.0 } else { 0.0 }
}

fn round_per_tensor(x: f32, factor: f32, offset: f32, target: Element) -> i32 {
    let value = multiply_add(x, factor, offset + bias(target));
    let rounded = if value.is_nan() { f32::INFINITY } else { value.round() };
    match target {
        Element::I32 => rounded.clamp(-127.0, 127.0) as i32,
        Element::U8 => rounded.abs().min(255.0) as i32,
        _ => rounded.clamp(0.0, 255.0) as i32 - 128,
    }
}

fn truncate(value: f32) -> i32 {
    if value.is_nan() { i32::MAX } else { value as i32 }
}

fn to_bytes(values: &[i32], element: Element) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes().into_iter().take(element.size())).collect()
}

/// A random test case: a matrix shape, an axis, a target type, and matching scales and zero points.
struct Case {
    shape: [usize; 2],
    axis: Option<usize>,
    target: Element,
    scales: Vec<f64>,
    zero_points: Vec<i64>,
}

impl Case {
    fn new(rng: &mut Rng) -> Self {
        let shape = [rng.usize(1..40), rng.usize(1..200)];
        let axis = [None, None, Some(0), Some(1)][rng.usize(..4)];
        let target = if axis.is_some() { Element::I32 } else { random_integer_type(rng) };
        Self { shape, axis, target, scales: vec![], zero_points: vec![] }.with_new_parameters(rng)
    }

    fn with_new_parameters(&self, rng: &mut Rng) -> Self {
        let channels = self.axis.map_or(1, |axis| self.shape[axis]);
        let mut scales = Vec::new();
        let mut zero_points = Vec::new();
        for _ in 0..channels {
            let any = rng.f32() + 0.001;
            scales.push([0.25, -any, any * 1e-9, any, any, any][rng.usize(..6)].into());
            zero_points.push(rng.i64(0..128) >> rng.u8(..8));
        }
        Self { scales, zero_points, ..*self }
    }

    fn count(&self) -> usize {
        self.shape[0] * self.shape[1]
    }

    fn parameters(&self) -> Parameters<'_> {
        Parameters { scale: &self.scales, zero_point: &self.zero_points }
    }

    /// The scale and zero point of the element at `position`.
    fn at(&self, position: usize) -> (f32, f32) {
        let index = [position / self.shape[1], position % self.shape[1]];
        let channel = self.axis.map_or(0, |axis| index[axis]);
        (self.scales[channel] as f32, self.zero_points[channel] as f32)
    }

    /// Runs `kernel` with every instruction set, and checks that it writes `expected`.
    fn check(&self, target: Element, expected: &[u8], kernel: impl Fn(Options, &mut [u8])) {
        for level in Level::available() {
            let execution = Execution { threads: NonZeroUsize::new(1), level };
            let options =
                Options { axis: self.axis, execution, ..Options::new(target, Mode::Device) };
            let mut out = vec![0xAA; expected.len()];
            kernel(options, &mut out);
            assert!(out == expected, "{options:?} {:?}", self.shape);
        }
    }
}

fn random_integer_type(rng: &mut Rng) -> Element {
    [Element::I8, Element::U8, Element::I32][rng.usize(..3)]
}

#[test]
fn quantize_agrees_with_the_reference_beside_ties_and_at_the_extremes() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..600 {
        let case = Case::new(&mut rng);
        // One value near a tie sends its whole block down the exact path. Some cases have few such
        // values, so that the estimating path is tested too.
        let rarity = [1, 100][rng.usize(..2)];
        let mut values = Vec::new();
        let mut expected = Vec::new();
        for position in 0..case.count() {
            let (scale, zero_point) = case.at(position);
            let tie = rng.i16(-600..600) as f32 / 2.0 * scale;
            let x = match rng.usize(..10) {
                _ if rng.usize(..rarity) > 0 => tie + (rng.f32() - 0.5) * scale,
                0 => [f32::NAN, -f32::NAN, f32::INFINITY, -f32::INFINITY, 0.0][rng.usize(..5)],
                1 => f32::from_bits(rng.u32(..)),
                _ => f32::from_bits(tie.to_bits().saturating_add_signed(rng.i32(-6..=6))),
            };
            values.push(x);
            expected.push(match case.axis {
                Some(_) => truncate(divide(x, scale) + zero_point),
                None => round_per_tensor(x, 1.0 / scale, zero_point, case.target),
            });
        }
        let bytes = bytemuck::cast_slice(&values);
        let array = Array::contiguous(bytes, Element::F32, &case.shape).unwrap();
        case.check(case.target, &to_bytes(&expected, case.target), |options, out| {
            quantize::quantize(&array, case.parameters(), options, out).unwrap();
        });
    }
}

#[test]
fn requantize_and_dequantize_agree_with_the_reference() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..200 {
        let from = Case::new(&mut rng);
        let to = from.with_new_parameters(&mut rng);
        let source = random_integer_type(&mut rng);
        let mut values = Vec::new();
        let mut requantized = Vec::new();
        let mut dequantized = Vec::new();
        for position in 0..from.count() {
            let q = (rng.i64(source.range().unwrap()) >> rng.u8(..32)) as i32;
            let (in_scale, in_zero) = from.at(position);
            let (out_scale, out_zero) = to.at(position);
            let difference = if from.axis.is_some() {
                let ratio = divide(in_scale, out_scale);
                requantized.push(truncate(q as f32 * ratio + (out_zero - in_zero * ratio)));
                q.wrapping_sub(in_zero as i32) as f32
            } else {
                let ratio = in_scale / out_scale;
                let offset = (in_zero + bias(source)).mul_add(-ratio, out_zero);
                let biased = q as f32 + bias(source);
                requantized.push(round_per_tensor(biased, ratio, offset, to.target));
                q as f32 - in_zero
            };
            dequantized.push(if difference == 0.0 { 0.0 } else { difference * in_scale });
            values.push(q);
        }
        let bytes = to_bytes(&values, source);
        let array = Array::contiguous(&bytes, source, &from.shape).unwrap();
        to.check(to.target, &to_bytes(&requantized, to.target), |options, out| {
            quantize::requantize(&array, from.parameters(), to.parameters(), options, out).unwrap();
        });
        from.check(Element::F32, bytemuck::cast_slice(&dequantized), |options, out| {
            quantize::dequantize(&array, from.parameters(), options, out).unwrap();
        });
    }
}

#[test]
fn each_refusal_gives_its_reason() {
    let array = Array::contiguous(&[0; 8], Element::F32, &[2]).unwrap();
    for (scale, target, axis, reason) in [
        (1.0, Element::I8, Some(0), "only to int32"),
        (1e-40, Element::I8, None, "reads it as 0"),
        (1.0, Element::I32, Some(1), "the axis is outside"),
    ] {
        let parameters = Parameters { scale: &[scale], zero_point: &[0] };
        let options = Options { axis, ..Options::new(target, Mode::Device) };
        let error = quantize::quantize(&array, parameters, options, &mut [0; 2]).unwrap_err();
        assert!(matches!(error.kind(), ttflat_support::ErrorKind::Value));
        assert!(error.message().contains(reason), "{error}");
    }
}
