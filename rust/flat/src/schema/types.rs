//! The definitions of a schema's types, and how their values are stored.
//!
//! A definition is built once and lives as long as the process. Definitions can therefore refer to
//! one another directly, and a view needs only a table's definition.

use std::fmt;
use std::sync::OnceLock;

use once_cell::race::OnceBox;
use ttflat_support::{Error, error, quoted};

use super::hash::StringHash;
use super::names::{NameIndex, same_name};
use super::scalar::Scalar;
use crate::framing::Framing;

/// Strips the namespace from a qualified name, so that `acme.Point` becomes `Point`.
pub fn short_name(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

/// The type of a field or of a vector's elements.
#[derive(Clone, Copy, Debug)]
pub enum Type {
    /// A number or a `bool`.
    Scalar(Scalar),
    /// An enum, or a set of bit flags.
    Enum(&'static EnumDef),
    /// A struct, stored in place.
    Struct(&'static StructDef),
    /// A fixed number of scalars, enums or structs. Only a struct can have such a field.
    Array(&'static ArrayDef),
    /// UTF-8 text.
    String,
    /// A table.
    Table(&'static TableDef),
    /// A vector of bytes that holds a plain buffer, whose root is this table. A schema declares
    /// such a field with `nested_flatbuffer`.
    Nested(&'static TableDef),
    /// The tag of a union: the implied field `NAME_type`.
    Tag(&'static UnionDef),
    /// The value of a union. The preceding field holds the tag.
    Union(&'static UnionDef),
    /// A vector. Its elements are never vectors.
    Vector(&'static Type),
    /// A field whose type is not known, and which is therefore never read. The text is the error
    /// message for an attempt to read the field.
    Unknown(&'static &'static str),
}

impl Type {
    /// The number of bytes that a value takes inside its table or vector.
    #[inline]
    pub fn size(self) -> usize {
        match self {
            Self::Scalar(scalar) => scalar.size(),
            Self::Enum(def) => def.base.size(),
            Self::Struct(def) => def.size,
            Self::Array(def) => def.size,
            Self::Tag(def) => def.tags.base.size(),
            Self::Unknown(_) => 1,
            Self::String | Self::Table(_) | Self::Nested(_) | Self::Union(_) | Self::Vector(_) => 4,
        }
    }

    /// The alignment of a value inside its table or vector.
    #[inline]
    pub fn align(self) -> usize {
        match self {
            Self::Struct(def) => def.align,
            Self::Array(def) => def.align,
            _ => self.size(),
        }
    }

    /// Whether the table or vector stores an offset to the value, rather than the value itself.
    #[inline]
    pub fn is_offset(self) -> bool {
        matches!(
            self,
            Self::String | Self::Table(_) | Self::Nested(_) | Self::Union(_) | Self::Vector(_)
        )
    }

    /// The element type, if this is a vector, and otherwise this type.
    #[inline]
    pub fn element(self) -> Self {
        if let Self::Vector(element) = self { *element } else { self }
    }

    /// The element type, if this is a vector or a fixed array.
    #[inline]
    pub fn list_element(self) -> Option<&'static Self> {
        match self {
            Self::Vector(element) => Some(element),
            Self::Array(def) => Some(&def.element),
            _ => None,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scalar(scalar) => f.write_str(scalar.name()),
            Self::Enum(def) => f.write_str(def.name),
            Self::Struct(def) => f.write_str(def.name),
            Self::String => f.write_str("string"),
            Self::Array(def) => write!(f, "[{}:{}]", def.element, def.len),
            Self::Unknown(_) => f.write_str("?"),
            Self::Table(def) | Self::Nested(def) => f.write_str(def.name),
            Self::Tag(def) | Self::Union(def) => f.write_str(def.tags.name),
            Self::Vector(element) => write!(f, "[{element}]"),
        }
    }
}

/// An enum, a set of bit flags, or the tags of a union.
#[derive(Debug)]
pub struct EnumDef {
    /// The qualified name.
    pub name: &'static str,
    /// An id that is unique among the layout's types, and less than
    /// [`Layout::len`](super::Layout::len).
    pub id: usize,
    /// The integer type that stores the values.
    pub base: Scalar,
    /// Whether members are bits to be combined.
    pub is_flags: bool,
    /// Whether a stored number that no member has reads as that number. Otherwise it is an error.
    pub is_open: bool,
    /// Each member's name and wire value.
    pub members: Vec<(&'static str, u64)>,
}

impl EnumDef {
    /// Returns the index in `members` of the member that has this wire value.
    #[inline]
    pub fn position(&self, value: u64) -> Option<usize> {
        // Nearly every enum numbers its members consecutively, so try the index that this would
        // give before searching.
        let guess = value.wrapping_sub(self.members.first()?.1) as usize;
        match self.members.get(guess) {
            Some(member) if member.1 == value => Some(guess),
            _ => self.members.iter().position(|member| member.1 == value),
        }
    }

    /// Whether `bits` is the wire value of a member or, for flags, a combination of members.
    #[inline(always)]
    pub fn declares(&self, bits: u64) -> bool {
        if self.is_flags {
            return self.members.iter().fold(bits, |rest, member| rest & !member.1) == 0;
        }
        self.position(bits).is_some()
    }

    /// Returns the wire value of the member called `name`.
    #[inline(always)]
    pub fn value(&self, name: &str) -> Option<u64> {
        for &(member, value) in &self.members {
            if same_name(member, name) {
                return Some(value);
            }
        }
        None
    }

    /// The names of the flags that are set in `bits`.
    pub fn flags(&self, bits: u64) -> impl Iterator<Item = &'static str> {
        self.members.iter().filter(move |member| member.1 & bits != 0).map(|member| member.0)
    }
}

/// The definition of a union: its members' tags and types.
#[derive(Debug)]
pub struct UnionDef {
    /// The members' names and tags, without `NONE`.
    pub tags: EnumDef,
    /// The type of each member, in the order of `tags.members`: a table, a struct or a string.
    pub types: Vec<Type>,
    /// The type of each member whose tag is below 256, indexed by tag.
    pub(super) by_tag: Vec<Option<Type>>,
}

impl UnionDef {
    /// The type of the member with this tag; `None` for `NONE` and for an undeclared tag.
    #[inline(always)]
    pub fn member(&self, tag: u64) -> Option<Type> {
        match self.by_tag.get(tag as usize) {
            Some(&member) => member,
            None => self.search(tag),
        }
    }

    #[cold]
    #[inline(never)]
    fn search(&self, tag: u64) -> Option<Type> {
        self.tags.position(tag).map(|index| self.types[index])
    }

    /// The members that are tables, each with its index among all members.
    pub fn tables(&self) -> impl Iterator<Item = (usize, &'static TableDef)> + Clone {
        self.types.iter().enumerate().filter_map(|(index, ty)| match *ty {
            Type::Table(def) => Some((index, def)),
            _ => None,
        })
    }
}

/// The definition of a fixed array.
#[derive(Debug)]
pub struct ArrayDef {
    /// The type of the elements.
    pub element: Type,
    /// The number of elements.
    pub len: usize,
    /// The size of all elements. It is stored so that [`Type::size`] needs no recursion, and can be
    /// inlined.
    pub size: usize,
    /// The alignment of an element.
    pub align: usize,
}

/// The definition of a struct: its fields, size and alignment.
#[derive(Debug)]
pub struct StructDef {
    /// The qualified name.
    pub name: &'static str,
    /// An id that is unique among the layout's types, and less than
    /// [`Layout::len`](super::Layout::len).
    pub id: usize,
    /// The size in bytes, including padding.
    pub size: usize,
    /// The alignment in bytes.
    pub align: usize,
    /// The fields, in order.
    pub fields: Vec<StructField>,
}

/// A field of a struct.
#[derive(Debug)]
pub struct StructField {
    /// The field's name in the schema.
    pub name: &'static str,
    /// The field's type: a scalar, an enum, a struct or a fixed array.
    pub ty: Type,
    /// The offset in bytes from the start of the struct.
    pub offset: usize,
    /// Whether vectors of the struct are sorted by this field.
    pub is_key: bool,
    /// The function that turns a string into the field's value, if the field has one.
    pub hash: Option<StringHash>,
}

/// A field of a table.
#[derive(Debug)]
pub struct Field {
    /// The field's name in the schema.
    pub name: &'static str,
    /// The qualified name of the table that has the field.
    pub table: &'static str,
    /// The field's type.
    pub ty: Type,
    /// The field's index in the vtable.
    pub slot: u16,
    /// The field's index in [`TableDef::fields`].
    pub index: usize,
    /// The wire value that an absent scalar or enum field reads as. The default is `None` for
    /// optional scalars and for all other types.
    pub default: Option<u64>,
    /// The text that an absent string reads as. For a vector that reads as empty if it is absent,
    /// this is the empty text.
    pub default_text: Option<&'static str>,
    /// Whether every table must store the field.
    pub is_required: bool,
    /// Whether vectors of the field's table are sorted by this field.
    pub is_key: bool,
    /// Whether the field is a vector of tables or structs that have a key.
    pub is_sorted: bool,
    /// If the field is a vector, the alignment that a writer gives to its first element.
    pub vector_align: usize,
    /// The function that turns a string into the field's value, if the field has one.
    pub hash: Option<StringHash>,
}

impl Field {
    /// A field with no default and no attributes.
    pub(super) const fn plain(name: &'static str, table: &'static str, ty: Type) -> Self {
        Self {
            name,
            table,
            ty,
            slot: 0,
            index: usize::MAX,
            default: None,
            default_text: None,
            is_required: false,
            is_key: false,
            is_sorted: false,
            vector_align: 4,
            hash: None,
        }
    }

    /// Whether the field is the tag or the value of a union, or of a vector of unions.
    #[inline]
    pub fn is_union_part(&self) -> bool {
        matches!(self.ty.element(), Type::Tag(_) | Type::Union(_))
    }
}

/// The definition of a table type in one layout.
pub struct TableDef {
    /// The qualified name.
    pub name: &'static str,
    /// An id that is unique among the layout's types, and less than
    /// [`Layout::len`](super::Layout::len).
    pub id: usize,
    /// The file identifier of a message whose root is this table.
    pub identifier: Option<[u8; 4]>,
    /// If the table is the root of a file that names its own schema, the slot of the string that
    /// names the schema.
    pub schema_id_slot: Option<u16>,
    /// The framing of a single message of this table, unless the caller names another.
    pub framing: Framing,
    /// Whether a large message of this table stores equal strings, vectors and tables once.
    pub merges_equal_objects: bool,
    pub(super) short_name: &'static str,
    /// The table's fields. They are set only after all tables exist, because tables may refer to
    /// each other.
    pub(super) contents: OnceLock<Contents>,
    pub(super) traits: OnceBox<Traits>,
}

/// A table's fields, and two things computed from them: an index for lookups by name, and the
/// table's plan.
pub(super) struct Contents {
    pub fields: &'static [Field],
    pub names: NameIndex,
    pub plan: Plan,
}

/// The properties of a table that depend on every type that the table refers to.
pub(super) struct Traits {
    /// A hash of all that decides the meaning of a message's bytes.
    pub layout: u128,
    /// A hash of the layout, and of the attributes that a writer must obey.
    pub rules: u128,
    pub max_align: usize,
}

impl TableDef {
    /// The name without its namespace.
    pub fn short_name(&self) -> &'static str {
        self.short_name
    }

    /// Whether the table is the root of a file that names its own schema.
    #[inline(always)]
    pub fn is_file(&self) -> bool {
        self.schema_id_slot.is_some()
    }

    #[inline(always)]
    fn contents(&self) -> &Contents {
        self.contents.get().expect("a layout is handed out only when it is complete")
    }

    /// The fields in slot order, union tags included.
    #[inline]
    pub fn fields(&self) -> &'static [Field] {
        self.contents().fields
    }

    /// The table's plan, which says how to handle each vtable slot.
    #[inline(always)]
    pub fn plan(&self) -> &Plan {
        &self.contents().plan
    }

    /// Looks up a field by name.
    #[inline]
    pub fn field(&self, name: &str) -> Option<&'static Field> {
        let Contents { fields, names, .. } = self.contents();
        fields.get(names.start(name)..)?.iter().find(|field| same_name(field.name, name))
    }
}

// Tables may refer to each other, so a derived `Debug` could recurse forever.
impl fmt::Debug for TableDef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// What a slot holds, which decides how the slot is verified, read and written.
#[derive(Clone, Copy, Debug)]
pub enum Action {
    /// A number or a `bool`.
    Number,
    /// An enum, or a set of bit flags.
    Enum(&'static EnumDef),
    /// A struct.
    Struct,
    /// The tag of a union.
    Tag(&'static UnionDef),
    /// An offset to a string.
    String,
    /// An offset to a table.
    Table(&'static TableDef),
    /// An offset to a vector of bytes that holds a plain buffer with this root.
    Nested(&'static TableDef),
    /// An offset to the value of a union. The previous slot has the tag.
    Union(&'static UnionDef),
    /// An offset to a vector of numbers, enums or structs.
    Values,
    /// An offset to a vector of strings, tables, unions or tags. Each element has to be checked or
    /// copied separately.
    Objects(&'static Type),
    /// A slot that is never read: a deprecated field, or one whose type is unknown.
    Skip,
}

/// The entry of a [`Plan`] for one slot of a table.
#[derive(Debug)]
pub struct Step {
    /// What the slot holds.
    pub action: Action,
    /// The slot's field. A deprecated slot has a placeholder field with an empty name.
    pub field: &'static Field,
    /// The wire value of an absent scalar or enum.
    pub default: Option<u64>,
    /// The slot's index in the vtable.
    pub slot: u16,
    /// The number of bytes that the value takes inside its table.
    pub size: u16,
    /// The alignment of the value inside its table.
    pub align: u16,
    /// The size of an element, if the value is a vector.
    pub element_size: u16,
    /// The alignment that the first element must have, if the value is a vector. A writer may give
    /// the element more, as [`Field::vector_align`] says.
    pub element_align: u16,
    /// The writer's `Fields` holds a table under construction as 64-bit words. This is the index of
    /// the word where this slot's value starts.
    pub word: u16,
}

/// A flat list of what to do for each slot of a table.
///
/// A plan is computed once, when the layout is built. The code that verifies, visits and writes
/// tables, or gathers their columns, follows the plan and never computes sizes or alignments
/// itself.
#[derive(Debug)]
pub struct Plan {
    /// One step for each slot, in the order of a vtable's entries.
    pub steps: Box<[Step]>,
    /// The fields that are stored as offsets: strings, tables, unions and vectors.
    pub objects: Box<[&'static Field]>,
    /// The fields that refer to tables: tables, unions, vectors of either, and nested buffers.
    pub children: Box<[&'static Field]>,
    /// The fields that every table must store.
    pub required: Box<[&'static Field]>,
    /// The field that vectors of this table are sorted by.
    pub key: Option<&'static Field>,
    /// How many 8-byte words the table's structs take beyond one each.
    pub struct_words: usize,
    /// Whether any field is a string, or a vector of strings.
    pub has_text: bool,
    /// The writer's `Fields` starts with one bit for each slot, which says whether the slot has a
    /// value. This is the number of 64-bit words that those bits take.
    pub presence_words: usize,
    /// The total number of 64-bit words in the writer's `Fields` for this table.
    pub words: usize,
}

/// The error for a field that `def` lacks.
#[cold]
pub(crate) fn no_such_field(def: &TableDef, name: &str) -> Error {
    let table = def.short_name();
    let fields: Vec<_> = def.fields().iter().map(|field| field.name).collect();
    error!(Type, "{table} has no field {}; its fields are: {}", quoted(name), fields.join(", "))
}
