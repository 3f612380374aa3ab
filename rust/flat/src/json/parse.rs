//! Parses flatc's dialect of JSON. The parser implements [`Input`], so each value is parsed only
//! when the FlatBuffers writer asks for it.
//!
//! JSON libraries reject that dialect, because it has comments, unquoted keys and words, single
//! quotes and trailing commas.

use std::borrow::Cow;
use std::cell::Cell;

use ttflat_support::{Error, Result, cancel, error, quoted};

use crate::read::MAX_DEPTH;
use crate::write::{Input, Item, parse_literal, plain_integer};

/// Each level of tables needs at most two levels of JSON: an object inside an array.
const MAX_NESTING: usize = 2 * MAX_DEPTH + 8;

/// The number of bytes that are read between two calls of [`JsonText::release`].
const RELEASE_INTERVAL: usize = 1 << 20;

/// The complete JSON input, with a callback that releases the memory of the part already parsed.
pub(super) struct JsonText<'t> {
    pub bytes: &'t [u8],
    /// Tells the operating system that it may drop the pages that have been read.
    release: &'t dyn Fn(),
    last_release: Cell<usize>,
}

impl<'t> JsonText<'t> {
    pub fn new(bytes: &'t [u8], release: &'t dyn Fn()) -> Self {
        Self { bytes, release, last_release: Cell::new(0) }
    }
}

/// A cursor that reads tokens from a JSON text.
pub(super) struct Scanner<'t> {
    text: &'t JsonText<'t>,
    pub position: usize,
}

/// Counts the leading spaces in the first 16 bytes. Returns 0 if `bytes` is shorter than that.
#[inline(always)]
fn indentation(bytes: &[u8]) -> usize {
    let spaces = u128::from_le_bytes([b' '; 16]);
    let others = bytes.first_chunk().map_or(1, |&block| u128::from_le_bytes(block) ^ spaces);
    others.trailing_zeros() as usize / 8
}

#[inline(always)]
fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'+' | b'.' | b'_' | b'$')
}

impl<'t> Scanner<'t> {
    #[inline(always)]
    pub fn new(text: &'t JsonText<'t>, position: usize) -> Self {
        Self { text, position }
    }

    #[inline(always)]
    fn rest(&self) -> &'t [u8] {
        self.text.bytes.get(self.position..).unwrap_or_default()
    }

    /// Skips white space and comments, and returns the next byte without consuming it.
    #[inline(always)]
    pub fn peek(&mut self) -> Option<u8> {
        loop {
            match self.rest() {
                [b' ' | b'\n' | b'\r' | b'\t', rest @ ..] => self.position += 1 + indentation(rest),
                [b'/', ..] if self.skip_comment() => {}
                rest => return rest.first().copied(),
            }
        }
    }

    /// Skips the comment that starts here. Returns false, without moving, if there is no complete
    /// comment.
    #[cold]
    fn skip_comment(&mut self) -> bool {
        let len = match self.rest() {
            [b'/', b'/', rest @ ..] => Some(2 + memchr::memchr(b'\n', rest).unwrap_or(rest.len())),
            [b'/', b'*', rest @ ..] => memchr::memmem::find(rest, b"*/").map(|end| end + 4),
            _ => None,
        };
        self.position += len.unwrap_or(0);
        len.is_some()
    }

    #[inline(always)]
    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.position += usize::from(found);
        found
    }

    #[cold]
    pub fn unexpected(&self, expected: &str) -> Error {
        let next = self.rest()[..self.rest().len().min(4)].to_vec();
        let found = match next.utf8_chunks().next().map(|chunk| chunk.valid().chars().next()) {
            None => "the end of the text".to_owned(),
            Some(Some('/')) if next.starts_with(b"/*") => "a comment that never ends".to_owned(),
            Some(Some(character)) => format!("{character:?}"),
            Some(None) => return self.not_utf8(self.position),
        };
        error!(Format, "expected {expected}, found {found}").at(self.position)
    }

    #[cold]
    fn not_utf8(&self, position: usize) -> Error {
        let found = self.text.bytes.get(position).copied().unwrap_or_default();
        error!(Format, "expected JSON in UTF-8, found the byte {found:#04x}").at(position)
    }

    /// Reads the array or object that starts here, up to the closing bracket `close`. Calls `item`
    /// to read each element or key-value pair.
    #[inline(always)]
    pub fn sequence(
        &mut self,
        close: u8,
        mut item: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.position += 1;
        while !self.eat(close) {
            item(self)?;
            if !self.eat(b',') && self.peek() != Some(close) {
                return Err(self.unexpected(&format!("',' or '{}'", char::from(close))));
            }
            if self.position.abs_diff(self.text.last_release.get()) > RELEASE_INTERVAL {
                self.release()?;
            }
        }
        Ok(())
    }

    #[cold]
    fn release(&self) -> Result<()> {
        (self.text.release)();
        self.text.last_release.set(self.position);
        cancel::check()
    }

    /// Reads an unquoted word: a number, `null`, `true`, `false` or a name.
    #[inline(always)]
    pub fn word(&mut self, expected: &str) -> Result<&'t [u8]> {
        let rest = self.rest();
        let len = rest.iter().take_while(|&&byte| is_word_byte(byte)).count();
        if len == 0 {
            return Err(self.unexpected(expected));
        }
        self.position += len;
        Ok(&rest[..len])
    }

    /// Reads the key of an object's entry, and the colon after it.
    #[inline(always)]
    pub fn key(&mut self) -> Result<Cow<'t, str>> {
        let key = match self.peek() {
            Some(b'"' | b'\'') => self.string()?,
            Some(b'0'..=b'9' | b'-' | b'+' | b'.') => return Err(self.unexpected("a field name")),
            _ => String::from_utf8_lossy(self.word("a field name")?),
        };
        if self.eat(b':') { Ok(key) } else { Err(self.unexpected("':'")) }
    }

    /// Skips a value of any kind.
    pub fn skip(&mut self, depth: usize) -> Result<()> {
        if depth > MAX_NESTING {
            return Err(
                error!(Limit, "the JSON is nested more than {MAX_NESTING} deep").at(self.position)
            );
        }
        match self.peek() {
            Some(b'"' | b'\'') => self.string().map(drop),
            Some(b'[') => self.sequence(b']', |scanner| scanner.skip(depth + 1)),
            Some(b'{') => self.sequence(b'}', |scanner| {
                scanner.key()?;
                scanner.skip(depth + 1)
            }),
            _ => self.word("a JSON value").map(drop),
        }
    }

    /// Reads up to and including the next quote or backslash. Returns the bytes before that
    /// character, and whether it was the quote.
    #[inline(always)]
    fn plain_bytes(&mut self, quote: u8, string_start: usize) -> Result<(&'t [u8], bool)> {
        let rest = self.rest();
        let Some(len) = memchr::memchr2(quote, b'\\', rest) else {
            return Err(error!(Format, "this string never ends").at(string_start));
        };
        self.position += len + 1;
        Ok((&rest[..len], rest[len] == quote))
    }

    /// Reads the string whose opening quote is at the current position.
    #[inline(always)]
    pub fn string(&mut self) -> Result<Cow<'t, str>> {
        let start = self.position;
        let quote = self.rest().first().copied().unwrap_or(b'"');
        self.position += 1;
        match self.plain_bytes(quote, start)? {
            (plain, true) => match str::from_utf8(plain) {
                Ok(text) => Ok(text.into()),
                Err(cause) => Err(self.not_utf8(start + 1 + cause.valid_up_to())),
            },
            _ => self.unescape(quote, start).map(Cow::Owned),
        }
    }

    fn unescape(&mut self, quote: u8, start: usize) -> Result<String> {
        let mut unescaped = Vec::new();
        self.position = start + 1;
        loop {
            let (plain, ends) = self.plain_bytes(quote, start)?;
            unescaped.try_reserve(plain.len() + 4)?;
            unescaped.extend_from_slice(plain);
            if ends {
                let refusal = |_| {
                    error!(Format, "expected JSON in UTF-8, which this string is not").at(start)
                };
                return String::from_utf8(unescaped).map_err(refusal);
            }
            self.escape(&mut unescaped)?;
        }
    }

    /// Decodes the escape sequence after a backslash, and appends its bytes to `out`.
    fn escape(&mut self, out: &mut Vec<u8>) -> Result<()> {
        let start = self.position - 1;
        let (byte, len) = match self.rest().first() {
            Some(&same @ (b'"' | b'\'' | b'\\' | b'/')) => (Some(same), 1),
            Some(b'n') => (Some(b'\n'), 1),
            Some(b'r') => (Some(b'\r'), 1),
            Some(b't') => (Some(b'\t'), 1),
            Some(b'b') => (Some(8), 1),
            Some(b'f') => (Some(12), 1),
            Some(b'x') => (self.hex_digits(start, b"\\x", 2).map(|byte| byte as u8), 3),
            Some(b'u') => {
                let units =
                    [start, start + 6].into_iter().map_while(|at| self.hex_digits(at, b"\\u", 4));
                let Some(Ok(character)) = char::decode_utf16(units).next() else {
                    return Err(error!(Format, "expected a valid \\u escape").at(start));
                };
                self.position = start + 6 * character.len_utf16();
                out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
                return Ok(());
            }
            _ => (None, 0),
        };
        out.push(byte.ok_or_else(|| self.unexpected("an escape"))?);
        self.position += len;
        Ok(())
    }

    /// Parses `count` hex digits after `prefix`, which must be at `position`.
    fn hex_digits(&self, position: usize, prefix: &[u8], count: usize) -> Option<u16> {
        let digits = self.text.bytes.get(position..)?.strip_prefix(prefix)?.get(..count)?;
        digits
            .iter()
            .try_fold(0, |value, &digit| Some(value << 4 | char::from(digit).to_digit(16)? as u16))
    }
}

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

#[derive(Clone)]
enum Token<'t> {
    /// A number, `null`, `true`, `false` or a bare name.
    Word(&'t [u8]),
    String(Cow<'t, str>),
    Array,
    Object,
}

#[derive(Clone)]
pub(super) struct Json<'t> {
    text: &'t JsonText<'t>,
    token: Token<'t>,
    start: usize,
    /// The position after the value. For an array or object, this is `None` until all of its
    /// contents have been read.
    end: Cell<Option<usize>>,
}

impl<'t> Json<'t> {
    /// Returns the top-level value of `text`, which must be an object.
    pub fn root(text: &'t JsonText<'t>) -> Result<Self> {
        let start = if text.bytes.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
        let mut scanner = Scanner::new(text, start);
        if scanner.peek() != Some(b'{') {
            return Err(scanner.unexpected("a JSON object"));
        }
        Self::at(text, &mut scanner)
    }

    pub fn expect_nothing_after(&self) -> Result<()> {
        let mut scanner = Scanner::new(self.text, self.start);
        self.pass(&mut scanner)?;
        match scanner.peek() {
            None => Ok(()),
            Some(_) => Err(scanner.unexpected("the end of the text")),
        }
    }

    /// Reads the next value. For an array or object, the scanner stays at the opening bracket.
    #[inline(always)]
    fn at(text: &'t JsonText<'t>, scanner: &mut Scanner<'t>) -> Result<Self> {
        let first = scanner.peek();
        let start = scanner.position;
        let token = match first {
            Some(b'{') => Token::Object,
            Some(b'[') => Token::Array,
            Some(b'"' | b'\'') => Token::String(scanner.string()?),
            _ => Token::Word(scanner.word("a JSON value")?),
        };
        let end = (scanner.position > start).then_some(scanner.position);
        Ok(Self { text, token, start, end: Cell::new(end) })
    }

    /// Moves the scanner past this value.
    #[inline(always)]
    fn pass(&self, scanner: &mut Scanner<'t>) -> Result<()> {
        match self.end.get() {
            Some(end) => scanner.position = end,
            None => scanner.skip(0)?,
        }
        Ok(())
    }
}

/// Interprets an unquoted word as a number, a boolean, a null or a name.
fn word_item(word: &[u8]) -> Result<Item<'_>> {
    let word = str::from_utf8(word).unwrap_or_default();
    let is_numeric =
        word.trim_start_matches(['-', '+', '.']).starts_with(|first: char| first.is_ascii_digit());
    match parse_literal(word) {
        Some(item) => Ok(item),
        None if word == "null" => Ok(Item::Null),
        None if !is_numeric => Ok(Item::Text(word)),
        None if word.parse::<f64>().is_ok() => {
            Err(error!(Format, "the number {} is too large", quoted(word)))
        }
        None => Err(error!(Format, "expected a JSON value, found {}", quoted(word))),
    }
}

impl Input for Json<'_> {
    const LENIENT: bool = true;

    #[inline(always)]
    fn item(&self) -> Result<Item<'_>> {
        Ok(match &self.token {
            Token::Word(word) => word_item(word).map_err(|error| self.locate(error))?,
            Token::String(text) => Item::Text(text),
            Token::Array => Item::List,
            Token::Object => Item::Map,
        })
    }

    #[inline(always)]
    fn fast_int(&self) -> Option<i64> {
        if let Token::Word(word) = self.token { plain_integer(word) } else { None }
    }

    #[inline(always)]
    fn fast_text(&self) -> Option<&str> {
        if let Token::String(text) = &self.token { Some(text) } else { None }
    }

    #[inline(always)]
    fn is_plain_map(&self) -> bool {
        matches!(self.token, Token::Object)
    }

    fn is_bare_word(&self) -> bool {
        matches!(self.token, Token::Word(_))
    }

    #[inline]
    fn elements(&self, mut visit: impl FnMut(&Self) -> Result<()>) -> Result<()> {
        let mut scanner = Scanner::new(self.text, self.start);
        scanner.sequence(b']', |scanner| {
            let element = Self::at(self.text, scanner)?;
            visit(&element)?;
            element.pass(scanner)
        })?;
        self.end.set(Some(scanner.position));
        Ok(())
    }

    #[inline]
    fn entries(&self, mut visit: impl FnMut(&str, &Self) -> Result<()>) -> Result<()> {
        let mut scanner = Scanner::new(self.text, self.start);
        scanner.sequence(b'}', |scanner| {
            let key = scanner.key()?;
            let value = Self::at(self.text, scanner)?;
            visit(&key, &value)?;
            value.pass(scanner)
        })?;
        self.end.set(Some(scanner.position));
        Ok(())
    }

    fn describe(&self) -> String {
        match &self.token {
            Token::Word(word) => word[..word.len().min(48)].escape_ascii().to_string(),
            Token::String(text) => format!("the string {}", quoted(text)),
            Token::Array => "an array".to_owned(),
            Token::Object => "an object".to_owned(),
        }
    }

    fn locate(&self, error: Error) -> Error {
        error.at(self.start)
    }
}
