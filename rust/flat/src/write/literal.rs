//! Numbers and booleans as flatc's parser spells them.

use super::input::Item;

/// The integer that `word` spells in plain decimal digits.
#[inline(always)]
pub(crate) fn plain_integer(word: &[u8]) -> Option<i64> {
    let digits = word.strip_prefix(b"-").unwrap_or(word);
    if digits.is_empty() || digits.len() > 18 {
        return None;
    }
    let mut value = 0;
    for digit in digits {
        if !digit.is_ascii_digit() {
            return None;
        }
        value = 10 * value + i64::from(digit - b'0');
    }
    // "-0" is left to be a float, or its sign would be lost.
    if digits.len() == word.len() { Some(value) } else { (value != 0).then_some(-value) }
}

/// The boolean, integer or finite float that `word` spells, in decimal or hexadecimal.
pub(crate) fn parse(word: &str) -> Option<Item<'static>> {
    if let Ok(flag) = word.parse() {
        return Some(Item::Bool(flag));
    }
    let unsigned = word.strip_prefix(['-', '+']).unwrap_or(word);
    let sign = if word.starts_with('-') { -1 } else { 1 };
    let float = match unsigned.strip_prefix("0x").or_else(|| unsigned.strip_prefix("0X")) {
        Some(hex) if hex.starts_with('+') => return None,
        Some(hex) => match u64::from_str_radix(hex, 16) {
            Ok(value) => return Some(Item::Int(i128::from(sign) * i128::from(value))),
            Err(_) => f64::from(sign) * hexf_parse::parse_hexf64(unsigned, false).ok()?,
        },
        None => match word.parse() {
            Ok(value) if word != "-0" => return Some(Item::Int(value)),
            _ => word.parse::<f64>().ok()?,
        },
    };
    float.is_finite().then_some(Item::Float(float))
}

/// JSON has no infinity or NaN, so they come as the words "inf", "-inf" and "nan".
pub(super) fn not_finite(text: &str) -> Option<f64> {
    let is_word = !text.bytes().any(|byte| byte.is_ascii_digit());
    text.trim().parse().ok().filter(|_| is_word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_integer_agrees_with_the_general_one() {
        for word in ["0", "-0", "-", "", "007", "-12", "1e3", "+4", "999999999999999999", "1-"] {
            if let Some(quick) = plain_integer(word.as_bytes()) {
                assert!(matches!(parse(word), Some(Item::Int(value)) if value == quick.into()));
            }
        }
        assert_eq!(plain_integer(b"-12"), Some(-12));
        assert_eq!(plain_integer(b"-0"), None);
    }

    #[test]
    fn hexadecimal_numbers_are_read() {
        assert!(matches!(parse("-0x1F"), Some(Item::Int(-31))));
        assert!(matches!(parse("0x1.8p1"), Some(Item::Float(3.0))));
        assert!(parse("0x").is_none() && parse("1e999").is_none());
    }
}
