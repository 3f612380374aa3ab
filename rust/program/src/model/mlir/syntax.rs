//! Brackets, strings and lists: the parts of MLIR's syntax that every dialect shares.

use ttflat_support::{Result, error};

/// How deeply brackets may nest in an operation's MLIR text. Real compiler output nests about 10
/// deep.
const MAX_NESTING: usize = 64;

fn closing_bracket(opening: u8) -> Option<u8> {
    match opening {
        b'(' => Some(b')'),
        b'[' => Some(b']'),
        b'{' => Some(b'}'),
        b'<' => Some(b'>'),
        _ => None,
    }
}

/// The position after the string whose opening quote is at `start`.
fn end_of_string(bytes: &[u8], start: usize) -> Result<usize> {
    let mut at = start + 1;
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'"' => return Ok(at + 1),
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
    Err(error!(Format, "expected the end of a string, found the end of the text"))
}

/// The position after the bracket that closes the one at `start`.
fn end_of_group(bytes: &[u8], start: usize) -> Result<usize> {
    let mut expected = [0; MAX_NESTING];
    let mut depth = 0;
    let mut at = start;
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'"' => {
                at = end_of_string(bytes, at)?;
                continue;
            }
            // The `>` of `->` is not a closing bracket.
            b'-' if bytes.get(at + 1) == Some(&b'>') => at += 1,
            b'(' | b'[' | b'{' | b'<' => {
                if depth == MAX_NESTING {
                    return Err(error!(Limit, "brackets may nest at most {MAX_NESTING} deep"));
                }
                expected[depth] = closing_bracket(byte).unwrap_or_default();
                depth += 1;
            }
            b')' | b']' | b'}' | b'>' => {
                depth -= 1;
                if byte != expected[depth] {
                    let wanted = char::from(expected[depth]);
                    return Err(error!(
                        Format,
                        "expected `{wanted}`, found `{}`",
                        char::from(byte)
                    ));
                }
                if depth == 0 {
                    return Ok(at + 1);
                }
            }
            _ => {}
        }
        at += 1;
    }
    Err(error!(Format, "expected a closing bracket, found the end of the text"))
}

/// The position after the token at `start`, which is a string, a bracketed group, an arrow or one
/// byte.
pub fn end_of_token(text: &str, start: usize) -> Result<usize> {
    let bytes = text.as_bytes();
    match bytes[start] {
        b'"' => end_of_string(bytes, start),
        b'(' | b'[' | b'{' | b'<' => end_of_group(bytes, start),
        b'-' if bytes.get(start + 1) == Some(&b'>') => Ok(start + 2),
        closing @ (b')' | b']' | b'}' | b'>') => {
            Err(error!(Format, "found a `{}` that closes nothing", char::from(closing)))
        }
        _ => Ok(start + 1),
    }
}

/// Splits `text` at the first `separator` outside brackets and strings, and trims both parts.
pub fn split_at_top_level(text: &str, separator: u8) -> Result<(&str, Option<&str>)> {
    let mut at = 0;
    while let Some(&byte) = text.as_bytes().get(at) {
        if byte == separator {
            return Ok((text[..at].trim(), Some(text[at + 1..].trim())));
        }
        at = end_of_token(text, at)?;
    }
    Ok((text.trim(), None))
}

/// The pieces of `text` between its strings.
pub fn outside_strings(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest.take()?;
        let Some(quote) = text.find('"') else { return Some(text) };
        rest = end_of_string(text.as_bytes(), quote).ok().map(|end| &text[end..]);
        Some(&text[..quote])
    })
}

/// Splits a comma-separated list into its items. Commas inside brackets or strings are ignored.
pub fn split_list(text: &str) -> Result<Vec<&str>> {
    let mut items = Vec::new();
    let mut rest = Some(text.trim()).filter(|text| !text.is_empty());
    while let Some(text) = rest {
        let (item, after) = split_at_top_level(text, b',')?;
        items.push(item);
        rest = after;
    }
    Ok(items)
}

/// The text between `opening` and `closing`, if `text` starts and ends with them.
pub fn between<'t>(text: &'t str, opening: &str, closing: &str) -> Option<&'t str> {
    text.strip_prefix(opening)?.strip_suffix(closing)
}

/// Splits `name<parameters>` into those two parts. The name may be empty.
pub fn name_and_parameters(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = text.split_once('<')?;
    Some((name, rest.strip_suffix('>')?))
}

/// Splits `text` into its leading identifier and the rest. The identifier may be empty.
pub fn split_identifier(text: &str) -> (&str, &str) {
    let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.$".contains(byte);
    text.split_at(text.bytes().take_while(is_part).count())
}

/// Splits `text` into its leading name and the rest. If the name is quoted, the quotes are dropped.
pub fn split_name(text: &str) -> Result<(&str, &str)> {
    if !text.starts_with('"') {
        return Ok(split_identifier(text));
    }
    let end = end_of_string(text.as_bytes(), 0)?;
    Ok((&text[1..end - 1], &text[end..]))
}

/// Splits `2x3xf32` into the lengths `[2, 3]` and the rest, `f32`. For `8x8`, the rest is empty.
pub fn split_lengths(text: &str) -> Option<(Vec<i64>, &str)> {
    let mut lengths = Vec::new();
    let mut rest = text;
    while rest.starts_with(|first: char| first.is_ascii_digit()) {
        let (digits, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        lengths.push(digits.parse().ok()?);
        rest = after.strip_prefix('x').unwrap_or(after);
    }
    Some((lengths, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commas_in_brackets_and_strings_separate_nothing() {
        let items = split_list(r#"a<(d0, d1) -> (d0, d1)>, "x, \" >", [1, 2]"#).unwrap();
        assert_eq!(items, ["a<(d0, d1) -> (d0, d1)>", r#""x, \" >""#, "[1, 2]"]);
        assert!(split_list(" ").unwrap().is_empty());
    }

    #[test]
    fn unbalanced_brackets_are_refused() {
        for text in ["a<1", "a<1)", "a>", "\"a", "(\"\\"] {
            assert!(split_list(text).is_err(), "{text}");
        }
    }

    #[test]
    fn nesting_is_limited() {
        let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
        assert!(split_list(&nested(MAX_NESTING)).is_ok());
        assert!(split_list(&nested(MAX_NESTING + 1)).is_err());
    }
}
