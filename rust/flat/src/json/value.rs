//! A value of a JSON text, as [`Input`] for the builders. It is parsed while it is written.

use std::borrow::Cow;
use std::cell::Cell;

use ttflat_support::{Error, Result, error, quoted};

use super::scanner::{Scanner, Text};
use crate::write::{Input, Item, literal};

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
    text: &'t Text<'t>,
    token: Token<'t>,
    start: usize,
    /// Where it ends. For an array or object, that is known once it has been read.
    end: Cell<Option<usize>>,
}

impl<'t> Json<'t> {
    /// The object that a text is.
    pub fn root(text: &'t Text<'t>) -> Result<Self> {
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

    /// The next value. The scanner stays in front of an array or object.
    #[inline(always)]
    fn at(text: &'t Text<'t>, scanner: &mut Scanner<'t>) -> Result<Self> {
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

    /// Moves the scanner behind this value.
    #[inline(always)]
    fn pass(&self, scanner: &mut Scanner<'t>) -> Result<()> {
        match self.end.get() {
            Some(end) => scanner.position = end,
            None => scanner.skip(0)?,
        }
        Ok(())
    }
}

/// What a word outside quotes stands for.
fn word_item(word: &[u8]) -> Result<Item<'_>> {
    let word = str::from_utf8(word).unwrap_or_default();
    let is_numeric =
        word.trim_start_matches(['-', '+', '.']).starts_with(|first: char| first.is_ascii_digit());
    match literal::parse(word) {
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
    const FORGIVING: bool = true;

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
    fn quick_int(&self) -> Option<i64> {
        if let Token::Word(word) = self.token { literal::plain_integer(word) } else { None }
    }

    #[inline(always)]
    fn quick_text(&self) -> Option<&str> {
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
