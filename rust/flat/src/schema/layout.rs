//! The types of one revision, and how their values are stored.
//!
//! A layout is built once and lives as long as the process. Its parts can therefore refer to one
//! another directly, and a view needs only a table's definition.

use std::fmt;
use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};
use once_cell::race::OnceBox;
use ttflat_support::Kind;
use xxhash_rust::xxh3::Xxh3Default;

use super::scalar::Scalar;

/// Strips the namespace from a qualified name, so that `tt.target.Dim2d` becomes `Dim2d`.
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
    /// The value of a union. The preceding field holds the tag.
    Union(&'static UnionDef),
    /// A vector. Its elements are never vectors.
    Vector(&'static Type),
    /// The type that an outline gives to the tag and the body of an operation. Such a field is
    /// never read.
    Unknown,
}

impl Type {
    /// The number of bytes that a value takes inside its table or vector.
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

    /// The alignment of a value inside its table or vector.
    #[inline]
    pub fn align(self) -> usize {
        if let Self::Struct(def) = self { def.align } else { self.size() }
    }

    /// Whether the table or vector stores an offset to the value, rather than the value itself.
    #[inline]
    pub fn is_offset(self) -> bool {
        matches!(self, Self::String | Self::Table(_) | Self::Union(_) | Self::Vector(_))
    }

    /// The element type, if this is a vector, and otherwise this type.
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
    /// An id that is unique among the layout's types, and less than [`Layout::len`].
    pub id: usize,
    /// The integer type that stores the values.
    pub base: Scalar,
    /// Whether members are bits to be combined.
    pub is_flags: bool,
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

/// The definition of a union: its members' tags and tables.
#[derive(Debug)]
pub struct UnionDef {
    /// The members' names and tags, without `NONE`.
    pub tags: EnumDef,
    /// The table of each member, in the order of `tags.members`.
    pub tables: Vec<&'static TableDef>,
    /// The table of each member, indexed by tag.
    pub(super) by_tag: Vec<Option<&'static TableDef>>,
}

impl UnionDef {
    /// The table of the member with this tag; `None` for `NONE` and for an undeclared tag.
    #[inline(always)]
    pub fn member(&self, tag: u8) -> Option<&'static TableDef> {
        *self.by_tag.get(usize::from(tag))?
    }
}

/// The definition of a struct: its fields, size and alignment.
#[derive(Debug)]
pub struct StructDef {
    /// The qualified name.
    pub name: &'static str,
    /// An id that is unique among the layout's types, and less than [`Layout::len`].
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
    /// The field's type: a scalar, an enum or a struct.
    pub ty: Type,
    /// The offset in bytes from the start of the struct.
    pub offset: usize,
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
}

impl Field {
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
    /// An id that is unique among the layout's types, and less than [`Layout::len`].
    pub id: usize,
    /// The kind of file that has this table as its root, if any.
    pub root_of: Option<Kind>,
    pub(super) short_name: &'static str,
    /// The table's fields. They are set only after all tables exist, because tables may refer to
    /// each other.
    pub(super) contents: OnceLock<Contents>,
    pub(super) fingerprint: OnceBox<u128>,
}

/// A table's fields, and two things computed from them: an index for lookups by name, and the
/// table's plan.
pub(super) struct Contents {
    fields: &'static [Field],
    names: NameIndex,
    plan: Plan,
}

impl Contents {
    pub fn new(fields: Vec<Field>) -> Self {
        let fields = &*fields.leak();
        let names = NameIndex::new(fields.iter().map(|field| field.name));
        Self { fields, names, plan: Plan::new(fields) }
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

    /// Whether the same bytes have the same meaning under both definitions. The types that the two
    /// tables refer to are compared too.
    pub fn same_layout(&'static self, other: &'static Self) -> bool {
        std::ptr::eq(self, other) || self.fingerprint() == other.fingerprint()
    }

    fn fingerprint(&'static self) -> u128 {
        *self.fingerprint.get_or_init(|| Box::new(fingerprint(Type::Table(self))))
    }
}

/// Hashes the definition of `root` and of every type that it refers to. Types with equal hashes
/// interpret bytes in the same way.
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

// Tables may refer to each other, so a derived `Debug` could recurse forever.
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
    /// A hash of `lines`.
    pub(super) digest: u128,
}

#[allow(clippy::len_without_is_empty)]
impl Layout {
    /// The number of named types in the layout.
    pub fn len(&self) -> usize {
        self.types.len()
    }

    /// Looks up a table by its qualified name.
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
    /// An offset to the value of a union. The previous slot has the tag.
    Union(&'static UnionDef),
    /// An offset to a vector of numbers, enums or structs.
    Values,
    /// An offset to a vector of strings, tables, unions or tags. Each element has to be checked or
    /// copied separately.
    Objects(&'static Type),
    /// A slot that is never read: a deprecated field, or an operation in an outline.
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
    /// The alignment of the first element, if the value is a vector.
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
    /// The fields that refer to tables: tables, unions, and vectors of either.
    pub children: Box<[&'static Field]>,
    /// Whether any field is a string, or a vector of strings.
    pub has_text: bool,
    /// The writer's `Fields` starts with one bit for each slot, which says whether the slot has a
    /// value. This is the number of 64-bit words that those bits take.
    pub presence_words: usize,
    /// The total number of 64-bit words in the writer's `Fields` for this table.
    pub words: usize,
}

static DEPRECATED: Field =
    Field { name: "", table: "", ty: Type::Unknown, slot: 0, index: usize::MAX, default: None };

fn action(ty: Type) -> Action {
    match ty {
        Type::Scalar(_) => Action::Number,
        Type::Enum(def) => Action::Enum(def),
        Type::Struct(_) => Action::Struct,
        Type::Tag(def) => Action::Tag(def),
        Type::String => Action::String,
        Type::Table(def) => Action::Table(def),
        Type::Union(def) => Action::Union(def),
        Type::Vector(Type::Scalar(_) | Type::Enum(_) | Type::Struct(_)) => Action::Values,
        Type::Vector(element) => Action::Objects(element),
        Type::Unknown => Action::Skip,
    }
}

impl Plan {
    /// Computes the plan for these fields. The casts to `u16` are lossless because `listing.rs`
    /// limits the size of a table.
    fn new(fields: &'static [Field]) -> Self {
        let slots = fields.last().map_or(0, |last| last.slot + 1);
        let presence_words = usize::from(slots).div_ceil(64).max(1);
        let mut words = presence_words;
        let mut remaining = fields.iter().peekable();
        let step = |slot| {
            let field = remaining.next_if(|field| field.slot == slot).unwrap_or(&DEPRECATED);
            let element = field.ty.element();
            let word = words as u16;
            // The writer reads values 4 bytes at a time. A value with a smaller alignment may end
            // inside such a read, so it needs 3 zero bytes after it.
            words += (field.ty.size() + if field.ty.align() < 4 { 3 } else { 0 }).div_ceil(8);
            Step {
                action: action(field.ty),
                field,
                default: field.default,
                slot,
                size: field.ty.size() as u16,
                align: field.ty.align() as u16,
                element_size: element.size() as u16,
                element_align: element.align().max(4) as u16,
                word,
            }
        };
        let steps = (0..slots).map(step).collect();
        let holds_tables =
            |field: &&Field| matches!(field.ty.element(), Type::Table(_) | Type::Union(_));
        Self {
            steps,
            objects: fields.iter().filter(|field| field.ty.is_offset()).collect(),
            children: fields.iter().filter(holds_tables).collect(),
            has_text: fields.iter().any(|field| matches!(field.ty.element(), Type::String)),
            presence_words,
            words,
        }
    }

    /// Returns the step for `field`, which must belong to this plan's table.
    #[inline]
    pub fn step(&self, field: &Field) -> &Step {
        &self.steps[usize::from(field.slot)]
    }

    /// Pairs each entry of `vtable` with its step. An entry is the offset of the value inside its
    /// table, or 0 if the value is absent.
    #[inline(always)]
    pub fn entries(&self, vtable: &[u8]) -> impl Iterator<Item = (&Step, usize)> {
        let entries = vtable.get(4..).unwrap_or_default().as_chunks().0;
        self.steps
            .iter()
            .zip(entries)
            .map(|(step, &entry)| (step, u16::from_le_bytes(entry).into()))
    }
}

/// Tests `a == b`. Most names have at most 16 bytes, and those are compared without a call to
/// `memcmp`.
#[inline(always)]
pub(crate) fn same_name(a: &str, b: &str) -> bool {
    fn same_ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        a.first_chunk::<N>() == b.first_chunk() && a.last_chunk::<N>() == b.last_chunk()
    }
    let a = a.as_bytes();
    let b = b.as_bytes();
    a.len() == b.len()
        && match a.len() {
            1 => a[0] == b[0],
            2..4 => same_ends::<2>(a, b),
            4..8 => same_ends::<4>(a, b),
            8..=16 => same_ends::<8>(a, b),
            _ => a == b,
        }
}

const BUCKETS: usize = 128;

/// A small hash index that says where to start the search for a name among a table's fields.
struct NameIndex {
    /// For each bucket, the index of the first field whose name hashes to that bucket. The index is
    /// 255 if there is no such field among the first 255. A search may therefore start too early,
    /// but never too late.
    starts: [u8; BUCKETS],
}

#[inline(always)]
fn bucket(name: &str) -> usize {
    let bytes = name.as_bytes();
    let [first, last] = [bytes.first(), bytes.last()].map(|byte| byte.copied().unwrap_or(0));
    (usize::from(first) + 5 * usize::from(last) + 11 * bytes.len()) % BUCKETS
}

impl NameIndex {
    pub fn new<'n>(names: impl Iterator<Item = &'n str>) -> Self {
        let mut starts = [u8::MAX; BUCKETS];
        for (position, name) in (0..u8::MAX).zip(names) {
            let start = &mut starts[bucket(name)];
            *start = position.min(*start);
        }
        Self { starts }
    }

    /// The lowest index that a field called `name` can have.
    #[inline(always)]
    pub fn start(&self, name: &str) -> usize {
        self.starts[bucket(name)].into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn same_name_is_equality() {
        let changed = |len: usize| {
            (0..=len).map(move |at| (0..len).map(|i| if i == at { 'b' } else { 'a' }).collect())
        };
        let names: Vec<String> = (0..20).flat_map(changed).collect();
        for a in &names {
            names.iter().for_each(|b| assert_eq!(same_name(a, b), a == b, "{a} {b}"));
        }
    }

    #[test]
    fn no_search_starts_after_its_name() {
        let mut names: Vec<_> = (0..300).map(|number| format!("field_{number}")).collect();
        names.extend(["late".to_owned(), String::new()]);
        let index = NameIndex::new(names.iter().map(String::as_str));
        for (position, name) in names.iter().enumerate() {
            assert!(index.start(name) <= position, "{name}");
        }
    }
}
