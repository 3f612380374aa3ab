//! Reads the names and the places in source files that an MLIR location holds.

use std::borrow::Cow;

use super::attributes::unescaped;
use super::syntax::split_name;

/// The text of a location, such as `loc("jit(f)/add"("model.py":7:4))`.
#[derive(Clone, Copy)]
pub struct Location<'a>(pub &'a str);

/// A name in a location, or a file with a line.
pub struct LocationPart<'a> {
    pub text: Cow<'a, str>,
    pub line: Option<&'a str>,
}

impl<'a> Location<'a> {
    /// The names and files, from the innermost call outward.
    pub fn parts(self) -> impl Iterator<Item = LocationPart<'a>> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let (text, after) = split_name(&rest[rest.find('"')?..]).ok()?;
            rest = after;
            let digits = |own: &'a str| &own[..own.bytes().take_while(u8::is_ascii_digit).count()];
            let line = after.strip_prefix(':').map(digits).filter(|line| !line.is_empty());
            Some(LocationPart { text: unescaped(text).unwrap_or(text.into()), line })
        })
    }

    /// The name that the front end gave to the operation, such as `jit(f)/add`. A location that
    /// quotes nothing is its own scope, unless it is unknown.
    pub fn scope(self) -> Option<String> {
        if !self.0.contains('"') {
            return (!matches!(self.0, "" | "loc(unknown)")).then(|| self.0.to_owned());
        }
        let mut names = self.parts().filter(|part| part.line.is_none()).map(|part| part.text);
        let first = names.next()?;
        // In a function that JAX inlined, the first name is relative to the scope of the call.
        let is_inlined = self.0.starts_with("loc(callsite(");
        Some(match names.find(|name| is_inlined && name.contains('/')) {
            Some(caller) => format!("{caller}/{first}"),
            None => first.into_owned(),
        })
    }

    /// The innermost file's name, without its folders, and the line in it, such as `model.py:7`.
    pub fn file_and_line(self) -> Option<String> {
        let (path, line) = self.parts().find_map(|part| Some((part.text, part.line?)))?;
        Some(format!("{}:{line}", path.rsplit('/').next()?))
    }
}

/// Appends `text` with the escapes that it needs inside the quotes of an MLIR string.
pub fn push_escaped(out: &mut String, text: &str) {
    for character in text.chars() {
        match character {
            '\\' => out.push_str("\\\\"),
            '"' | '\0'..' ' => out.push_str(&format!("\\{:02X}", u32::from(character))),
            _ => out.push(character),
        }
    }
}
