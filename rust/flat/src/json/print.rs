//! Writes a table as JSON, a piece at a time.

use std::io::Write;

use ttflat_support::{Result, cancel, error};

use crate::read::{self, Budget, Table, TableMemo, Value, Vector, Visitor};
use crate::schema::{Field, Type};

/// The number of bytes of text that are collected before they are written to the sink.
const CHUNK: usize = 256 << 10;

/// The approximate number of bytes of JSON per value in a real program, with and without
/// indentation.
const INDENTED_VALUE_SIZE: usize = 24;
const COMPACT_VALUE_SIZE: usize = 12;

/// How to write JSON.
#[derive(Clone, Copy, Debug)]
pub struct JsonOptions {
    /// The number of spaces for each level of indentation, or `None` to print a single line.
    pub indent: Option<usize>,
    /// The most values to print per byte of the buffer. Shared tables are printed at each use, so a
    /// small buffer could otherwise give huge output. See [`read::check_expansion`].
    pub max_expansion: usize,
}

impl Default for JsonOptions {
    fn default() -> Self {
        Self { indent: Some(2), max_expansion: read::DEFAULT_MAX_EXPANSION }
    }
}

/// Writes `table` as valid, ASCII-only JSON. The structure is the same as in the output of
/// `flatc --strict-json --defaults-json`.
///
/// Floats keep their exact value. Infinity and NaN are the strings "inf", "-inf" and "nan".
pub fn write(table: Table<'_>, options: JsonOptions, sink: &mut dyn Write) -> Result<()> {
    let rest = print(table, options, Some(sink))?;
    Ok(sink.write_all(&rest)?)
}

/// Like [`write()`], but returns the JSON as bytes.
pub fn to_vec(table: Table<'_>, options: JsonOptions) -> Result<Vec<u8>> {
    let mut text = print(table, options, None)?;
    if text.capacity() / 2 > text.len() {
        text.shrink_to_fit();
    }
    Ok(text)
}

/// Prints `table`, and returns the text that has not been written to `sink`.
fn print(table: Table<'_>, options: JsonOptions, sink: Option<&mut dyn Write>) -> Result<Vec<u8>> {
    let values = read::count_values(table, options.max_expansion)?;
    let mut printer = Printer::new(sink, options.indent);
    if printer.sink.is_none() {
        let size = if options.indent.is_some() { INDENTED_VALUE_SIZE } else { COMPACT_VALUE_SIZE };
        // Reserve up front, because growing would copy the text. The size is only an estimate, so a
        // failed reservation is not an error.
        printer.text.try_reserve(values.saturating_mul(size)).ok();
    }
    printer.table(&table).map_err(|error| error.in_table(table.def().short_name()))?;
    Ok(printer.text)
}

/// Formats a small value as one line of JSON, for error messages and reports.
pub fn summary(value: &Value<'_>, ty: Type) -> String {
    let mut printer = Printer::new(None, None);
    if printer.value(value, ty).is_err() {
        return "<unreadable>".to_owned();
    }
    String::from_utf8_lossy(&printer.text).into_owned()
}

struct Printer<'s> {
    budget: Budget,
    text: Vec<u8>,
    sink: Option<&'s mut dyn Write>,
    /// The number of bytes that have been written to the sink.
    sent: usize,
    /// For each recently printed table, the start and end of its text in the output. When a shared
    /// table occurs again, that text is copied instead of being formatted again.
    printed: TableMemo<(usize, usize)>,
    indent: Option<usize>,
    depth: usize,
}

impl Visitor<'_> for Printer<'_> {
    #[inline(always)]
    fn budget(&mut self) -> &mut Budget {
        &mut self.budget
    }
}

impl<'s> Printer<'s> {
    fn new(sink: Option<&'s mut dyn Write>, indent: Option<usize>) -> Self {
        let (budget, printed) = (Budget::unlimited(), TableMemo::default());
        Self { budget, text: Vec::new(), sink, sent: 0, printed, indent, depth: 0 }
    }

    #[inline]
    fn put(&mut self, text: &str) {
        self.text.extend_from_slice(text.as_bytes());
    }

    /// Writes the text to the sink once there is a full chunk, and reserves room for more text.
    #[inline]
    fn spill(&mut self) -> Result<()> {
        if let Some(sink) = self.sink.as_mut().filter(|_| self.text.len() >= CHUNK) {
            sink.write_all(&self.text)?;
            self.sent += self.text.len();
            self.text.clear();
        }
        if self.text.capacity() - self.text.len() < CHUNK && self.text.len() > CHUNK {
            self.text.try_reserve(2 * CHUNK)?;
        }
        Ok(())
    }

    #[inline]
    fn new_line(&mut self) {
        if let Some(indent) = self.indent {
            self.put("\n");
            self.text.resize(self.text.len() + indent * self.depth, b' ');
        }
    }

    /// The separator between values on one line.
    fn comma(&self) -> &'static str {
        if self.indent.is_some() { ", " } else { "," }
    }

    #[inline]
    fn name(&mut self, name: &str) {
        self.put("\"");
        self.put(name);
        self.put("\"");
    }

    #[inline]
    fn key(&mut self, name: &str) {
        self.name(name);
        if self.indent.is_some() { self.put(": ") } else { self.put(":") }
    }

    /// Starts the next line of an object or array. `is_empty` says whether this is the first line,
    /// and is set to false.
    #[inline]
    fn next_line(&mut self, is_empty: &mut bool) {
        if std::mem::take(is_empty) {
            self.depth += 1
        } else {
            self.put(",")
        }
        self.new_line();
    }

    fn close(&mut self, is_empty: bool, bracket: &str) -> Result<()> {
        if !is_empty {
            self.depth -= 1;
            self.new_line();
        }
        self.put(bracket);
        self.spill()
    }

    #[inline]
    fn table(&mut self, table: &Table<'_>) -> Result<()> {
        let printed = self.printed.get(table, self.depth);
        if let Some((start, end)) = printed.filter(|&(start, _)| start >= self.sent) {
            self.text.extend_from_within(start - self.sent..end - self.sent);
            return self.spill();
        }
        let start = self.sent + self.text.len();
        self.new_table(table)?;
        self.printed.put(table, self.depth, (start, self.sent + self.text.len()));
        Ok(())
    }

    fn new_table(&mut self, table: &Table<'_>) -> Result<()> {
        self.put("{");
        let mut is_empty = true;
        self.each_field(table, table.def().fields(), |this, field| {
            if matches!(field.ty, Type::String) && table.locate(field.slot).is_some() {
                this.next_line(&mut is_empty);
                this.key(field.name);
                // `quote` checks for UTF-8 itself. Only if it fails is the field read as a value,
                // to get an error that names the bad byte.
                let quoted = table.raw(field).and_then(|text| quote(text, &mut this.text));
                return quoted.map_err(|error| table.value(field).err().unwrap_or(error));
            }
            let value = table.value(field)?;
            if is_left_out(field, &value) {
                return Ok(());
            }
            this.next_line(&mut is_empty);
            this.key(field.name);
            this.value(&value, field.ty)
        })?;
        self.close(is_empty, "}")
    }

    fn value(&mut self, value: &Value<'_>, ty: Type) -> Result<()> {
        match *value {
            Value::Absent if matches!(ty, Type::Tag(_)) => self.name("NONE"),
            Value::Absent => self.put("null"),
            Value::Bool(value) => self.put(if value { "true" } else { "false" }),
            Value::Int(value) => self.put(itoa::Buffer::new().format(value)),
            Value::UInt(value) => self.put(itoa::Buffer::new().format(value)),
            Value::Float(value) if value.is_finite() => {
                self.put(ryu::Buffer::new().format_finite(value))
            }
            Value::Float(value) if value.is_nan() => self.name("nan"),
            Value::Float(value) => self.name(if value > 0.0 { "inf" } else { "-inf" }),
            Value::Enum(def, index) => self.name(def.members[index].0),
            Value::Flags(_, 0) => self.put("0"),
            Value::Flags(def, bits) => self.name(&def.flags(bits).collect::<Vec<_>>().join(" ")),
            Value::Text(text) => quote(text.as_bytes(), &mut self.text)?,
            Value::Table(ref table) => self.table(table)?,
            Value::Vector(ref vector) => self.vector(vector)?,
            Value::Struct(value) => {
                for (index, field) in value.def().fields.iter().enumerate() {
                    self.put(if index == 0 { "{" } else { self.comma() });
                    self.key(field.name);
                    self.value(&value.get(field)?, field.ty)?;
                }
                self.put("}");
            }
        }
        Ok(())
    }

    fn vector(&mut self, vector: &Vector<'_>) -> Result<()> {
        self.put("[");
        if vector.is_bytes() {
            self.payload(vector.bytes())?;
            return self.close(true, "]");
        }
        let element = vector.element();
        let one_per_line = element.is_offset() || matches!(element, Type::Struct(_));
        let mut is_empty = true;
        self.elements(vector, |this, index, value| {
            if one_per_line {
                this.next_line(&mut is_empty);
            } else if index > 0 {
                this.put(this.comma());
            }
            this.value(&value, element)?;
            this.spill()
        })?;
        self.close(is_empty, "]")
    }

    /// Prints a `[u8]` vector. There can be a billion bytes, so each byte costs only one lookup in
    /// `DECIMALS` and one store.
    fn payload(&mut self, bytes: &[u8]) -> Result<()> {
        for piece in bytes.chunks(CHUNK / 4) {
            self.spill()?;
            cancel::check()?;
            let mut end = self.text.len();
            self.text.resize(end + 4 * piece.len(), 0);
            for &byte in piece {
                let (digits, len) = DECIMALS[usize::from(byte)];
                self.text[end..end + 4].copy_from_slice(&digits);
                end += usize::from(len);
            }
            self.text.truncate(end);
        }
        if !bytes.is_empty() {
            self.text.pop();
        }
        Ok(())
    }
}

/// Whether flatc omits this field from JSON. flatc omits absent strings, tables, vectors and
/// structs, but prints absent scalars and tags.
#[inline]
pub fn is_left_out(field: &Field, value: &Value<'_>) -> bool {
    matches!(value, Value::Absent)
        && !matches!(field.ty, Type::Scalar(_) | Type::Enum(_) | Type::Tag(_))
}

/// For each byte value, its decimal digits followed by a comma, and the length of that text.
const DECIMALS: [([u8; 4], u8); 256] = {
    let mut table = [([0; 4], 0); 256];
    let mut index = 0;
    while index < 256 {
        let byte = index as u8;
        let hundreds = b'0' + byte / 100;
        let tens = b'0' + byte / 10 % 10;
        let ones = b'0' + byte % 10;
        table[index] = match byte {
            0..10 => ([ones, b',', 0, 0], 2),
            10..100 => ([tens, ones, b',', 0], 3),
            _ => ([hundreds, tens, ones, b','], 4),
        };
        index += 1;
    }
    table
};

/// Appends `text` as a JSON string of printable ASCII, which is safe in any terminal. Fails if
/// `text` is not UTF-8.
fn quote(text: &[u8], out: &mut Vec<u8>) -> Result<()> {
    out.try_reserve(text.len() + 2)?;
    out.push(b'"');
    let mut rest = text;
    loop {
        rest = put_plain_start(rest, out);
        if rest.is_empty() {
            break;
        }
        rest = &rest[put_character(rest, out)?..];
    }
    out.push(b'"');
    Ok(())
}

/// Appends `text` up to the first byte that needs an escape, or until fewer than 8 bytes are left.
/// Returns the rest of `text`.
#[inline(always)]
fn put_plain_start<'t>(mut text: &'t [u8], out: &mut Vec<u8>) -> &'t [u8] {
    while let Some((&block, after)) = text.split_first_chunk()
        && is_plain(block)
    {
        out.extend_from_slice(&block);
        text = after;
    }
    while let Some((&word, after)) = text.split_first_chunk() {
        let plain = plain_len(word);
        out.extend_from_slice(&word);
        if plain < word.len() {
            out.truncate(out.len() - word.len() + plain);
            return &text[plain..];
        }
        text = after;
    }
    text
}

/// Whether no byte of `block` needs an escape. There is no early exit, so that the compiler
/// vectorises the loop.
#[inline(always)]
fn is_plain(block: [u8; 16]) -> bool {
    let needs_escape = |byte| !(b' '..=b'~').contains(&byte) | (byte == b'"') | (byte == b'\\');
    !block.iter().fold(false, |found, &byte| found | needs_escape(byte))
}

/// How many bytes at the start of `word` need no escape.
#[inline(always)]
fn plain_len(word: [u8; 8]) -> usize {
    const ONES: u64 = u64::MAX / 255;
    let word = u64::from_le_bytes(word);
    // Each term sets the top bit of the bytes that need an escape for one reason, such as being a
    // control character. A carry or borrow can also mark a later byte, which is harmless because
    // only the first mark is used.
    let equals = |byte: u8| (word ^ (ONES * u64::from(byte))).wrapping_sub(ONES);
    let control = word.wrapping_sub(ONES * u64::from(b' '));
    let above_tilde = word | word.wrapping_add(ONES);
    let marks = (control | above_tilde | equals(b'"') | equals(b'\\')) & (ONES << 7);
    marks.trailing_zeros() as usize / 8
}

/// Appends the first character of `text`, escaped if necessary. Returns the number of bytes of
/// `text` that were consumed.
#[inline(always)]
fn put_character(text: &[u8], out: &mut Vec<u8>) -> Result<usize> {
    match text[0] {
        byte @ (b'"' | b'\\') => out.extend_from_slice(&[b'\\', byte]),
        byte @ b' '..=b'~' => out.push(byte),
        b'\n' => out.extend_from_slice(b"\\n"),
        b'\t' => out.extend_from_slice(b"\\t"),
        _ => return put_code_units(text, out),
    }
    Ok(1)
}

/// Like [`put_character`], for a character that needs an escape such as `\u00e9`.
fn put_code_units(text: &[u8], out: &mut Vec<u8>) -> Result<usize> {
    let mut copy = [0; 4];
    let len = text.len().min(copy.len());
    copy[..len].copy_from_slice(&text[..len]);
    let character = copy[..len].utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
    let character =
        character.ok_or_else(|| error!(Format, "this text changed while it was read"))?;
    for &mut unit in character.encode_utf16(&mut [0; 2]) {
        let digit = |shift: u16| b"0123456789abcdef"[usize::from(unit >> shift & 15)];
        out.extend_from_slice(&[b'\\', b'u', digit(12), digit(8), digit(4), digit(0)]);
    }
    Ok(character.len_utf8())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_plain_as_far_as_its_bytes_are() {
        let stays = |byte: &&u8| (b' '..=b'~').contains(byte) && !b"\"\\".contains(byte);
        for first in 0..=u8::MAX {
            for second in 0..=u8::MAX {
                let word = [b'~', b' ', b'#', first, second, b']', b'!', b'a'];
                let expected = word.iter().take_while(stays).count();
                assert_eq!(plain_len(word), expected, "{word:?}");
                let block = [word, word].concat().try_into().unwrap();
                assert_eq!(is_plain(block), expected == word.len(), "{word:?}");
            }
        }
    }

    #[test]
    fn serde_reads_the_text_back_and_only_utf8_is_taken() {
        let characters = ['a', 'b', ' ', '~', '"', '\\', '\n', '\t', '\0', '\x7f', 'é', '€', '😀'];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let text: String =
                (0..random.usize(..50)).map(|_| random.choice(characters).unwrap()).collect();
            let mut out = Vec::new();
            quote(text.as_bytes(), &mut out).unwrap();
            assert!(out.iter().all(|byte| (b' '..=b'~').contains(byte)));
            assert_eq!(serde_json::from_slice::<String>(&out).unwrap(), text);

            let mut bytes = text.into_bytes();
            bytes.insert(random.usize(..=bytes.len()), random.u8(..));
            assert_eq!(quote(&bytes, &mut out).is_ok(), str::from_utf8(&bytes).is_ok());
        }
    }
}
