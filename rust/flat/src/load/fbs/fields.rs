//! Parses tables and structs, with the types and defaults of their fields.

use foldhash::HashMap;
use ttflat_support::{Result, error, quoted};

use super::lexer::Token;
use super::numbers;
use super::parser::Parser;
use crate::load::check;
use crate::load::model::{Body, Count, Declaration, DefaultValue, Element, Field, TypeId};
use crate::schema::Scalar;
use crate::schema::limits::MAX_NAME_LENGTH;

/// The deepest nesting of conversion functions in a default, which is flatc's limit too.
const MAX_FUNCTION_DEPTH: usize = 64;

fn built_in_type(word: &str) -> Option<Element> {
    Some(Element::Scalar(match word {
        "bool" => Scalar::Bool,
        "byte" | "int8" => Scalar::I8,
        "ubyte" | "uint8" => Scalar::U8,
        "short" | "int16" => Scalar::I16,
        "ushort" | "uint16" => Scalar::U16,
        "int" | "int32" => Scalar::I32,
        "uint" | "uint32" => Scalar::U32,
        "long" | "int64" => Scalar::I64,
        "ulong" | "uint64" => Scalar::U64,
        "float" | "float32" => Scalar::F32,
        "double" | "float64" => Scalar::F64,
        "string" => return Some(Element::String),
        _ => return None,
    }))
}

impl Parser<'_> {
    /// Reads a table or struct, from after its keyword.
    pub fn object(&mut self, is_struct: bool) -> Result<()> {
        let place = self.lexer.place;
        let short_name = self.lexer.word("the name of a type")?;
        let id = self.schema.scope.declare_object(short_name).map_err(|error| error.at(place))?;
        let name = self.schema.scope.qualify(short_name);
        let attributes = self.attributes()?;
        self.lexer.expect('{')?;
        let mut rows = Vec::new();
        while !self.lexer.accept('}')? {
            let (field, slot) = self.field(&name)?;
            if is_struct {
                self.check_complete(&field, id)?;
            }
            rows.push((field, slot.filter(|_| !is_struct)));
        }
        let fields = self.assign_slots(rows)?;
        let body = if is_struct {
            Body::Struct { fields, align: attributes.size("force_align")? }
        } else {
            Body::Table { fields }
        };
        self.schema.all.types.insert(id, Declaration { name, place, body });
        Ok(())
    }

    /// Checks that a field of the struct `owner` is no forward reference.
    fn check_complete(&self, field: &Field, owner: TypeId) -> Result<()> {
        match field.element {
            Element::Declared(id)
                if id != owner && self.schema.all.body(field.element).is_none() =>
            {
                let name = &field.name;
                let error = error!(Format, "the type of {name} must be declared above its struct");
                Err(error.at(field.place))
            }
            _ => Ok(()),
        }
    }

    /// Puts fields in the order of their `id` attributes, if they have them, and numbers the slots.
    fn assign_slots(&self, mut rows: Vec<(Field, Option<usize>)>) -> Result<Vec<Field>> {
        if let Some((odd, _)) = rows.iter().find(|row| row.1.is_some() != rows[0].1.is_some()) {
            return Err(error!(Format, "either all fields or none must have an id").at(odd.place));
        }
        rows.sort_by_key(|row| row.1);
        let mut fields = Vec::with_capacity(rows.len());
        let mut next_slot = 0;
        for (mut field, id) in rows {
            let is_union = self.schema.all.is_union(field.element);
            field.slot = next_slot + usize::from(is_union);
            next_slot = field.slot + 1;
            if let Some(id) = id.filter(|&id| id != field.slot) {
                let Field { name, slot, place, .. } = field;
                let rule = match is_union {
                    true => "a union also takes the id before its own, for its tag",
                    false => "ids count from 0 without gaps or repeats",
                };
                let error = error!(Format, "expected the id {slot} for {name}, found {id}; {rule}");
                return Err(error.at(place));
            }
            fields.push(field);
        }
        Ok(fields)
    }

    /// Reads a field of the type `owner`, and returns it with the value of its `id` attribute.
    fn field(&mut self, owner: &str) -> Result<(Field, Option<usize>)> {
        let place = self.lexer.place;
        self.schema.count_row(place)?;
        let name = self.lexer.word("the name of a field, or \"}\"")?;
        self.lexer.expect(':')?;
        let (element, count) = self.field_type()?;
        let default = match self.lexer.accept('=')? {
            true => self.default(element, count)?,
            false => DefaultValue::Implied,
        };
        let attributes = self.attributes()?;
        self.lexer.expect(';')?;

        if attributes.has("offset64") || attributes.has("vector64") {
            return Err(check::has_64_bit_offsets(owner, name).at(place));
        }
        let is_vector = count == Count::Vector;
        if attributes.has("flexbuffer")
            && !(is_vector && self.schema.all.scalar(element) == Some(Scalar::U8))
        {
            return Err(error!(Format, "only a vector of ubyte can be a flexbuffer").at(place));
        }
        let nested = match attributes.get("nested_flatbuffer") {
            Some(root) if root.value.len() > MAX_NAME_LENGTH => {
                return Err(check::name_too_long().at(root.place));
            }
            Some(root) => Some(self.schema.scope.use_object(&root.value, root.place)?),
            None => None,
        };
        let field = Field {
            name: name.to_owned(),
            place,
            element,
            count,
            slot: 0,
            default,
            is_deprecated: attributes.has("deprecated"),
            is_required: attributes.has("required"),
            is_key: attributes.has("key"),
            align: if is_vector { attributes.size("force_align")? } else { None },
            nested,
            hash: attributes.parse("hash", check::hash_function)?,
        };
        self.check_enum_default(&field)?;
        Ok((field, attributes.size("id")?))
    }

    /// Reads a type that is not a vector or an array.
    pub fn element(&mut self) -> Result<Element> {
        if let Token::Word(word) = self.lexer.token
            && let Some(element) = built_in_type(word)
        {
            return self.lexer.advance().map(|_| element);
        }
        self.declared_type()
    }

    fn field_type(&mut self) -> Result<(Element, Count)> {
        if !self.lexer.accept('[')? {
            return Ok((self.element()?, Count::One));
        }
        if self.lexer.token == Token::Symbol('[') {
            let error = error!(Format, "vectors cannot be nested; put the inner one in a table");
            return Err(error.at(self.lexer.place));
        }
        let element = self.element()?;
        let mut count = Count::Vector;
        if self.lexer.accept(':')? {
            let Token::Number(text) = self.lexer.token else {
                return Err(self.lexer.unexpected("the length of the array"));
            };
            let length = numbers::parse_size("the length of an array", text);
            count = Count::Array(length.map_err(|error| error.at(self.lexer.place))?);
            self.lexer.advance()?;
        }
        self.lexer.expect(']')?;
        Ok((element, count))
    }

    fn default(&mut self, element: Element, count: Count) -> Result<DefaultValue> {
        let place = self.lexer.place;
        let default = match (count, self.schema.all.scalar(element)) {
            (Count::Vector, _) => match self.lexer.accept('[')? && self.lexer.accept(']')? {
                true => Ok(DefaultValue::EmptyVector),
                false => Err(error!(Format, "the only default of a vector is []")),
            },
            (Count::One, Some(scalar)) => self.scalar_default(element, scalar),
            (Count::One, None) if element == Element::String => {
                // flatc cannot tell the default "0" from none, and its readers give none.
                let text = self.lexer.text("a string")?;
                Ok(if text == "0" { DefaultValue::Implied } else { DefaultValue::Text(text) })
            }
            _ => Err(error!(
                Format,
                "only a scalar, a string, a vector or an enum that is declared above has a default"
            )),
        };
        default.map_err(|error| error.at(place))
    }

    /// Reads a number, a word or a string. All three mean the same as the value of a scalar.
    fn literal(&mut self) -> Result<String> {
        match self.lexer.token {
            Token::Word(text) | Token::Number(text) => {
                self.lexer.advance().map(|_| text.to_owned())
            }
            _ => self.lexer.text("a value"),
        }
    }

    fn scalar_default(&mut self, element: Element, scalar: Scalar) -> Result<DefaultValue> {
        let is_call = matches!(self.lexer.token, Token::Word(w) if numbers::function(w).is_some());
        if is_call && scalar.is_float() {
            return Ok(check::float_default(scalar, self.call()?));
        }
        let text = self.literal()?;
        let is_name = text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_');
        let value = match (&*text, scalar) {
            ("null", _) => return Ok(DefaultValue::Null),
            (_, Scalar::F32 | Scalar::F64) => {
                return Ok(check::float_default(scalar, numbers::parse_float(&text)?));
            }
            ("false", Scalar::Bool) => 0,
            ("true", Scalar::Bool) => 1,
            (_, Scalar::Bool) if is_name => {
                return Err(error!(Format, "expected true or false, found {}", quoted(&text)));
            }
            _ if is_name => self.members_value(element, &text)?,
            _ => numbers::parse_int(&text)?,
        };
        check::int_default(scalar, value)
    }

    /// Reads a call of conversion functions, such as `cos(rad(60))`, and returns its value.
    fn call(&mut self) -> Result<f64> {
        let mut functions = Vec::new();
        while let Token::Word(word) = self.lexer.token
            && let Some(function) = numbers::function(word)
        {
            if functions.len() == MAX_FUNCTION_DEPTH {
                return Err(error!(
                    Limit,
                    "functions are nested more than {MAX_FUNCTION_DEPTH} deep"
                ));
            }
            functions.push(function);
            self.lexer.advance()?;
            self.lexer.expect('(')?;
        }
        let mut value = numbers::parse_float(&self.literal()?)?;
        for function in functions.into_iter().rev() {
            self.lexer.expect(')')?;
            value = numbers::round_result(function(value));
        }
        Ok(value)
    }

    /// The bits of all the members that `names` lists. For a plain integer field, each name must
    /// have the form `ENUM.MEMBER`.
    fn members_value(&self, element: Element, names: &str) -> Result<i128> {
        let mut enums = HashMap::default();
        names.split(' ').try_fold(0, |bits, name| {
            let (id, member) = match (element, name.split_once('.')) {
                (Element::Declared(id), _) => (Some(id), name),
                (_, Some((owner, member))) if owner.len() <= MAX_NAME_LENGTH => (
                    *enums.entry(owner).or_insert_with(|| self.schema.scope.find_enum(owner)),
                    member,
                ),
                _ => (None, name),
            };
            let name = || quoted(name);
            let Some(values) = id.and_then(|id| self.schema.enum_values.get(&id)) else {
                return Err(error!(
                    Format,
                    "expected an integer or \"ENUM.MEMBER\", found {}",
                    name()
                ));
            };
            let value = values.get(member);
            Ok(bits
                | value.ok_or_else(|| error!(Format, "{} is not a member of the enum", name()))?)
        })
    }

    /// Checks that the default of an enum is a member. Flags may have any default.
    fn check_enum_default(&self, field: &Field) -> Result<()> {
        let Element::Declared(id) = field.element else { return Ok(()) };
        let Some(Body::Enum { members, is_flags, .. }) = self.schema.all.body(field.element) else {
            return Ok(());
        };
        let (name, owner) = (&field.name, &self.schema.all.types[&id].name);
        let value = match field.default {
            DefaultValue::Null if self.schema.enum_values[&id].contains_key("null") => {
                let error = error!(Format, "null is ambiguous here, as {owner} has such a member");
                return Err(error.at(field.place));
            }
            DefaultValue::Implied if field.count != Count::Vector => 0,
            DefaultValue::Int(value) => value,
            _ => return Ok(()),
        };
        if !is_flags && members.binary_search_by_key(&value, |member| member.value).is_err() {
            let error =
                error!(Format, "the default of {name}, {value}, is not a member of {owner}");
            return Err(error.at(field.place));
        }
        Ok(())
    }
}
