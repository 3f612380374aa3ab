//! Writes a table as JSON, a piece at a time.

use std::io::Write;

use ttflat_support::{Result, cancel};

use super::string::quote;
use crate::read;
use crate::read::{Budget, Table, TableMemo, Value, Vector, Visitor};
use crate::schema::{Field, Type};

/// How much text is gathered before it goes to the sink.
const CHUNK: usize = 256 << 10;

/// About as many bytes as a value of a real program takes, with indents and on one line.
const INDENTED_VALUE_SIZE: usize = 24;
const COMPACT_VALUE_SIZE: usize = 12;

/// How to write JSON.
#[derive(Clone, Copy, Debug)]
pub struct JsonOptions {
    /// Spaces for each level, or `None` for a single line.
    pub indent: Option<usize>,
    /// See [`read::check_expansion`].
    pub max_expansion: usize,
}

impl Default for JsonOptions {
    fn default() -> Self {
        Self { indent: Some(2), max_expansion: read::DEFAULT_MAX_EXPANSION }
    }
}

/// Writes valid, ASCII-only JSON in the shape of `flatc --strict-json --defaults-json`.
///
/// Floats keep their exact value. Infinity and NaN are the strings "inf", "-inf" and "nan".
pub fn write(table: Table<'_>, options: JsonOptions, sink: &mut dyn Write) -> Result<()> {
    let rest = print(table, options, Some(sink))?;
    Ok(sink.write_all(&rest)?)
}

/// [`write()`] into memory.
pub fn to_vec(table: Table<'_>, options: JsonOptions) -> Result<Vec<u8>> {
    let mut text = print(table, options, None)?;
    if text.capacity() / 2 > text.len() {
        text.shrink_to_fit();
    }
    Ok(text)
}

/// Returns the text that has not gone to `sink`.
fn print(table: Table<'_>, options: JsonOptions, sink: Option<&mut dyn Write>) -> Result<Vec<u8>> {
    let values = read::count_values(table, options.max_expansion)?;
    let mut printer = Printer::new(sink, options.indent);
    if printer.sink.is_none() {
        let size = if options.indent.is_some() { INDENTED_VALUE_SIZE } else { COMPACT_VALUE_SIZE };
        // Growing would copy the text. The size is a guess, so a refusal is no error yet.
        printer.text.try_reserve(values.saturating_mul(size)).ok();
    }
    printer.table(&table).map_err(|error| error.in_table(table.def().short_name()))?;
    Ok(printer.text)
}

/// A small value on one line, for messages and reports.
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
    /// How many bytes came before `text`.
    sent: usize,
    /// Where the text of a table starts and ends, so that a shared one is copied.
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

    /// Sends the text to the sink once there is enough, or else makes room for more.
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

    /// What goes between values on one line.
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

    /// Starts the next line of an object or array; `is_empty` says whether it is the first.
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
                // Quoting checks the text, so it is read as a value only to name a bad byte.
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

    /// A payload can have a billion elements, so each is one table lookup and one store.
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

/// Whether flatc prints nothing for this field: an absent object, unlike an absent scalar or tag.
#[inline]
pub fn is_left_out(field: &Field, value: &Value<'_>) -> bool {
    matches!(value, Value::Absent)
        && !matches!(field.ty, Type::Scalar(_) | Type::Enum(_) | Type::Tag(_))
}

/// Each byte in decimal with a comma after it, and the length of that.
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
