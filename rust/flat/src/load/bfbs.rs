//! Reads a compiled schema (`.bfbs`), which is itself a FlatBuffer.

use foldhash::HashMap;
use once_cell::race::OnceBox;
use ttflat_support::{Result, cancel, error, quoted};

use super::check::{self, StructLayouts};
use super::fbs::parse_size;
use super::model::{
    Body, Count, Declaration, Declarations, DefaultValue, Element, Field, Member, TypeId,
};
use crate::framing::Framing;
use crate::read::{self, Table, Value};
use crate::schema::limits::{MAX_NAME_LENGTH, MAX_NAMESPACE_DEPTH, MAX_ROWS, MAX_TYPES};
use crate::schema::{Conventions, Layout, Scalar};

/// The parts of a compiled schema that decide a layout.
const LISTING: &str = "\
table Schema
  objects [Object]
  enums [Enum]
  identifier string
  -
  root Object
  -
  features u64
table Object
  name string
  fields [Field]
  is_struct bool
  align i32
  size i32
table Field
  name string
  type Type
  slot u16
  offset u16
  int_default i64
  float_default f64
  is_deprecated bool
  is_required bool
  is_key bool
  attributes [Attribute]
  -
  is_optional bool
  -
  is_64_bit bool
table Enum
  name string
  members [Member]
  is_union bool
  type Type
  attributes [Attribute]
table Member
  name string
  value i64
  -
  type Type
table Type
  code u8
  element_code u8
  index i32 = -1
  length u16
table Attribute
  name string
  value string";

// The codes of types. The scalars follow each other in the order of `Scalar::ALL`.
const NONE: i64 = 0;
const TAG: i64 = 1;
const FIRST_SCALAR: i64 = 2;
const STRING: i64 = 13;
const VECTOR: i64 = 14;
const OBJECT: i64 = 15;
const UNION: i64 = 16;
const ARRAY: i64 = 17;
const VECTOR_64: i64 = 18;

/// The bit of `Schema.features` that is set if any string or vector has a default.
const HAS_VECTOR_DEFAULTS: i64 = 8;

/// The position of the offset to the root table, which the identifier follows.
fn root_offset(bytes: &[u8]) -> Option<usize> {
    [0, 4].into_iter().find(|&start| bytes.get(start + 4..start + 8) == Some(b"BFBS"))
}

/// Whether `bytes` start as a compiled schema does. Text can have the identifier's letters in the
/// same place, but has no zero byte before them.
pub(super) fn is_compiled(bytes: &[u8]) -> bool {
    root_offset(bytes).is_some_and(|start| bytes[..start + 4].contains(&0))
}

/// Reads the compiled schema at the start of `bytes`. It may have a size prefix, and any bytes may
/// follow it.
///
/// flatc records no default for a string, and records 0 for a `u64` default above `i64::MAX`. Only
/// the `.fbs` has those defaults.
pub fn read_bfbs(bytes: &[u8]) -> Result<Declarations> {
    let schema = verified(bytes)?;
    let mut reader = Reader {
        elements_left: schema.buffer().len() / 4,
        rows: 0,
        objects: Vec::new(),
        enums: Vec::new(),
        by_name: HashMap::default(),
        by_short_name: HashMap::default(),
        has_vector_defaults: int(schema, "features")? & HAS_VECTOR_DEFAULTS != 0,
        all: Declarations::default(),
    };
    reader.objects = reader.tables(schema, "objects")?;
    reader.enums = reader.tables(schema, "enums")?;
    if reader.objects.len() + reader.enums.len() > MAX_TYPES {
        return Err(check::too_many_types().at(schema.position()));
    }
    reader.declare_all()?;
    reader.root(schema)?;
    let structs = check::finish(&mut reader.all)?;
    reader.compare_structs(&structs)?;
    Ok(reader.all)
}

fn verified(bytes: &[u8]) -> Result<Table<'_>> {
    static LAYOUT: OnceBox<Layout> = OnceBox::new();
    let layout = LAYOUT.get_or_try_init(|| {
        Layout::parse(LISTING.lines().collect(), Conventions::default()).map(Box::new)
    })?;
    let def = layout.table("Schema").expect("the listing declares this table");

    let start = root_offset(bytes).ok_or_else(|| {
        error!(Format, "expected a compiled schema, which has the identifier BFBS").at(4)
    })?;
    let (message, framing) = match start {
        0 => (bytes, Framing::Plain),
        _ => (read::first_message(bytes, Framing::SizePrefixed)?, Framing::SizePrefixed),
    };
    read::read_without_advice(message, def, framing, true)
}

fn int(table: Table<'_>, name: &str) -> Result<i64> {
    Ok(table.require(name)?.int().unwrap_or_default())
}

fn flag(table: Table<'_>, name: &str) -> Result<bool> {
    Ok(int(table, name)? != 0)
}

/// The bytes of a string field. Reading it as text would check all of it at each use, and many
/// tables can share one long string.
fn bytes<'a>(table: Table<'a>, name: &str) -> Result<&'a [u8]> {
    table.raw(table.def().field(name).expect("the listing declares this field"))
}

/// Reads a string field that is no longer than a name.
fn short_text<'a>(table: Table<'a>, name: &str) -> Result<&'a str> {
    if bytes(table, name)?.len() > MAX_NAME_LENGTH {
        return Err(check::name_too_long().at(table.position()));
    }
    Ok(table.text(name)?.unwrap_or_default())
}

/// Reads the name of `table`, which must be up to `most_parts` identifiers with dots between them.
/// Names are put into listings, JSON and terminal output without escaping.
fn name_of(table: Table<'_>, most_parts: usize) -> Result<&str> {
    let name = short_text(table, "name")?;
    let is_identifier = |part: &str| {
        part.starts_with(|first: char| !first.is_ascii_digit())
            && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    };
    if !name.splitn(most_parts, '.').all(is_identifier) {
        return Err(error!(Format, "expected a name, found {}", quoted(name)).at(table.position()));
    }
    Ok(name)
}

fn type_name(table: Table<'_>) -> Result<&str> {
    name_of(table, MAX_NAMESPACE_DEPTH + 1)
}

fn type_of(table: Table<'_>) -> Result<Table<'_>> {
    let found = table.require("type")?.table();
    found.ok_or_else(|| error!(Format, "expected a type, found none").at(table.position()))
}

fn scalar(code: i64) -> Result<Scalar> {
    let found = usize::try_from(code - FIRST_SCALAR).ok().and_then(|index| Scalar::ALL.get(index));
    found.copied().ok_or_else(|| error!(Format, "the type code {code} is not valid here"))
}

/// The code of a field's type, or of its elements if it has several.
fn element_code(ty: Table<'_>) -> Result<i64> {
    match int(ty, "code")? {
        VECTOR | ARRAY | VECTOR_64 => int(ty, "element_code"),
        code => Ok(code),
    }
}

/// The id of an object is its index, and the ids of the enums follow those of the objects.
struct Reader<'a> {
    /// How many more elements of vectors may be read. Each takes 4 bytes unless it is shared.
    elements_left: usize,
    rows: usize,
    objects: Vec<Table<'a>>,
    enums: Vec<Table<'a>>,
    by_name: HashMap<&'a str, TypeId>,
    /// The objects by the last part of their name, with `None` where several have the same.
    by_short_name: HashMap<&'a str, Option<TypeId>>,
    has_vector_defaults: bool,
    all: Declarations,
}

impl<'a> Reader<'a> {
    fn tables(&mut self, table: Table<'a>, name: &str) -> Result<Vec<Table<'a>>> {
        cancel::tick()?;
        let count = table.require(name)?.vector().map_or(0, |vector| vector.len());
        self.elements_left = self.elements_left.checked_sub(count).ok_or_else(|| {
            error!(Limit, "shared tables make this schema larger than its bytes can hold")
                .at(table.position())
        })?;
        table.tables(name)
    }

    fn count_row(&mut self) -> Result<()> {
        self.rows += 1;
        if self.rows > MAX_ROWS { Err(check::too_many_rows()) } else { Ok(()) }
    }

    fn declare_all(&mut self) -> Result<()> {
        for (id, &object) in self.objects.iter().enumerate() {
            let name = type_name(object)?;
            self.by_name.insert(name, id);
            let short_name = name.rsplit_once('.').map_or(name, |(_, last)| last);
            self.by_short_name.entry(short_name).and_modify(|id| *id = None).or_insert(Some(id));
        }
        // The enums come first, because reading a field needs to know what its enum is.
        let enums = self.objects.len()..self.objects.len() + self.enums.len();
        for id in enums.chain(0..self.objects.len()) {
            let enum_index = id.checked_sub(self.objects.len());
            let table = enum_index.map_or_else(|| self.objects[id], |index| self.enums[index]);
            let (name, place) = (type_name(table)?, table.position());
            let body = match enum_index {
                Some(_) => self.enumeration(table),
                None => self.object(name, table),
            };
            let body = body.map_err(|error| error.in_field(name.to_owned()).at(place))?;
            self.all.types.insert(id, Declaration { name: name.to_owned(), place, body });
        }
        Ok(())
    }

    fn root(&mut self, schema: Table<'a>) -> Result<()> {
        if let Some(root) = schema.require("root")?.table() {
            let name = type_name(root)?;
            let body = self.by_name.get(name).and_then(|&id| self.all.body(Element::Declared(id)));
            if !matches!(body, Some(Body::Table { .. })) {
                let error = error!(Format, "the root type {name} is not a table of this schema");
                return Err(error.at(root.position()));
            }
            self.all.root = Some(name.to_owned());
        }
        self.all.identifier = match bytes(schema, "identifier")? {
            [] => None,
            found => Some(found.try_into().map_err(|_| {
                error!(Format, "expected a file identifier of 4 bytes, found {}", found.len())
                    .at(schema.position())
            })?),
        };
        Ok(())
    }

    fn enumeration(&mut self, table: Table<'a>) -> Result<Body> {
        let is_union = flag(table, "is_union")?;
        let base = match int(type_of(table)?, "code")? {
            TAG if is_union => Scalar::U8,
            code => scalar(code)?,
        };
        let mut members = Vec::new();
        for member in self.tables(table, "members")? {
            let (name, place) = (name_of(member, 1)?, member.position());
            let value = widen(base, int(member, "value")?);
            let mut element = None;
            if is_union {
                if (name, value) == ("NONE", 0) {
                    continue;
                }
                let ty = type_of(member)?;
                element = Some(match int(ty, "code")? {
                    STRING => Element::String,
                    OBJECT => self.object_at(ty)?,
                    _ => return Err(error!(Format, "{name} is not a table, struct or string")),
                });
            }
            self.count_row()?;
            members.push(Member { name: name.to_owned(), place, value, element });
        }
        check::sort_members(&mut members);
        if is_union {
            return Ok(Body::Union { members, base });
        }
        let mut is_flags = false;
        for attribute in self.tables(table, "attributes")? {
            is_flags |= bytes(attribute, "name")? == b"bit_flags";
        }
        Ok(Body::Enum { members, base, is_flags })
    }

    fn object_at(&self, ty: Table<'a>) -> Result<Element> {
        let index = int(ty, "index")?;
        let id = usize::try_from(index).ok().filter(|&id| id < self.objects.len());
        id.map(Element::Declared)
            .ok_or_else(|| error!(Format, "there is no table or struct with the index {index}"))
    }

    fn element(&self, ty: Table<'a>) -> Result<Element> {
        let (code, index) = (element_code(ty)?, int(ty, "index")?);
        match (code, usize::try_from(index)) {
            (STRING, _) => Ok(Element::String),
            (OBJECT, _) => self.object_at(ty),
            (NONE, _) | (_, Err(_)) => scalar(code).map(Element::Scalar),
            (_, Ok(position)) => {
                let element = Element::Declared(self.objects.len() + position);
                match self.all.body(element) {
                    Some(Body::Union { .. }) if matches!(code, TAG | UNION) => Ok(element),
                    Some(&Body::Enum { base, .. }) if scalar(code)? == base => Ok(element),
                    _ => Err(error!(Format, "there is no such enum or union at the index {index}")),
                }
            }
        }
    }

    fn object(&mut self, owner: &str, table: Table<'a>) -> Result<Body> {
        let is_struct = flag(table, "is_struct")?;
        let mut rows = Vec::new();
        for row in self.tables(table, "fields")? {
            rows.push((int(row, "slot")? as usize, row));
        }
        rows.sort_by_key(|row| row.0);

        let mut fields = Vec::new();
        let mut tag = None;
        for (expected, (slot, row)) in rows.into_iter().enumerate() {
            let place = row.position();
            if slot != expected || !is_struct && int(row, "offset")? as usize != 4 + 2 * slot {
                let error = error!(Format, "expected exactly one field in the slot {expected}");
                return Err(error.at(place));
            }
            let ty = type_of(row)?;
            let count = match int(ty, "code")? {
                VECTOR => Count::Vector,
                ARRAY => Count::Array(int(ty, "length")? as usize),
                _ => Count::One,
            };
            if int(ty, "code")? == VECTOR_64 || flag(row, "is_64_bit")? {
                return Err(check::has_64_bit_offsets(owner, name_of(row, 1)?).at(place));
            }
            let element = self.element(ty).map_err(|error| error.at(place))?;
            let code = element_code(ty)?;
            if tag.take() != (code == UNION).then_some((element, count)) {
                return Err(error!(Format, "expected each union to follow its tag").at(place));
            }
            if code == TAG {
                tag = Some((element, count));
            } else {
                let field = self.field(owner, row, element, count, is_struct);
                fields.push(field.map_err(|error| error.at(place))?);
            }
        }
        if tag.is_some() {
            return Err(error!(Format, "expected a union after the last tag"));
        }
        let align = Some(int(table, "align")?.max(0) as usize);
        Ok(if is_struct { Body::Struct { fields, align } } else { Body::Table { fields } })
    }

    fn field(
        &mut self,
        owner: &str,
        row: Table<'a>,
        element: Element,
        count: Count,
        is_in_struct: bool,
    ) -> Result<Field> {
        self.count_row()?;
        let mut field = Field {
            name: name_of(row, 1)?.to_owned(),
            place: row.position(),
            element,
            count,
            slot: int(row, "slot")? as usize,
            default: DefaultValue::Implied,
            is_deprecated: flag(row, "is_deprecated")?,
            is_required: !is_in_struct && flag(row, "is_required")?,
            is_key: flag(row, "is_key")?,
            align: None,
            nested: None,
            hash: None,
        };
        if !is_in_struct {
            field.default = self.default(row, &field)?;
        }
        for attribute in self.tables(row, "attributes")? {
            let value = || short_text(attribute, "value");
            match bytes(attribute, "name")? {
                b"force_align" if count == Count::Vector => {
                    field.align = Some(parse_size("force_align", value()?)?);
                }
                b"hash" => field.hash = Some(check::hash_function(value()?)?),
                b"nested_flatbuffer" => field.nested = self.nested_root(owner, value()?)?,
                _ => {}
            }
        }
        Ok(field)
    }

    fn default(&self, row: Table<'a>, field: &Field) -> Result<DefaultValue> {
        let is_optional = flag(row, "is_optional")?;
        Ok(match (field.count, self.all.scalar(field.element), row.require("float_default")?) {
            // An old flatc marks no field as optional, and does not set the feature's bit either.
            (Count::Vector, ..) if self.has_vector_defaults && !is_optional => {
                DefaultValue::EmptyVector
            }
            (Count::One, Some(_), _) if is_optional => DefaultValue::Null,
            (Count::One, Some(scalar), Value::Float(value)) if scalar.is_float() => {
                check::float_default(scalar, value)
            }
            (Count::One, Some(scalar), _) => {
                check::int_default(scalar, widen(scalar, int(row, "int_default")?))?
            }
            _ => DefaultValue::Implied,
        })
    }

    /// Finds the root of a `nested_flatbuffer`, which is recorded only as the schema spelled it.
    /// Returns `None` if the name could mean several types.
    fn nested_root(&self, owner: &str, name: &str) -> Result<Option<TypeId>> {
        let scopes = owner.rmatch_indices('.').map(|(dot, _)| &owner[..=dot]).chain([""]);
        let in_scope =
            scopes.filter_map(|scope| self.by_name.get(&*format!("{scope}{name}"))).next();
        // flatc binds a name that is used before its declaration to a type of any namespace.
        in_scope.map(|&id| Some(id)).or_else(|| self.by_short_name.get(name).copied()).ok_or_else(
            || error!(Format, "the root of a nested_flatbuffer, {}, is not declared", quoted(name)),
        )
    }

    /// Checks that each struct records the size and offsets that follow from its fields.
    fn compare_structs(&self, structs: &StructLayouts) -> Result<()> {
        for (id, &object) in self.objects.iter().enumerate() {
            let Some(layout) = structs.get(&id) else { continue };
            let mut is_equal = int(object, "size")? == layout.size as i64;
            for field in object.tables("fields")? {
                let offset = int(field, "offset")? as usize;
                is_equal &= layout.offsets.get(int(field, "slot")? as usize) == Some(&offset);
            }
            if !is_equal {
                let name = type_name(object)?;
                let error =
                    error!(Format, "the size and offsets of {name} do not follow from its fields");
                return Err(error.at(object.position()));
            }
        }
        Ok(())
    }
}

/// The value of an integer of the type `scalar`, which a compiled schema stores as an `i64`.
fn widen(scalar: Scalar, stored: i64) -> i128 {
    if scalar == Scalar::U64 { (stored as u64).into() } else { stored.into() }
}
