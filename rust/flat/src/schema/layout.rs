//! The wire layout of one revision.
//!
//! A layout is built once and lives as long as the process, so its parts refer to one another
//! directly and a view needs nothing but a table's definition.

use std::fmt;
use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};
use once_cell::race::OnceBox;
use ttflat_support::Kind;
use xxhash_rust::xxh3::Xxh3Default;

use super::name_index::{NameIndex, same_name};
use super::scalar::Scalar;

/// A qualified name without its namespace.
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
    /// UTF-8 text.
    String,
    /// A table.
    Table(&'static TableDef),
    /// The tag of a union: the implied field `NAME_type`.
    Tag(&'static UnionDef),
    /// The value of a union. Its tag is the field before it.
    Union(&'static UnionDef),
    /// A vector. Its elements are never vectors.
    Vector(&'static Type),
    /// In an outline, the tag or body of an operation, which is never read.
    Unknown,
}

impl Type {
    /// The bytes that a value takes inside its table or vector.
    #[inline]
    pub fn size(self) -> usize {
        match self {
            Self::Scalar(scalar) => scalar.size(),
            Self::Enum(def) => def.base.size(),
            Self::Struct(def) => def.size,
            Self::Tag(_) | Self::Unknown => 1,
            Self::String | Self::Table(_) | Self::Union(_) | Self::Vector(_) => 4,
        }
    }

    /// The alignment of those bytes.
    #[inline]
    pub fn align(self) -> usize {
        if let Self::Struct(def) = self { def.align } else { self.size() }
    }

    /// Whether those bytes are an offset to the value rather than the value.
    #[inline]
    pub fn is_offset(self) -> bool {
        matches!(self, Self::String | Self::Table(_) | Self::Union(_) | Self::Vector(_))
    }

    /// The element type of a vector; any other type itself.
    #[inline]
    pub fn element(self) -> Self {
        if let Self::Vector(element) = self { *element } else { self }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scalar(scalar) => f.write_str(scalar.name()),
            Self::Enum(def) => f.write_str(def.name),
            Self::Struct(def) => f.write_str(def.name),
            Self::String => f.write_str("string"),
            Self::Unknown => f.write_str("?"),
            Self::Table(def) => f.write_str(def.name),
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
    /// A number that no other type of the layout has, below [`Layout::len`].
    pub id: usize,
    /// How it is stored.
    pub base: Scalar,
    /// Whether members are bits to be combined.
    pub is_flags: bool,
    /// Each member's name and wire value.
    pub members: Vec<(&'static str, u64)>,
}

impl EnumDef {
    /// The position in `members` of a wire value.
    #[inline]
    pub fn position(&self, value: u64) -> Option<usize> {
        // Nearly every enum counts up from its first member.
        let guess = value.wrapping_sub(self.members.first()?.1) as usize;
        match self.members.get(guess) {
            Some(member) if member.1 == value => Some(guess),
            _ => self.members.iter().position(|member| member.1 == value),
        }
    }

    /// Whether `bits` are the wire value of a member or, for flags, of some members together.
    #[inline(always)]
    pub fn declares(&self, bits: u64) -> bool {
        if self.is_flags {
            return self.members.iter().fold(bits, |rest, member| rest & !member.1) == 0;
        }
        self.position(bits).is_some()
    }

    /// The wire value of a member.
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

/// A union of tables.
#[derive(Debug)]
pub struct UnionDef {
    /// The members' names and tags, without `NONE`.
    pub tags: EnumDef,
    /// The table of each member, in the same order.
    pub tables: Vec<&'static TableDef>,
    /// The table of each tag, up to the largest.
    pub(super) by_tag: Vec<Option<&'static TableDef>>,
}

impl UnionDef {
    /// The table of the member with this tag; `None` for `NONE` and for an undeclared tag.
    #[inline(always)]
    pub fn member(&self, tag: u8) -> Option<&'static TableDef> {
        *self.by_tag.get(usize::from(tag))?
    }
}

/// A struct.
#[derive(Debug)]
pub struct StructDef {
    /// The qualified name.
    pub name: &'static str,
    /// A number that no other type of the layout has, below [`Layout::len`].
    pub id: usize,
    /// Its bytes, padding included.
    pub size: usize,
    /// Its alignment.
    pub align: usize,
    /// Its fields, in order.
    pub fields: Vec<StructField>,
}

/// A field of a struct.
#[derive(Debug)]
pub struct StructField {
    /// The schema's name for it.
    pub name: &'static str,
    /// A scalar, an enum or a struct.
    pub ty: Type,
    /// Bytes from the start of the struct.
    pub offset: usize,
}

/// A field of a table.
#[derive(Debug)]
pub struct Field {
    /// The schema's name for it.
    pub name: &'static str,
    /// The qualified name of its table.
    pub table: &'static str,
    /// Its type.
    pub ty: Type,
    /// Its place in the vtable.
    pub slot: u16,
    /// Its place in [`TableDef::fields`].
    pub index: usize,
    /// The wire value that an absent scalar or enum has. `None` for every other field.
    pub default: Option<u64>,
}

impl Field {
    /// Whether it is the tag or the value of a union, or of a vector of unions.
    #[inline]
    pub fn is_union_part(&self) -> bool {
        matches!(self.ty.element(), Type::Tag(_) | Type::Union(_))
    }
}

/// A table.
pub struct TableDef {
    /// The qualified name.
    pub name: &'static str,
    /// A number that no other type of the layout has, below [`Layout::len`].
    pub id: usize,
    /// The kind of file that this is the root of.
    pub root_of: Option<Kind>,
    pub(super) short_name: &'static str,
    /// Set once all tables exist, since they may refer to each other.
    pub(super) contents: OnceLock<Contents>,
    pub(super) fingerprint: OnceBox<u128>,
}

/// What a slot holds.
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
    /// An offset to the member of a union that the slot before names.
    Union(&'static UnionDef),
    /// An offset to a vector of numbers, enums or structs.
    Values,
    /// An offset to a vector of strings, tables, unions or tags, each of which must be looked at.
    Objects(&'static Type),
    /// Nothing that is ever read: a deprecated field, or the operation of an outline.
    Skip,
}

/// One slot of a table.
#[derive(Debug)]
pub struct Step {
    /// What the slot holds.
    pub action: Action,
    /// The field of the slot. That of a deprecated slot has no name.
    pub field: &'static Field,
    /// The wire value of an absent scalar or enum.
    pub default: Option<u64>,
    /// The slot's place in the vtable.
    pub slot: u16,
    /// The bytes that the value takes inside its table.
    pub size: u16,
    /// The alignment of those bytes.
    pub align: u16,
    /// The size of an element, if the value is a vector.
    pub element_size: u16,
    /// What the first element of a vector is aligned to.
    pub element_align: u16,
    /// Where the value starts among the words of a table under construction.
    pub word: u16,
}

/// The steps of one table.
#[derive(Debug)]
pub struct Plan {
    /// One for each slot, so that they pair up with the entries of a vtable.
    pub steps: Box<[Step]>,
    /// The fields that are offsets.
    pub objects: Box<[&'static Field]>,
    /// The fields that lead to tables.
    pub children: Box<[&'static Field]>,
    /// Whether any field is a string, or a vector of strings.
    pub has_text: bool,
    /// A table under construction starts with so many words, which have a bit for each slot.
    pub presence_words: usize,
    /// All 64-bit words of a table under construction.
    pub words: usize,
}

/// The fields of a table, and what is compiled from them.
pub(super) struct Contents {
    fields: &'static [Field],
    names: NameIndex,
    plan: Plan,
}

impl Contents {
    pub fn new(fields: &'static [Field], plan: Plan) -> Self {
        let names = NameIndex::new(fields.iter().map(|field| field.name));
        Self { fields, names, plan }
    }
}

impl TableDef {
    /// The name without its namespace.
    pub fn short_name(&self) -> &'static str {
        self.short_name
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

    /// What to do for each of its slots.
    #[doc(hidden)]
    #[inline(always)]
    pub fn plan(&self) -> &Plan {
        &self.contents().plan
    }

    /// A field by name.
    #[inline]
    pub fn field(&self, name: &str) -> Option<&'static Field> {
        let Contents { fields, names, .. } = self.contents();
        fields.get(names.start(name)..)?.iter().find(|field| same_name(field.name, name))
    }

    /// Whether bytes mean the same under both definitions, down to the last table they reach.
    pub fn same_layout(&'static self, other: &'static Self) -> bool {
        std::ptr::eq(self, other) || self.fingerprint() == other.fingerprint()
    }

    fn fingerprint(&'static self) -> u128 {
        *self.fingerprint.get_or_init(|| Box::new(fingerprint(Type::Table(self))))
    }
}

/// A hash of all that decides what the bytes of a `root` mean.
fn fingerprint(root: Type) -> u128 {
    let mut hasher = Xxh3Default::new();
    let mut add = |text: String| hasher.update(text.as_bytes());
    let mut seen = HashSet::default();
    let mut pending = vec![root];
    while let Some(ty) = pending.pop() {
        add(format!("{ty};"));
        match ty.element() {
            Type::Enum(def) if seen.insert(def.id) => {
                add(format!("{:?}{}{:?}", def.base, def.is_flags, def.members));
            }
            Type::Union(def) if seen.insert(def.tags.id) => {
                add(format!("{:?}", def.tags.members));
                pending.extend(def.tables.iter().copied().map(Type::Table));
            }
            Type::Struct(def) if seen.insert(def.id) => {
                for field in &def.fields {
                    add(format!("{} {};", field.name, field.offset));
                    pending.push(field.ty);
                }
            }
            Type::Table(def) if seen.insert(def.id) => {
                for field in def.fields() {
                    add(format!("{} {} {:?};", field.name, field.slot, field.default));
                    pending.push(field.ty);
                }
            }
            _ => {}
        }
    }
    hasher.digest128()
}

// Tables may refer to each other, so the derived form might never end.
impl fmt::Debug for TableDef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// Every type of one revision.
#[derive(Debug)]
pub struct Layout {
    pub(super) types: HashMap<&'static str, Type>,
    pub(super) lines: Vec<&'static str>,
    /// A hash of those lines.
    pub(super) digest: u128,
}

#[allow(clippy::len_without_is_empty)]
impl Layout {
    /// How many types there are.
    pub fn len(&self) -> usize {
        self.types.len()
    }

    /// A table by its qualified name.
    #[inline]
    pub fn table(&self, name: &str) -> Option<&'static TableDef> {
        if let Some(Type::Table(def)) = self.types.get(name) { Some(def) } else { None }
    }

    /// Every table, in no particular order.
    pub fn tables(&self) -> impl Iterator<Item = &'static TableDef> {
        self.types.keys().filter_map(|name| self.table(name))
    }

    /// The layout as text, in the syntax of the catalog.
    pub fn listing(&self) -> String {
        self.lines.iter().flat_map(|line| [line, "\n"]).collect()
    }
}
