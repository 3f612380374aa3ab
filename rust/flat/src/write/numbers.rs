//! The numbers that data frames and databases give in place of a field's own type: floats that
//! stand for integers or for missing values, and decimals.

use ttflat_support::{Result, error};

use crate::schema::{Scalar, Type};

/// What the floats of a column may stand for. pandas turns integers into floats as soon as one of
/// them is missing, and marks any missing value with NaN.
#[derive(Clone, Copy, Debug)]
pub struct ColumnFloats {
    /// The bits of precision of the type that the column keeps its floats in.
    pub digits: u32,
    /// What a NaN stands for.
    pub nan: NanMeaning,
}

/// Where a NaN in a column marks a missing value. That depends on what other mark the column has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NanMeaning {
    /// Nowhere, because the column has nulls or a mask.
    Value,
    /// In the fields that are not floats. A list has `None`, but may have been made from a series.
    MissingUnlessFloat,
    /// In the optional floats too, because a plain array or series has no other mark. Any other
    /// float keeps its NaN, which absence would turn into the default.
    MissingIfOptional,
}

impl NanMeaning {
    /// Whether a NaN marks a missing value of the type `ty`.
    pub fn is_missing(self, ty: Type, is_optional: bool) -> bool {
        match ty {
            Type::Scalar(scalar) if scalar.is_float() => {
                is_optional && self == Self::MissingIfOptional
            }
            _ => self != Self::Value,
        }
    }
}

impl ColumnFloats {
    /// The floats of a column of the type `scalar` that marks missing values apart from them.
    pub(crate) fn of(scalar: Scalar) -> Self {
        let digits =
            if scalar == Scalar::F32 { f32::MANTISSA_DIGITS } else { f64::MANTISSA_DIGITS };
        Self { digits, nan: NanMeaning::Value }
    }

    /// The same rules, for floats that have at most `digits` bits of precision.
    pub(super) fn narrowed(self, digits: u32) -> Self {
        Self { digits: self.digits.min(digits), ..self }
    }

    /// The integer that `value` stands for. From 2^`digits` on, several integers round to one
    /// float, so such a float stands for none of them.
    #[inline]
    pub(crate) fn integer(self, value: f64) -> Option<i64> {
        let whole = value as i64;
        let limit = 1 << self.digits.min(f64::MANTISSA_DIGITS);
        (whole as f64 == value && whole.unsigned_abs() < limit).then_some(whole)
    }

    /// Like [`Self::integer`], but fails if `value` is whole and too large. The caller knows best
    /// how to refuse any other float.
    pub(super) fn checked_integer(self, value: f64) -> Result<Option<i64>> {
        match self.integer(value) {
            None if value.fract() == 0.0 => Err(error!(
                Value,
                "expected an integer, found the float {value:?}, which may have been rounded \
                 because it is not below 2^{}; keep the column in an integer type",
                self.digits
            )),
            integer => Ok(integer),
        }
    }
}

/// The value of a decimal such as `-12.50` or `125E-1`, if it is whole. A value beyond the range of
/// `i128` saturates, which no field can hold.
pub(super) fn whole_decimal(text: &str) -> Option<i128> {
    let (number, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let digits = [whole.strip_prefix('-').unwrap_or(whole), fraction].concat();
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let significant = digits.trim_end_matches('0');
    if significant.is_empty() {
        return Some(0);
    }
    let zeros = (digits.len() - significant.len()) as i64 - fraction.len() as i64;
    let zeros = u64::try_from(exponent.parse::<i64>().ok()?.saturating_add(zeros)).ok()?;
    let scale = 10_i128.saturating_pow(zeros.min(64) as u32);
    let magnitude = significant.parse().unwrap_or(i128::MAX).saturating_mul(scale);
    Some(if whole.starts_with('-') { -magnitude } else { magnitude })
}

/// The wire value of the float that is nearest to a decimal, or `None` if the decimal is too large.
/// An `f32` is parsed as such, because going through an `f64` would round twice.
pub(super) fn decimal_bits(scalar: Scalar, text: &str) -> Option<u64> {
    let value = match scalar {
        Scalar::F32 => text.parse::<f32>().ok()?.into(),
        _ => text.parse::<f64>().ok()?,
    };
    let is_finite = text.bytes().any(|byte| byte.is_ascii_digit());
    scalar.encode_float(value).filter(|_| value.is_finite() == is_finite)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_decimal_is_whole_only_if_no_digit_is_lost() {
        for (text, expected) in [
            ("-12.00", Some(-12)),
            ("1200E-2", Some(12)),
            ("1.25E+2", Some(125)),
            ("0E-999999", Some(0)),
            ("18446744073709551615", Some(u64::MAX.into())),
            ("1E+999999999999", Some(i128::MAX)),
            ("12.5", None),
            ("1.00000000000000000000000000000000000000000001", None),
            ("NaN", None),
        ] {
            assert_eq!(whole_decimal(text), expected, "{text}");
        }
    }
}
