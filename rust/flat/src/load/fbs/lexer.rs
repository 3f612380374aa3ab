//! Splits the text of a schema into tokens.

use std::fmt;

use ttflat_support::{Error, Result, cancel, error, quoted};

use super::sources::Source;
use crate::load::check;
use crate::schema::limits::MAX_NAME_LENGTH;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    /// An identifier or a keyword.
    Word(&'a str),
    /// A number as it is written, or a word with a sign such as `-inf`.
    Number(&'a str),
    /// The value of a string literal.
    Text(String),
    Symbol(char),
    End,
}

impl fmt::Display for Token<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Word(text) | Self::Number(text) => f.write_str(&quoted(text)),
            Self::Text(text) => write!(f, "the string {}", quoted(text)),
            Self::Symbol(symbol) => write!(f, "\"{symbol}\""),
            Self::End => f.write_str("the end of the file"),
        }
    }
}

/// The tokens of one file, with one token of lookahead.
pub(super) struct Lexer<'a> {
    /// The next token.
    pub token: Token<'a>,
    /// The place of the next token.
    pub place: usize,
    /// The text after the next token.
    rest: &'a str,
    /// The place of the end of the file.
    end: usize,
}

fn is_word_part(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a Source) -> Result<Self> {
        let end = source.start + source.text.len();
        let mut lexer = Self { token: Token::End, place: source.start, rest: &source.text, end };
        lexer.advance()?;
        Ok(lexer)
    }

    /// Moves past the next token, and returns it.
    pub fn advance(&mut self) -> Result<Token<'a>> {
        cancel::tick()?;
        self.skip_blanks()?;
        self.place = self.here();
        let token = self.scan().map_err(|error| error.at(self.place))?;
        Ok(std::mem::replace(&mut self.token, token))
    }

    /// The error for a next token that is not what the grammar needs.
    pub fn unexpected(&self, expected: impl fmt::Display) -> Error {
        error!(Format, "expected {expected}, found {}", self.token).at(self.place)
    }

    /// Moves past the next token if it is `symbol`, and returns whether it was.
    pub fn accept(&mut self, symbol: char) -> Result<bool> {
        let is_next = self.token == Token::Symbol(symbol);
        if is_next {
            self.advance()?;
        }
        Ok(is_next)
    }

    pub fn expect(&mut self, symbol: char) -> Result<()> {
        if self.accept(symbol)? { Ok(()) } else { Err(self.unexpected(Token::Symbol(symbol))) }
    }

    /// Reads an identifier. `what` describes it in an error.
    pub fn word(&mut self, what: &str) -> Result<&'a str> {
        let Token::Word(word) = self.token else { return Err(self.unexpected(what)) };
        self.advance()?;
        Ok(word)
    }

    /// Reads identifiers with dots between them.
    pub fn dotted_name(&mut self, what: &str) -> Result<String> {
        let place = self.place;
        let mut name = self.word(what)?.to_owned();
        while self.accept('.')? {
            name.push('.');
            name.push_str(self.word("a name after the dot")?);
            if name.len() > MAX_NAME_LENGTH {
                return Err(check::name_too_long().at(place));
            }
        }
        Ok(name)
    }

    /// Reads a string literal.
    pub fn text(&mut self, what: &str) -> Result<String> {
        let Token::Text(text) = &mut self.token else { return Err(self.unexpected(what)) };
        let text = std::mem::take(text);
        self.advance()?;
        Ok(text)
    }

    fn here(&self) -> usize {
        self.end - self.rest.len()
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        taken
    }

    fn next_character(&mut self) -> Option<char> {
        self.rest.chars().next().inspect(|character| _ = self.take(character.len_utf8()))
    }

    fn skip_blanks(&mut self) -> Result<()> {
        loop {
            self.rest = self.rest.trim_ascii_start();
            if self.rest.starts_with("//") {
                self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest);
            } else if let Some(comment) = self.rest.strip_prefix("/*") {
                let unclosed = || error!(Format, "this comment is never closed").at(self.here());
                self.rest = comment.split_once("*/").ok_or_else(unclosed)?.1;
            } else {
                return Ok(());
            }
        }
    }

    fn scan(&mut self) -> Result<Token<'a>> {
        match self.rest.as_bytes() {
            [] => Ok(Token::End),
            [b'"' | b'\'', ..] => self.string().map(Token::Text),
            [b'0'..=b'9' | b'+' | b'-', ..] | [b'.', b'0'..=b'9', ..] => Ok(self.number()),
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
                match self.rest.find(|next| !is_word_part(next)).unwrap_or(self.rest.len()) {
                    length if length > MAX_NAME_LENGTH => Err(check::name_too_long()),
                    length => Ok(Token::Word(self.take(length))),
                }
            }
            _ => match self.next_character().unwrap_or_default() {
                symbol if "{}()[],:;=.".contains(symbol) => Ok(Token::Symbol(symbol)),
                other => Err(error!(Format, "the character {other:?} is not allowed here")),
            },
        }
    }

    /// Takes all that could belong to a number. What the number means depends on its field's type.
    fn number(&mut self) -> Token<'a> {
        let continues = |pair: &[u8]| match pair {
            [b'e' | b'E' | b'p' | b'P', b'+' | b'-'] | [_, b'.'] => true,
            _ => is_word_part(pair[1].into()),
        };
        let length = 1 + self.rest.as_bytes().windows(2).take_while(|pair| continues(pair)).count();
        Token::Number(self.take(length))
    }

    fn string(&mut self) -> Result<String> {
        let quote = self.next_character();
        let mut bytes = Vec::new();
        loop {
            let place = self.here();
            match self.next_character() {
                None | Some('\n') => return Err(error!(Format, "this string is never closed")),
                next if next == quote => break,
                Some('\\') => self
                    .escape(&mut bytes)
                    .ok_or_else(|| error!(Format, "this escape sequence is not valid").at(place))?,
                Some(control @ ..' ') => {
                    return Err(error!(Format, "{control:?} must be escaped in a string").at(place));
                }
                Some(other) => bytes.extend(other.encode_utf8(&mut [0; 4]).as_bytes()),
            }
        }
        String::from_utf8(bytes).map_err(|_| error!(Format, "this string is not valid UTF-8"))
    }

    /// Reads what follows a backslash, and appends its value to `bytes`.
    fn escape(&mut self, bytes: &mut Vec<u8>) -> Option<()> {
        let character = match self.next_character()? {
            'b' => '\x08',
            'f' => '\x0c',
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            same @ ('"' | '\'' | '\\' | '/') => same,
            'x' => return self.hex_digits(2).map(|byte| bytes.push(byte as u8)),
            'u' => match self.hex_digits(4)? {
                high @ 0xd800..0xdc00 => {
                    self.rest = self.rest.strip_prefix("\\u")?;
                    char::decode_utf16([high, self.hex_digits(4)?]).next()?.ok()?
                }
                unit => char::from_u32(unit.into())?,
            },
            _ => return None,
        };
        bytes.extend(character.encode_utf8(&mut [0; 4]).as_bytes());
        Some(())
    }

    fn hex_digits(&mut self, count: usize) -> Option<u16> {
        (0..count)
            .try_fold(0, |sum, _| Some(sum << 4 | self.next_character()?.to_digit(16)? as u16))
    }
}
