//! The forms that a number can have in a schema. A quoted number may have spaces around it.

use std::f64::consts::PI;

use ttflat_support::{Result, error, quoted};

/// Splits a number into whether it is negative, whether it is hexadecimal, and its digits.
fn split(text: &str) -> (bool, bool, &str) {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let hex = unsigned.strip_prefix("0x").or_else(|| unsigned.strip_prefix("0X"));
    (text.starts_with('-'), hex.is_some(), hex.unwrap_or(unsigned))
}

/// Parses a decimal or hexadecimal integer of up to 64 bits. A leading zero does not mean octal.
pub(super) fn parse_int(text: &str) -> Result<i128> {
    let (is_negative, is_hex, digits) = split(text.trim_matches(' '));
    match u64::from_str_radix(digits, if is_hex { 16 } else { 10 }) {
        Ok(value) if !digits.starts_with('+') => {
            Ok(if is_negative { -i128::from(value) } else { value.into() })
        }
        _ => Err(error!(Format, "expected an integer of up to 64 bits, found {}", quoted(text))),
    }
}

/// Parses the value of `what`, which is a slot, a length or an alignment.
pub fn parse_size(what: &str, text: &str) -> Result<usize> {
    let value = parse_int(text).ok().and_then(|value| u16::try_from(value).ok());
    value
        .map(usize::from)
        .ok_or_else(|| error!(Format, "expected 0 to 65535 for {what}, found {}", quoted(text)))
}

pub(super) fn parse_float(text: &str) -> Result<f64> {
    let trimmed = text.trim_matches(' ');
    let value = match split(trimmed) {
        (true, true, digits) => hex_float(digits).map(|value| -value),
        (false, true, digits) => hex_float(digits),
        _ => trimmed.parse().ok(),
    };
    value.ok_or_else(|| {
        error!(Format, "expected a float such as 1.5, 0x1.8p0 or inf, found {}", quoted(text))
    })
}

/// Parses what follows `0x` in a float, and rounds it to the nearest `f64` as C does. `hexf_parse`
/// would refuse a value that needs rounding.
fn hex_float(text: &str) -> Option<f64> {
    let (digits, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    if whole.is_empty() && fraction.is_empty() {
        return None;
    }
    let mut exponent = i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64;
    let mut mantissa = 0_u128;
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u128::from(digit.to_digit(16)?);
        if mantissa >> 64 == 0 {
            mantissa = mantissa << 4 | digit;
        } else {
            // Further digits can only break a tie.
            mantissa |= u128::from(digit != 0);
            exponent += 4;
        }
    }
    let Some(top_bit) = mantissa.checked_ilog2() else { return Some(0.0) };
    // The result is a multiple of 2 to the power of `unit`.
    let unit = (exponent + i64::from(top_bit) - 52).max(-1074);
    let multiple = match (unit - exponent).min(100) {
        dropped @ ..=0 => mantissa << -dropped,
        dropped => (mantissa + (1 << (dropped - 1)) - 1 + (mantissa >> dropped & 1)) >> dropped,
    };
    let bits = (((unit + 1074) as u128) << 52) + multiple;
    Some(f64::from_bits(bits.min(f64::INFINITY.to_bits().into()) as u64))
}

/// The conversion function that is called `name`.
pub(super) fn function(name: &str) -> Option<fn(f64) -> f64> {
    Some(match name {
        "deg" => |radians| radians / PI * 180.0,
        "rad" => |degrees| degrees * PI / 180.0,
        "sin" => f64::sin,
        "cos" => f64::cos,
        "tan" => f64::tan,
        "asin" => f64::asin,
        "acos" => f64::acos,
        "atan" => f64::atan,
        _ => return None,
    })
}

/// Rounds the result of a conversion function to the 12 decimals that flatc keeps.
pub(super) fn round_result(value: f64) -> f64 {
    format!("{value:.12}").parse().unwrap_or(value)
}
