//! Parses the attributes in parentheses after a type, field or member.

use foldhash::HashMap;
use ttflat_support::{Result, error, quoted};

use super::lexer::Token;
use super::numbers;
use super::parser::Parser;

/// The attributes that need no declaration.
const BUILT_IN: [&str; 27] = [
    "bit_flags",
    "cpp_ptr_type",
    "cpp_ptr_type_get",
    "cpp_str_flex_ctor",
    "cpp_str_type",
    "cpp_type",
    "csharp_partial",
    "deprecated",
    "flexbuffer",
    "force_align",
    "hash",
    "id",
    "idempotent",
    "key",
    "native_custom_alloc",
    "native_default",
    "native_inline",
    "native_type",
    "native_type_pack_name",
    "nested_flatbuffer",
    "offset64",
    "original_order",
    "private",
    "required",
    "shared",
    "streaming",
    "vector64",
];

pub(super) struct Attribute {
    /// The text of the value. As in flatc, it is `0` if none is given.
    pub value: String,
    pub place: usize,
}

#[derive(Default)]
pub(super) struct Attributes(HashMap<String, Attribute>);

impl Attributes {
    pub fn get(&self, name: &str) -> Option<&Attribute> {
        self.0.get(name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// Converts the value of the attribute `name`, if the attribute is there.
    pub fn parse<T>(
        &self,
        name: &str,
        convert: impl FnOnce(&str) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(name).map(|found| convert(&found.value).map_err(|e| e.at(found.place))).transpose()
    }

    pub fn size(&self, name: &str) -> Result<Option<usize>> {
        self.parse(name, |value| numbers::parse_size(name, value))
    }
}

impl Parser<'_> {
    /// Reads the name of an attribute, which may be quoted.
    pub fn attribute_name(&mut self) -> Result<String> {
        match self.lexer.token {
            Token::Word(_) => self.lexer.word("an attribute").map(str::to_owned),
            _ => self.lexer.text("an attribute"),
        }
    }

    /// Reads a list of attributes, if one is next. Of two with the same name, the first counts.
    pub fn attributes(&mut self) -> Result<Attributes> {
        let mut attributes = Attributes::default();
        let mut has_more = self.lexer.accept('(')?;
        while has_more {
            let place = self.lexer.place;
            let name = self.attribute_name()?;
            if !BUILT_IN.contains(&&*name) && !self.schema.attributes.contains(&name) {
                let name = quoted(&name);
                let error = error!(Format, "{name} must first be declared with: attribute {name};");
                return Err(error.at(place));
            }
            let value = if self.lexer.accept(':')? { self.attribute_value()? } else { "0".into() };
            attributes.0.entry(name).or_insert(Attribute { value, place });
            has_more = self.lexer.accept(',')?;
            if !has_more {
                self.lexer.expect(')')?;
            }
        }
        Ok(attributes)
    }

    fn attribute_value(&mut self) -> Result<String> {
        match self.lexer.token {
            Token::Number(text) if numbers::parse_int(text).is_ok() => {
                self.lexer.advance().map(|_| text.to_owned())
            }
            _ => self.lexer.text("an integer or a string"),
        }
    }
}
