//! Reads a *listing*, the text form of a [`Layout`]. `docs/architecture.md` gives the syntax.

use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};
use ttflat_support::{Result, error, quoted};

use super::hash::StringHash;
use super::layout::Layout;
use super::limits::{
    MAX_MEMBERS, MAX_STRUCT_BYTES, MAX_STRUCT_DEPTH, MAX_TABLE_BYTES, MAX_TYPES, MAX_VECTOR_ALIGN,
};
use super::scalar::Scalar;
use super::types::{
    ArrayDef, Contents, EnumDef, Field, StructDef, StructField, TableDef, Type, UnionDef,
    short_name,
};
use crate::framing::Framing;

/// What the owner of a schema decides, and a listing does not say.
#[derive(Clone, Copy)]
pub struct Conventions<'a> {
    /// The tables that are the roots of files.
    pub roots: &'a [Root<'a>],
    /// The default framing of a single message.
    pub framing: Framing,
    /// The value of [`TableDef::merges_equal_objects`].
    pub merges_equal_objects: bool,
    /// The value of [`EnumDef::is_open`] for enums and flags.
    pub has_open_enums: bool,
    /// The error message for reading a field that has the type `?`.
    pub unknown: &'static &'static str,
}

/// FlatBuffers' own conventions, for a schema with no root.
impl Default for Conventions<'_> {
    fn default() -> Self {
        Self {
            roots: &[],
            framing: Framing::Plain,
            merges_equal_objects: false,
            has_open_enums: true,
            unknown: &"the type of this field is not known",
        }
    }
}

/// A table that is the root of a file.
#[derive(Clone, Copy)]
pub struct Root<'a> {
    /// The table's qualified name.
    pub name: &'a str,
    /// The value of [`TableDef::identifier`].
    pub identifier: Option<[u8; 4]>,
    /// The value of [`TableDef::schema_id_slot`].
    pub schema_id_slot: Option<u16>,
}

/// The lines of a listing that declare one type.
struct Block {
    keyword: &'static str,
    name: &'static str,
    /// The word after the name: the base type of an enum or union, or the alignment of a struct.
    base: &'static str,
    id: usize,
    rows: Vec<ListingRow>,
}

/// One field or member in a listing. It is an indented line of the form
/// `name [type] [attribute...] [= value]`.
struct ListingRow {
    name: &'static str,
    ty: &'static str,
    attributes: Vec<&'static str>,
    value: Option<&'static str>,
}

impl ListingRow {
    fn has(&self, attribute: &str) -> bool {
        self.attributes.contains(&attribute)
    }

    /// The value of an attribute of the form `name:value`. `prefix` is the name and the colon.
    fn attribute(&self, prefix: &str) -> Option<&'static str> {
        self.attributes.iter().find_map(|attribute| attribute.strip_prefix(prefix))
    }

    /// The function in the attribute `hash:`, which must give integers of the size of `ty`.
    fn hash(&self, ty: Type) -> Result<Option<StringHash>> {
        let Some(name) = self.attribute("hash:") else { return Ok(None) };
        let is_integer =
            matches!(ty, Type::Scalar(scalar) if !scalar.is_float()) || matches!(ty, Type::Enum(_));
        let hash = StringHash::named(name).filter(|hash| is_integer && hash.size() == ty.size());
        hash.map(Some).ok_or_else(|| error!(Format, "{} is no hash for a {ty}", quoted(name)))
    }

    /// Whether the row is a key. Fails if values of the type `ty` have no order.
    fn is_key(&self, ty: Type) -> Result<bool> {
        let is_key = self.has("key");
        if is_key && ty.is_offset() && !matches!(ty, Type::String) {
            return Err(error!(Format, "a {ty} cannot be a key"));
        }
        Ok(is_key)
    }
}

struct Linker<'a> {
    conventions: Conventions<'a>,
    blocks: HashMap<&'static str, &'a Block>,
    types: HashMap<&'static str, Type>,
    /// The names of the tables and structs that have a key.
    keyed: HashSet<&'static str>,
    /// How deeply each resolved struct nests structs, counting itself.
    heights: HashMap<&'static str, usize>,
}

fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

impl Layout {
    /// Links the lines of a listing. The layout's definitions are never freed, so a caller that may
    /// meet the same listing again should cache the result.
    pub fn parse(lines: Vec<&'static str>, conventions: Conventions<'_>) -> Result<Self> {
        let blocks = split_blocks(&lines)?;
        let keyed = blocks.iter().filter(|block| block.rows.iter().any(|row| row.has("key")));
        let mut linker = Linker {
            conventions,
            blocks: blocks.iter().map(|block| (block.name, block)).collect(),
            types: HashMap::default(),
            keyed: keyed.map(|block| block.name).collect(),
            heights: HashMap::default(),
        };
        if linker.blocks.len() != blocks.len() || blocks.len() > MAX_TYPES {
            return Err(error!(Format, "expected at most {MAX_TYPES} types, each declared once"));
        }
        // `resolve` creates each table without its fields, which are added here. Two steps are
        // needed because tables may refer to each other.
        for block in &blocks {
            if let Type::Table(def) = linker.declared(block.name, 0)? {
                let fields = linker.fields(block).map_err(|error| error.in_table(block.name))?;
                let _never_set_before = def.contents.set(Contents::new(fields));
            }
        }
        Ok(Self { types: linker.types, lines })
    }
}

fn split_blocks(lines: &[&'static str]) -> Result<Vec<Block>> {
    let mut blocks: Vec<Block> = Vec::new();
    for line in lines {
        let (head, value) = match line.split_once('=') {
            Some((head, value)) => (head, Some(value.trim())),
            None => (*line, None),
        };
        let mut words = head.split_ascii_whitespace();
        let [first, second, third] = [(); 3].map(|()| words.next().unwrap_or_default());
        let id = blocks.len();
        match blocks.last_mut() {
            Some(block) if line.starts_with(' ') && (first == "-" || is_name(first)) => {
                let attributes = [third].into_iter().filter(|word| !word.is_empty()).chain(words);
                let attributes = attributes.collect();
                block.rows.push(ListingRow { name: first, ty: second, attributes, value });
            }
            _ if !line.starts_with(' ') && second.split('.').all(is_name) => {
                blocks.push(Block { keyword: first, name: second, base: third, id, rows: vec![] });
            }
            _ => return Err(error!(Format, "expected a declaration, found {}", quoted(line))),
        }
    }
    Ok(blocks)
}

/// Whether `name` is an identifier. Names are put into JSON, Python classes and terminal output
/// without escaping, so nothing else is allowed.
fn is_name(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

fn parse_number(scalar: Scalar, text: &str) -> Result<u64> {
    let bits = if scalar.is_float() {
        text.parse().ok().and_then(|value| scalar.encode_float(value))
    } else {
        text.parse().ok().and_then(|value| scalar.encode_int(value))
    };
    bits.ok_or_else(|| error!(Format, "expected a {}, found {}", scalar.name(), quoted(text)))
}

fn parse_align(text: &str) -> Result<usize> {
    let align = text
        .parse()
        .ok()
        .filter(|&align: &usize| align.is_power_of_two() && align <= MAX_VECTOR_ALIGN);
    align.ok_or_else(|| {
        error!(
            Format,
            "expected a power of two up to {MAX_VECTOR_ALIGN} as an alignment, found {}",
            quoted(text)
        )
    })
}

/// Parses the default of a string, which is in JSON's syntax, or the default `[]` of a vector.
fn default_text(ty: Type, text: &str) -> Result<&'static str> {
    match (ty, serde_json::from_str::<String>(text)) {
        (Type::String, Ok(text)) => Ok(text.leak()),
        (Type::Vector(_) | Type::Nested(_), _) if text == "[]" => Ok(""),
        _ => Err(error!(Format, "expected a default for a {ty}, found {}", quoted(text))),
    }
}

fn enum_def(block: &Block, base: Scalar, first: u64, is_open: bool) -> Result<EnumDef> {
    if block.rows.len() > MAX_MEMBERS {
        return Err(error!(Limit, "{} has more than {MAX_MEMBERS} members", block.name));
    }
    let mut members = Vec::with_capacity(block.rows.len());
    let mut next = first;
    for row in &block.rows {
        let value = row.value.map_or(Ok(next), |text| parse_number(base, text))?;
        members.push((row.name, value));
        next = value.wrapping_add(1) & (u64::MAX >> (64 - 8 * base.size()));
    }
    Ok(EnumDef {
        name: block.name,
        id: block.id,
        base,
        is_flags: block.keyword == "flags",
        is_open,
        members,
    })
}

impl Linker<'_> {
    /// Resolves the type of a row. A leading dot marks a declared type that has a scalar's name.
    fn resolve(&mut self, name: &'static str, depth: usize) -> Result<Type> {
        match Scalar::named(name) {
            Some(scalar) => Ok(Type::Scalar(scalar)),
            None if name == "string" => Ok(Type::String),
            None => self.declared(name.strip_prefix('.').unwrap_or(name), depth),
        }
    }

    fn declared(&mut self, name: &'static str, depth: usize) -> Result<Type> {
        if let Some(ty) = self.types.get(name) {
            return Ok(*ty);
        }
        let Some(&block) = self.blocks.get(name) else {
            return Err(error!(Format, "the type {} is not declared", quoted(name)));
        };
        // A union adds one level to the structs that it holds.
        if depth > MAX_STRUCT_DEPTH + 1 {
            return Err(nested_too_deeply(name));
        }
        let integer = Scalar::named(block.base).filter(|base| !base.is_float());
        let ty = match (block.keyword, integer) {
            ("enum" | "flags", Some(base)) => {
                Type::Enum(leak(enum_def(block, base, 0, self.conventions.has_open_enums)?))
            }
            ("struct", _) => Type::Struct(leak(self.struct_def(block, depth)?)),
            ("union", base) if base.is_some() || block.base.is_empty() => {
                Type::Union(leak(self.union_def(block, base.unwrap_or(Scalar::U8), depth)?))
            }
            ("table", _) => {
                let root = self.conventions.roots.iter().find(|root| root.name == name);
                Type::Table(leak(TableDef {
                    name: block.name,
                    id: block.id,
                    identifier: root.and_then(|root| root.identifier),
                    schema_id_slot: root.and_then(|root| root.schema_id_slot),
                    framing: self.conventions.framing,
                    merges_equal_objects: self.conventions.merges_equal_objects,
                    short_name: short_name(block.name),
                    contents: OnceLock::new(),
                    traits: Default::default(),
                }))
            }
            _ => {
                return Err(error!(Format, "{name} is not an enum, flags, struct, union or table"));
            }
        };
        self.types.insert(name, ty);
        Ok(ty)
    }

    /// Resolves the type of a struct's row, which may be a fixed array of the form `[TYPE:LENGTH]`.
    fn inline_type(&mut self, text: &'static str, depth: usize) -> Result<Type> {
        let Some((element, len)) = in_brackets(text).and_then(|inner| inner.split_once(':')) else {
            return self.resolve(text, depth);
        };
        let len = parse_number(Scalar::U16, len)? as usize;
        if len == 0 {
            return Err(error!(Format, "the array {text} has no elements"));
        }
        let element = self.resolve(element, depth)?;
        let (size, align) = (element.size().saturating_mul(len), element.align());
        Ok(Type::Array(leak(ArrayDef { element, len, size, align })))
    }

    fn struct_def(&mut self, block: &Block, depth: usize) -> Result<StructDef> {
        let mut size = 0_usize;
        let mut align = block.base.strip_prefix("align:").map_or(Ok(1), parse_align)?;
        let mut height = 1;
        let mut fields = Vec::new();
        for row in &block.rows {
            let ty = self.inline_type(row.ty, depth + 1)?;
            let element = ty.list_element().copied().unwrap_or(ty);
            if element.is_offset() {
                return Err(error!(Format, "the struct {} cannot hold a {ty}", block.name));
            }
            if let Type::Struct(inner) = element {
                height = height.max(1 + self.heights[inner.name]);
            }
            let offset = size.next_multiple_of(ty.align());
            let (is_key, hash) = (row.is_key(ty)?, row.hash(element)?);
            fields.push(StructField { name: row.name, ty, offset, is_key, hash });
            size = offset + ty.size();
            align = align.max(ty.align());
        }
        let size = size.next_multiple_of(align);
        if !(1..=MAX_STRUCT_BYTES).contains(&size) {
            return Err(error!(Limit, "{} must have 1 to {MAX_STRUCT_BYTES} bytes", block.name));
        }
        if height > MAX_STRUCT_DEPTH {
            return Err(nested_too_deeply(block.name));
        }
        self.heights.insert(block.name, height);
        Ok(StructDef { name: block.name, id: block.id, size, align, fields })
    }

    fn union_def(&mut self, block: &Block, base: Scalar, depth: usize) -> Result<UnionDef> {
        let types = block.rows.iter().map(|row| match self.resolve(row.ty, depth + 1)? {
            ty @ (Type::Table(_) | Type::Struct(_) | Type::String) => Ok(ty),
            other => Err(error!(
                Format,
                "{} holds {other}, which is not a table, a struct or a string", block.name
            )),
        });
        let types: Vec<_> = types.collect::<Result<_>>()?;
        let tags = enum_def(block, base, 1, false)?;
        if tags.position(0).is_some() {
            return Err(error!(Format, "no member of {} can have the tag 0", block.name));
        }
        let largest = tags.members.iter().map(|member| member.1).max().unwrap_or(0);
        let by_tag = (0..=largest.min(255)).map(|tag| Some(types[tags.position(tag)?])).collect();
        Ok(UnionDef { tags, types, by_tag })
    }

    fn fields(&mut self, block: &Block) -> Result<Vec<Field>> {
        let mut fields: Vec<Field> = Vec::with_capacity(block.rows.len());
        let mut slot = 0;
        let mut bytes = 0;
        for row in &block.rows {
            if row.name == "-" {
                slot += 1;
                bytes += 2;
            } else {
                let (tag, value) = self.field(block, row).map_err(|e| e.in_field(row.name))?;
                for field in tag.into_iter().chain([value]) {
                    bytes += 2 + field.ty.size();
                    fields.push(Field { slot, index: fields.len(), ..field });
                    slot += 1;
                }
            }
            if bytes > MAX_TABLE_BYTES {
                return Err(error!(Limit, "its fields take more than {MAX_TABLE_BYTES} bytes"));
            }
        }
        Ok(fields)
    }

    /// The field that a table's row declares. A union also has a field for its tag, which comes
    /// first.
    fn field(&mut self, block: &Block, row: &ListingRow) -> Result<(Option<Field>, Field)> {
        let tag_of = |ty| Field::plain(format!("{}_type", row.name).leak(), block.name, ty);
        if row.ty == "?" {
            let unknown = Type::Unknown(self.conventions.unknown);
            return Ok((Some(tag_of(unknown)), Field::plain(row.name, block.name, unknown)));
        }
        let is_vector = in_brackets(row.ty).is_some();
        let wrap = |ty| if is_vector { Type::Vector(leak(ty)) } else { ty };
        let element = self.resolve(in_brackets(row.ty).unwrap_or(row.ty), 0)?;
        let ty = match row.attribute("nested:").map(|root| self.resolve(root, 0)).transpose()? {
            None => wrap(element),
            Some(Type::Table(root)) if row.ty == "[u8]" => Type::Nested(root),
            Some(other) => return Err(error!(Format, "a {} cannot nest a {other}", row.ty)),
        };
        let (default, default_text) = match (ty, row.value) {
            (_, Some("null")) => (None, None),
            (Type::Scalar(base) | Type::Enum(&EnumDef { base, .. }), value) => {
                (Some(value.map_or(Ok(0), |text| parse_number(base, text))?), None)
            }
            (_, value) => (None, value.map(|text| default_text(ty, text)).transpose()?),
        };
        let is_sorted = match ty {
            Type::Vector(Type::Table(def)) => self.keyed.contains(def.name),
            Type::Vector(Type::Struct(def)) => self.keyed.contains(def.name),
            _ => false,
        };
        let forced_align = row.attribute("align:").map_or(Ok(4), parse_align)?;
        let field = Field {
            default,
            default_text,
            is_required: row.has("required") && default.is_none(),
            is_key: row.is_key(ty)?,
            is_sorted,
            vector_align: forced_align.max(element.align()).max(4),
            hash: row.hash(element)?,
            ..Field::plain(row.name, block.name, ty)
        };
        let Type::Union(def) = element else { return Ok((None, field)) };
        let vector_align = def.tags.base.size().max(4);
        Ok((Some(Field { vector_align, ..tag_of(wrap(Type::Tag(def))) }), field))
    }
}

fn in_brackets(text: &'static str) -> Option<&'static str> {
    text.strip_prefix('[')?.strip_suffix(']')
}

fn nested_too_deeply(name: &str) -> ttflat_support::Error {
    error!(Limit, "{name} is nested more than {MAX_STRUCT_DEPTH} deep")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &'static str) -> Result<Layout> {
        Layout::parse(text.lines().collect(), Conventions::default())
    }

    #[test]
    fn slots_offsets_and_defaults_follow_from_the_order() {
        let layout = parse(
            "table a.T\n  u [a.U]\n  -\n  s a.S\n  n i16 = -1\n  o f32 = null\n\
             union a.U\n  T a.T\nstruct a.S\n  x u8\n  y u64\n  z u16",
        );
        let table = layout.unwrap().table("a.T").unwrap();
        let fields: Vec<_> = table.fields().iter().map(|f| (f.name, f.slot, f.default)).collect();
        let expected = [
            ("u_type", 0, None),
            ("u", 1, None),
            ("s", 3, None),
            ("n", 4, Some(0xffff)),
            ("o", 5, None),
        ];
        assert_eq!(fields, expected);
        let ty = table.field("s").unwrap().ty;
        assert_eq!((ty.size(), ty.align()), (24, 8));
    }

    #[test]
    fn nonsense_is_refused_with_its_cause() {
        for (text, cause) in [
            ("table T\n  x Missing", "not declared"),
            ("struct S\n  s S", "nested"),
            ("struct S\n  s string", "cannot hold"),
            ("union U\n  A u8", "not a table"),
            ("table T\n  x u8 = 256", "expected a u8"),
            ("struct S\n  a [u8:0]", "no elements"),
            ("struct S\n  a [u64:9000]", "65535 bytes"),
            ("struct S align:3\n  a u8", "power of two"),
            ("table T\n  v [u8] key", "cannot be a key"),
            ("table T\n  v [u16] nested:T", "cannot nest"),
            ("table T\n  v u16 hash:fnv1_32", "no hash for a u16"),
            ("table T\n  s string = 3", "expected a default"),
            ("table T\ntable T", "declared once"),
            ("table T\n  a\"b u8", "expected a declaration"),
        ] {
            let error = parse(text).unwrap_err().to_string();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }
}
