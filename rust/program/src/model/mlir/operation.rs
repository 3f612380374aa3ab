//! Parses and prints the MLIR text of one operation.

use ttflat_support::{Result, error, quoted};

use super::attributes::parse_value;
use super::syntax::{
    between, end_of_token, split_at_top_level, split_identifier, split_list, split_name,
};
use crate::model::attribute::Attribute;

/// The most bytes of MLIR text that one operation may have. A call with 1,000 operands has 200 KB.
const MAX_TEXT: usize = 16 << 20;

/// The name of an SSA value. `%3#1` has `name` "3" and `result` 1. A plain `%3` has `result` 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ValueName<'a> {
    pub name: &'a str,
    pub result: usize,
}

impl<'a> ValueName<'a> {
    /// Parses the value name, such as `%3#1`, at the start of `text`. Also returns the remaining
    /// text.
    pub fn split(text: &'a str) -> Result<(Self, &'a str)> {
        let (name, rest) = split_identifier(text.strip_prefix('%').unwrap_or_default());
        if name.is_empty() {
            return Err(error!(Format, "expected the name of a value, found {}", quoted(text)));
        }
        let Some(rest) = rest.strip_prefix('#') else {
            return Ok((Self { name, result: 0 }, rest));
        };
        let (digits, rest) = split_identifier(rest);
        Ok((Self { name, result: parse_count(digits)? }, rest))
    }

    /// The value's position among its function's arguments, if it is an argument such as `%arg0`.
    pub fn argument(&self) -> Option<usize> {
        self.name.strip_prefix("arg")?.parse().ok()
    }
}

/// An operand or a result, with the text of its type.
#[derive(Clone, Copy, Debug)]
pub struct TypedValue<'a> {
    pub name: ValueName<'a>,
    pub ty: &'a str,
}

/// The parts of an operation's MLIR text. Types and attributes are still text.
#[derive(Clone, Debug, Default)]
pub struct ParsedOperation<'a> {
    /// The operation's name, such as `ttnn.add`.
    pub name: &'a str,
    pub(crate) operands: Vec<TypedValue<'a>>,
    pub(crate) results: Vec<TypedValue<'a>>,
    /// The functions that the operation names outside its attributes, without their `@`.
    pub(crate) symbols: Vec<&'a str>,
    /// The text between the braces of each dictionary of attributes.
    pub(crate) dictionaries: Vec<&'a str>,
}

impl<'a> ParsedOperation<'a> {
    /// Parses an operation in MLIR's generic form,
    /// `%1 = "ttnn.relu"(%0) <{...}> : (type) -> type loc(...)`. A custom form, such as that of a
    /// call, also works if it lists the types in the same order as the operands.
    pub fn parse(text: &'a str) -> Result<Self> {
        if text.len() > MAX_TEXT {
            return Err(error!(Limit, "an operation may have at most {MAX_TEXT} bytes of text"));
        }
        Self::parse_any(text)
    }

    /// Like [`Self::parse`], for a line of a module, which may hold a constant of any size.
    pub(crate) fn parse_any(text: &'a str) -> Result<Self> {
        let text = text.trim();
        let (result_names, rest) = match text.split_once('=') {
            Some((names, rest)) if text.starts_with('%') => (names, rest.trim_start()),
            _ => ("", text),
        };
        let (name, rest) = split_name(rest)?;
        if name.is_empty() {
            return Err(error!(Format, "expected an operation's name, found {}", quoted(rest)));
        }
        let (arguments, Some(signature)) = split_at_top_level(rest, b':')? else {
            return Err(error!(Format, "expected `:` and the types of {}", quoted(name)));
        };
        let mut operation = Self { name, ..Self::default() };
        operation.read_arguments(arguments)?;
        operation.read_types(signature, result_names)?;
        Ok(operation)
    }

    /// The functions that the operation names, as a callee or in an attribute, without their `@`.
    pub(crate) fn callees(&self) -> impl Iterator<Item = &'a str> {
        let with_symbols = self.dictionaries.iter().filter(|entries| entries.contains('@'));
        let entries = with_symbols.flat_map(|entries| split_list(entries).unwrap_or_default());
        let values = entries.filter_map(|entry| split_at_top_level(entry, b'=').ok()?.1);
        let items = values.flat_map(|value| match between(value, "[", "]") {
            Some(list) => split_list(list).unwrap_or_default(),
            None => vec![value],
        });
        let in_attributes =
            items.filter_map(|item| Some(split_name(item.strip_prefix('@')?).ok()?.0));
        self.symbols.iter().copied().chain(in_attributes)
    }

    /// The attribute with this name, if the operation has it.
    pub(crate) fn attribute(&self, name: &str) -> Option<Attribute<'a>> {
        self.attribute_text(name).map(parse_value)
    }

    /// The text of the value of the attribute with this name.
    pub(crate) fn attribute_text(&self, name: &str) -> Option<&'a str> {
        let with_name = self.dictionaries.iter().filter(|entries| entries.contains(name));
        let mut entries = with_name.flat_map(|entries| split_list(entries).unwrap_or_default());
        entries.find_map(|entry| match split_at_top_level(entry, b'=').ok()? {
            (own, value) if own == name => Some(value.unwrap_or("true")),
            _ => None,
        })
    }

    /// Collects the operands, symbols and attributes in `text`, the part between the operation's
    /// name and its type signature.
    fn read_arguments(&mut self, mut text: &'a str) -> Result<()> {
        while let Some(first) = text.chars().next() {
            text = match first {
                '%' => {
                    let (name, rest) = ValueName::split(text)?;
                    self.operands.push(TypedValue { name, ty: "" });
                    rest
                }
                '@' => {
                    let (symbol, rest) = split_name(&text[1..])?;
                    self.symbols.push(symbol);
                    rest
                }
                '{' | '<' | '"' => {
                    let (group, rest) = text.split_at(end_of_token(text, 0)?);
                    let entries = between(group, "<{", "}>").or(between(group, "{", "}"));
                    self.dictionaries.extend(entries);
                    rest
                }
                // Skip a region, because the operands inside it belong to other operations.
                '(' if text.starts_with("({") => &text[end_of_token(text, 0)?..],
                _ => &text[first.len_utf8()..],
            };
        }
        Ok(())
    }

    /// Parses the type signature. Fills in each operand's type, and adds the results with their
    /// types.
    fn read_types(&mut self, signature: &'a str, result_names: &'a str) -> Result<()> {
        let (operand_types, result_types) = if signature.starts_with('(') {
            let (operand_types, rest) = split_types(signature)?;
            let Some(rest) = rest.trim_start().strip_prefix("->") else {
                return Err(error!(Format, "expected `->` after the types of the operands"));
            };
            (operand_types, split_last_types(rest.trim_start())?)
        } else if result_names.is_empty() {
            (split_last_types(signature)?, Vec::new())
        } else {
            (Vec::new(), split_last_types(signature)?)
        };
        if operand_types.len() != self.operands.len() {
            let (expected, found) = (self.operands.len(), operand_types.len());
            return Err(error!(Format, "expected the types of {expected} operands, found {found}"));
        }
        for (operand, ty) in self.operands.iter_mut().zip(operand_types) {
            operand.ty = ty;
        }

        let mut types = result_types.into_iter();
        let mismatch = || error!(Format, "expected one type for each result");
        for item in split_list(result_names)? {
            let (ValueName { name, .. }, rest) = ValueName::split(item)?;
            let count = match rest.strip_prefix(':') {
                Some(digits) => parse_count(digits)?,
                None if rest.is_empty() => 1,
                None => return Err(error!(Format, "expected a result, found {}", quoted(item))),
            };
            for result in 0..count {
                let ty = types.next().ok_or_else(mismatch)?;
                self.results.push(TypedValue { name: ValueName { name, result }, ty });
            }
        }
        if types.next().is_some() { Err(mismatch()) } else { Ok(()) }
    }
}

fn parse_count(digits: &str) -> Result<usize> {
    digits.parse().map_err(|_| error!(Format, "expected a number, found {}", quoted(digits)))
}

/// Parses one type, or a parenthesized list of types, at the start of `text`. Also returns the
/// remaining text.
fn split_types(text: &str) -> Result<(Vec<&str>, &str)> {
    if text.starts_with('(') {
        let end = end_of_token(text, 0)?;
        return Ok((split_list(&text[1..end - 1])?, &text[end..]));
    }
    match split_at_top_level(text, b' ')? {
        ("", _) => Err(error!(Format, "expected a type, found the end of the text")),
        (ty, rest) => Ok((vec![ty], rest.unwrap_or_default())),
    }
}

/// Parses the types at the end of an operation. Only a location may follow them.
fn split_last_types(text: &str) -> Result<Vec<&str>> {
    let (types, rest) = split_types(text)?;
    let rest = rest.trim_start();
    if rest.is_empty() || rest.starts_with("loc(") {
        return Ok(types);
    }
    Err(error!(Format, "expected a location after the types, found {}", quoted(rest)))
}

/// Appends a number to `text`. This avoids `write!`, whose formatting would dominate the time taken
/// to author a program.
pub(crate) fn push_number(text: &mut String, number: usize) {
    text.push_str(itoa::Buffer::new().format(number));
}

fn push_ids(text: &mut String, ids: &[u32]) {
    for (index, &id) in ids.iter().enumerate() {
        text.push_str(if index == 0 { "%" } else { ", %" });
        push_number(text, id as usize);
    }
}

/// Appends the text of an operation that ttflat wrote or edited, such as `%3 = "ttnn.add"(%1, %2)`.
/// The numbers are global ids.
pub(crate) fn push_call(text: &mut String, name: &str, operands: &[u32], results: &[u32]) {
    if !results.is_empty() {
        push_ids(text, results);
        text.push_str(" = ");
    }
    text.push('"');
    text.push_str(name);
    text.push_str("\"(");
    push_ids(text, operands);
    text.push(')');
}

#[cfg(test)]
mod tests {
    use super::*;

    fn described(values: &[TypedValue<'_>]) -> Vec<String> {
        let describe = |v: &TypedValue<'_>| format!("{}#{}: {}", v.name.name, v.name.result, v.ty);
        values.iter().map(describe).collect()
    }

    #[test]
    fn the_generic_form_is_cut_into_its_parts() {
        let text = r#"%4:2, %n = "ttnn.sort"(%3#1, %arg0) <{dim = 1 : si8, s = "%9 : )"}> ({...}) {x}
            : (tensor<2xf32, #a<(d0) -> (0, d0)>>, i32) -> (A, B<1, 2>, C) loc("a:b")"#;
        let operation = ParsedOperation::parse(text).unwrap();
        assert_eq!(operation.name, "ttnn.sort");
        assert_eq!(
            described(&operation.operands),
            ["3#1: tensor<2xf32, #a<(d0) -> (0, d0)>>", "arg0#0: i32"]
        );
        assert_eq!(described(&operation.results), ["4#0: A", "4#1: B<1, 2>", "n#0: C"]);
        assert_eq!(operation.dictionaries, [r#"dim = 1 : si8, s = "%9 : )""#, "x"]);
    }

    #[test]
    fn custom_forms_give_their_callee_and_types() {
        let call = ParsedOperation::parse("%0 = ttcore.load_cached(@f, [%a]) : (A) -> B").unwrap();
        assert_eq!((call.name, &call.symbols[..]), ("ttcore.load_cached", &["f"][..]));
        assert_eq!(described(&call.operands), ["a#0: A"]);
        let free = ParsedOperation::parse("memref.dealloc %a : memref<4xf32> loc(#l)").unwrap();
        assert_eq!(described(&free.operands), ["a#0: memref<4xf32>"]);
    }

    #[test]
    fn text_that_is_cut_short_or_miscounted_is_refused() {
        let texts = [
            "",
            r#"%1 = "ttnn.relu"(%0)"#,
            r#"%1 = "ttnn.relu"(%0) : (A) -> "#,
            r#"%1 = "ttnn.relu"(%0) : (A) -> tensor<2"#,
            r#"%1 = "ttnn.relu"(%0) : (A, A) -> A"#,
            r#"%1 = "ttnn.relu"(%0) : (A) -> (A, A)"#,
            r#"%1:99999999999 = "ttnn.relu"(%0) : (A) -> A"#,
            r#"%1 = "ttnn.relu"(%0) : (A) -> A and more"#,
        ];
        for text in texts {
            assert!(ParsedOperation::parse(text).is_err(), "{text}");
        }
    }
}
