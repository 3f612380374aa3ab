//! Parses flatc's dialect of JSON, which JSON libraries refuse: keys may be bare, and so may
//! `inf` and `nan`.

use ttflat_support::{Error, Result, error, quoted};

use super::document::{Document, Node, Shape};
use crate::read::MAX_DEPTH;
use crate::write::Item;

/// Each table is an object, and may sit in an array.
const MAX_NESTING: usize = 2 * MAX_DEPTH + 8;

const BYTE_ORDER_MARK: &str = "\u{feff}";

pub(super) fn parse(json: &[u8]) -> Result<Document<'_>> {
    let text = simdutf8::compat::from_utf8(json).map_err(|cause| {
        let found = json[cause.valid_up_to()];
        let error = error!(Format, "expected JSON in UTF-8, found the byte {found:#04x}");
        error.at(cause.valid_up_to())
    })?;
    let mut document = Document { text, nodes: Vec::new(), strings: Vec::new() };
    let pos = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
    let mut scanner = Scanner { text, pos };
    if scanner.peek() != Some(b'{') {
        return Err(scanner.unexpected("a JSON object"));
    }
    scanner.value(&mut document, 0)?;
    match scanner.peek() {
        None => Ok(document),
        Some(_) => Err(scanner.unexpected("the end of the text")),
    }
}

#[inline]
pub(super) fn integer(word: &str) -> Option<i64> {
    // "-0" is a float, or its sign would be lost.
    word.parse().ok().filter(|_| word != "-0")
}

/// What a word outside quotes stands for.
#[inline]
pub(super) fn number(word: &str) -> Result<Item<'static>> {
    if let Some(value) = integer(word) {
        return Ok(Item::Int(value.into()));
    }
    let has_digits = word.bytes().any(|byte| byte.is_ascii_digit());
    Ok(match (word, word.parse::<u64>(), word.parse::<f64>()) {
        ("null", ..) => Item::Null,
        ("true", ..) => Item::Bool(true),
        ("false", ..) => Item::Bool(false),
        (_, Ok(value), _) => Item::Int(value.into()),
        (.., Ok(value)) if value.is_finite() == has_digits => Item::Float(value),
        (.., Ok(_)) => return Err(error!(Format, "the number {} is too large", quoted(word))),
        _ => return Err(error!(Format, "expected a JSON value, found {}", quoted(word))),
    })
}

/// How many of the first 16 bytes are leading spaces; none if there are fewer bytes.
#[inline]
fn indentation(bytes: &[u8]) -> usize {
    let spaces = u128::from_le_bytes([b' '; 16]);
    let others = bytes.first_chunk().map_or(1, |&block| u128::from_le_bytes(block) ^ spaces);
    others.trailing_zeros() as usize / 8
}

pub(super) struct Scanner<'t> {
    pub text: &'t str,
    pub pos: usize,
}

impl<'t> Scanner<'t> {
    #[inline]
    fn rest(&self) -> &'t [u8] {
        &self.text.as_bytes()[self.pos..]
    }

    /// The next byte that is not white space.
    #[inline]
    fn peek(&mut self) -> Option<u8> {
        loop {
            match self.rest() {
                [b' ' | b'\n' | b'\r' | b'\t', rest @ ..] => self.pos += 1 + indentation(rest),
                rest => return rest.first().copied(),
            }
        }
    }

    #[inline]
    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.pos += usize::from(found);
        found
    }

    #[cold]
    fn unexpected(&self, expected: &str) -> Error {
        let next = self.text.get(self.pos..).and_then(|rest| rest.chars().next());
        let found = next.map_or("the end of the text".to_owned(), |next| format!("{next:?}"));
        error!(Format, "expected {expected}, found {found}").at(self.pos)
    }

    /// The items of the array or object that starts here. As in flatc, a comma may follow the last.
    #[inline]
    pub fn sequence(
        &mut self,
        close: u8,
        mut item: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.pos += 1;
        while !self.eat(close) {
            item(self)?;
            if !self.eat(b',') && self.peek() != Some(close) {
                return Err(self.unexpected(&format!("',' or '{}'", char::from(close))));
            }
        }
        Ok(())
    }

    #[inline]
    pub fn word(&mut self) -> Result<Node> {
        let is_word =
            |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'+' | b'.' | b'_');
        let start = self.pos;
        self.pos += self.rest().iter().take_while(is_word).count();
        if self.pos == start {
            return Err(self.unexpected("a JSON value"));
        }
        Ok(Node { start, shape: Shape::Word(self.pos) })
    }

    fn value(&mut self, document: &mut Document<'t>, depth: usize) -> Result<()> {
        let (first, start, index) = (self.peek(), self.pos, document.nodes.len());
        if depth > MAX_NESTING {
            return Err(error!(Limit, "the JSON is nested more than {MAX_NESTING} deep").at(start));
        }
        document.nodes.push(Node { start, shape: Shape::Words });
        document.nodes[index].shape = match first {
            Some(b'"') => self.string(&mut document.strings)?,
            Some(b'{') => {
                self.sequence(b'}', |scanner| {
                    scanner.key(document)?;
                    scanner.value(document, depth + 1)
                })?;
                Shape::Object(document.nodes.len())
            }
            Some(b'[') if self.skip_words() => Shape::Words,
            Some(b'[') => {
                self.sequence(b']', |scanner| scanner.value(document, depth + 1))?;
                Shape::Array(document.nodes.len())
            }
            _ => self.word()?.shape,
        };
        Ok(())
    }

    /// Skips an array that holds no string or object. Its syntax is checked when it is read.
    fn skip_words(&mut self) -> bool {
        let rest = self.rest();
        let end = memchr::memchr3(b']', b'"', b'{', rest).filter(|&end| rest[end] == b']');
        let end = end.filter(|&end| memchr::memchr(b'[', &rest[1..end]).is_none());
        self.pos += end.map_or(0, |end| end + 1);
        end.is_some()
    }

    fn key(&mut self, document: &mut Document<'t>) -> Result<()> {
        let start = self.pos;
        let shape = match self.peek() {
            Some(b'"') => self.string(&mut document.strings)?,
            Some(b'A'..=b'Z' | b'a'..=b'z' | b'_') => {
                self.word()?;
                Shape::Plain { len: (self.pos - start) as u32, is_quoted: false }
            }
            _ => return Err(self.unexpected("a field name")),
        };
        document.nodes.push(Node { start, shape });
        if self.eat(b':') { Ok(()) } else { Err(self.unexpected("':'")) }
    }

    /// The text up to the next quote or backslash, which is passed, and whether it is a quote.
    #[inline]
    fn plain_text(&mut self, string_start: usize) -> Result<(&'t str, bool)> {
        let len = memchr::memchr2(b'"', b'\\', self.rest())
            .ok_or_else(|| error!(Format, "this string never ends").at(string_start))?;
        let found = (&self.text[self.pos..self.pos + len], self.rest()[len] == b'"');
        self.pos += len + 1;
        Ok(found)
    }

    #[inline(always)]
    fn string(&mut self, strings: &mut Vec<String>) -> Result<Shape> {
        let start = self.pos;
        self.pos += 1;
        let (plain, ends) = self.plain_text(start)?;
        match u32::try_from(plain.len()) {
            Ok(len) if ends => Ok(Shape::Plain { len, is_quoted: true }),
            _ => {
                strings.push(self.unescape(start)?);
                Ok(Shape::Escaped(strings.len() - 1))
            }
        }
    }

    fn unescape(&mut self, start: usize) -> Result<String> {
        let mut unescaped = String::new();
        self.pos = start + 1;
        loop {
            let (plain, ends) = self.plain_text(start)?;
            unescaped.push_str(plain);
            if ends {
                return Ok(unescaped);
            }
            unescaped.push(self.escape()?);
        }
    }

    /// The character that the escape after a backslash stands for.
    fn escape(&mut self) -> Result<char> {
        let character = match self.rest().first() {
            Some(&same @ (b'"' | b'\\' | b'/')) => same.into(),
            Some(b'n') => '\n',
            Some(b'r') => '\r',
            Some(b't') => '\t',
            Some(b'b') => '\u{8}',
            Some(b'f') => '\u{c}',
            Some(b'u') => return self.unicode_escape(),
            _ => return Err(self.unexpected("an escape")),
        };
        self.pos += 1;
        Ok(character)
    }

    fn unicode_escape(&mut self) -> Result<char> {
        let unit = |at: usize| {
            let digits = self.text.get(at..at + 6)?.strip_prefix("\\u")?;
            u16::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
        };
        let start = self.pos - 1;
        let units = [start, start + 6].into_iter().map_while(unit);
        let character = char::decode_utf16(units).next().and_then(Result::ok);
        let character =
            character.ok_or_else(|| error!(Format, "expected a valid \\u escape").at(start))?;
        self.pos = start + 6 * character.len_utf16();
        Ok(character)
    }
}
