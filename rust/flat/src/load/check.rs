//! The rules that declarations must follow, whichever reader made them. A schema that passes has a
//! listing that links.

use foldhash::{HashMap, HashSet};
use ttflat_support::{Error, Result, cancel, error, quoted};

use super::model::{
    Body, Count, Declaration, Declarations, DefaultValue, Element, Field, Member, TypeId,
};
use crate::schema::Scalar;
use crate::schema::limits::*;

/// The size and alignment of an offset, and of the length of a vector.
const OFFSET_SIZE: usize = 4;

/// Where the bytes of a struct go.
pub(super) struct StructLayout {
    pub size: usize,
    pub offsets: Vec<usize>,
    align: usize,
    /// The alignment that the struct would have without `force_align`.
    natural_align: usize,
    depth: usize,
}

pub(super) type StructLayouts = HashMap<TypeId, StructLayout>;

/// Checks `all`, removes whatever has no effect on a layout, and returns the layout of each struct.
/// Every type that a field or member refers to must be in `all`.
pub(super) fn finish(all: &mut Declarations) -> Result<StructLayouts> {
    let mut checker = Checker { all, structs: HashMap::default() };
    let mut names = HashSet::default();
    for (&id, declaration) in &all.types {
        if !names.insert(&*declaration.name) {
            return Err(declared_twice(&declaration.name).at(declaration.place));
        }
        checker.lay_out(id, &mut Vec::new())?;
    }
    for declaration in all.types.values() {
        cancel::check()?;
        checker.declaration(declaration)?;
    }
    let structs = checker.structs;
    simplify(all, &structs);
    Ok(structs)
}

pub(super) fn declared_twice(name: &str) -> Error {
    error!(Format, "{name} is declared twice")
}

pub(super) fn too_many_types() -> Error {
    error!(Limit, "a schema may have at most {MAX_TYPES} types")
}

pub(super) fn too_many_rows() -> Error {
    error!(Limit, "a schema may have at most {MAX_ROWS} fields and members")
}

pub(super) fn name_too_long() -> Error {
    error!(Limit, "a name may have at most {MAX_NAME_LENGTH} characters, with its namespace")
}

pub(super) fn has_64_bit_offsets(owner: &str, field: &str) -> Error {
    error!(Format, "the field {owner}.{field} uses 64-bit offsets, which ttflat does not support")
}

/// Returns the hash function that is called `name`.
pub(super) fn hash_function(name: &str) -> Result<&'static str> {
    const NAMES: [&str; 6] = ["fnv1_16", "fnv1a_16", "fnv1_32", "fnv1a_32", "fnv1_64", "fnv1a_64"];
    NAMES.into_iter().find(|&known| known == name).ok_or_else(|| {
        error!(Format, "expected one of the hashes {}, found {}", NAMES.join(", "), quoted(name))
    })
}

/// Returns the default of a field of the type `scalar` whose schema gives the integer `value`.
pub(super) fn int_default(scalar: Scalar, value: i128) -> Result<DefaultValue> {
    match (scalar, value) {
        (_, 0) => Ok(DefaultValue::Implied),
        // flatc takes any byte for a bool.
        (Scalar::Bool, 1..=255) => Ok(DefaultValue::Int(1)),
        _ => in_range(scalar, value).map(DefaultValue::Int),
    }
}

/// Like [`int_default`], for a float. As in flatc, a value that is too large becomes infinite.
pub(super) fn float_default(scalar: Scalar, value: f64) -> DefaultValue {
    match scalar.encode_float(value) {
        // A `.bfbs` does not tell -0.0 from 0.0, and neither do flatc's builders.
        _ if value == 0.0 => DefaultValue::Implied,
        Some(_) => DefaultValue::Float(value),
        None => DefaultValue::Float(f64::INFINITY.copysign(value)),
    }
}

pub(super) fn in_range(scalar: Scalar, value: i128) -> Result<i128> {
    let (least, most) = scalar.range().into_inner();
    if !(least..=most).contains(&value) {
        let name = scalar.name();
        return Err(error!(Format, "expected {least} to {most} for {name}, found {value}"));
    }
    Ok(value)
}

/// Puts members in the order that flatc gives them.
pub(super) fn sort_members(members: &mut [Member]) {
    members.sort_by(|a, b| (a.value, &a.name).cmp(&(b.value, &b.name)));
}

fn check_align(align: usize, least: usize, most: usize) -> Result<()> {
    if !align.is_power_of_two() || !(least..=most).contains(&align) {
        return Err(error!(
            Format,
            "force_align must be a power of two from {least} to {most}, found {align}"
        ));
    }
    Ok(())
}

fn in_row(error: Error, owner: &Declaration, name: &str, place: usize) -> Error {
    error.explained(format_args!("{}.{name}", owner.name)).at(place)
}

struct Checker<'a> {
    all: &'a Declarations,
    structs: StructLayouts,
}

impl Checker<'_> {
    /// If `id` is a struct, computes its layout and those of the structs within it. `enclosing`
    /// holds the structs whose layouts are waiting for this one.
    fn lay_out(&mut self, id: TypeId, enclosing: &mut Vec<TypeId>) -> Result<()> {
        let owner @ Declaration { name, place, body } = &self.all.types[&id];
        let Body::Struct { fields, align: forced } = body else { return Ok(()) };
        if self.structs.contains_key(&id) {
            return Ok(());
        }
        let too_deep = || {
            error!(Limit, "structs are nested more than {MAX_STRUCT_DEPTH} deep at {name}")
                .at(*place)
        };
        if enclosing.len() == MAX_STRUCT_DEPTH {
            return Err(too_deep());
        }
        enclosing.push(id);
        let (mut size, mut natural_align, mut depth) = (0_usize, 1, 1);
        let mut offsets = Vec::with_capacity(fields.len());
        for field in fields {
            let refuse =
                |cause| Err(in_row(error!(Format, "{cause}"), owner, &field.name, field.place));
            let is_struct = matches!(self.all.body(field.element), Some(Body::Struct { .. }));
            let is_inline = is_struct || self.all.scalar(field.element).is_some();
            let length = match field.count {
                Count::One if is_inline => 1,
                Count::Array(length @ 1..) if is_inline => length,
                Count::Array(0) => return refuse("an array must have at least one element"),
                _ => return refuse("a struct holds only scalars, enums, structs and fixed arrays"),
            };
            if let (Element::Declared(inner), true) = (field.element, is_struct) {
                if enclosing.contains(&inner) {
                    return refuse("a struct cannot hold itself");
                }
                self.lay_out(inner, enclosing)?;
                depth = depth.max(self.structs[&inner].depth + 1);
            }
            let (element_size, align) = self.size_and_align(field.element);
            let offset = size.next_multiple_of(align);
            offsets.push(offset);
            // The cap keeps the sum from overflowing, and is refused below.
            size = (offset + element_size * length).min(MAX_STRUCT_BYTES + 1);
            natural_align = natural_align.max(align);
        }
        enclosing.pop();

        let align = forced.unwrap_or(natural_align);
        check_align(align, natural_align, MAX_STRUCT_ALIGN)
            .map_err(|error| error.explained(name).at(*place))?;
        let size = size.next_multiple_of(align);
        if !(1..=MAX_STRUCT_BYTES).contains(&size) {
            let error = error!(Limit, "the struct {name} must have 1 to {MAX_STRUCT_BYTES} bytes");
            return Err(error.at(*place));
        }
        if depth > MAX_STRUCT_DEPTH {
            return Err(too_deep());
        }
        self.structs.insert(id, StructLayout { size, offsets, align, natural_align, depth });
        Ok(())
    }

    /// The bytes that `element` takes within its table, struct or vector, and its alignment.
    fn size_and_align(&self, element: Element) -> (usize, usize) {
        match (self.all.scalar(element), struct_layout(&self.structs, element)) {
            (Some(scalar), _) => (scalar.size(), scalar.size()),
            (_, Some(layout)) => (layout.size, layout.align),
            _ => (OFFSET_SIZE, OFFSET_SIZE),
        }
    }

    fn declaration(&self, owner: &Declaration) -> Result<()> {
        match &owner.body {
            Body::Table { .. } => self.fields(owner).and_then(|()| self.table_size(owner)),
            Body::Struct { .. } => self.fields(owner),
            Body::Enum { base, .. } | Body::Union { base, .. } => self.members(owner, *base),
        }
    }

    fn fields(&self, owner: &Declaration) -> Result<()> {
        let mut names = HashSet::default();
        let mut has_key = false;
        for field in owner.body.fields() {
            let tag = self.all.is_union(field.element).then(|| format!("{}_type", field.name));
            for name in tag.into_iter().chain([field.name.clone()]) {
                if let Some(name) = names.replace(name) {
                    return Err(declared_twice(&format!("{}.{name}", owner.name)).at(field.place));
                }
            }
            let checked = if field.is_key && has_key {
                Err(error!(Format, "only one field may be the key"))
            } else {
                self.field(field, matches!(owner.body, Body::Struct { .. }))
            };
            checked.map_err(|error| in_row(error, owner, &field.name, field.place))?;
            has_key |= field.is_key;
        }
        Ok(())
    }

    fn field(&self, field: &Field, is_in_struct: bool) -> Result<()> {
        let ensure = |holds, rule| if holds { Ok(()) } else { Err(error!(Format, "{rule}")) };
        let scalar = self.all.scalar(field.element);
        let is_array = matches!(field.count, Count::Array(_));
        if is_in_struct {
            ensure(!field.is_deprecated, "a field of a struct cannot be deprecated")?;
            ensure(!field.is_required, "a field of a struct cannot be marked as required")?;
            ensure(field.default == DefaultValue::Implied, "a field of a struct has no default")?;
        } else {
            ensure(!is_array, "only a struct can hold a fixed array")?;
        }
        if field.is_required {
            ensure(scalar.is_none() || field.count != Count::One, "a scalar cannot be required")?;
        }
        if field.is_key {
            let is_ordered = scalar.is_some()
                || field.element == Element::String
                || struct_layout(&self.structs, field.element).is_some();
            ensure(
                is_ordered && field.count != Count::Vector,
                "a key must be a scalar, a string, a struct or a fixed array",
            )?;
            ensure(field.default != DefaultValue::Null, "a key cannot be optional")?;
        }
        if field.nested.is_some() {
            let is_bytes = scalar == Some(Scalar::U8) && field.count == Count::Vector;
            ensure(is_bytes, "only a vector of ubyte can be a nested_flatbuffer")?;
        }
        if let Some(hash) = field.hash {
            let bits = scalar.filter(|scalar| !scalar.is_float()).map(|scalar| 8 * scalar.size());
            if is_array || !bits.is_some_and(|bits| hash.ends_with(&format!("_{bits}"))) {
                return Err(error!(Format, "the hash {hash} needs an integer of as many bits"));
            }
        }
        if let Some(align) = field.align {
            check_align(align, 1, MAX_VECTOR_ALIGN)?;
        }
        Ok(())
    }

    fn table_size(&self, table: &Declaration) -> Result<()> {
        let mut bytes = 0;
        for field in table.body.live_fields() {
            let is_vector = field.count == Count::Vector;
            bytes += if is_vector { OFFSET_SIZE } else { self.size_and_align(field.element).0 };
            if let Some(Body::Union { base, .. }) = self.all.body(field.element) {
                bytes += if is_vector { OFFSET_SIZE } else { base.size() };
            }
            if bytes + 2 * (field.slot + 1) > MAX_TABLE_BYTES {
                let error = error!(
                    Limit,
                    "a table's fields, with 2 bytes for each slot, may take at most \
                     {MAX_TABLE_BYTES} bytes"
                );
                return Err(in_row(error, table, &field.name, field.place));
            }
        }
        Ok(())
    }

    fn members(&self, owner: &Declaration, base: Scalar) -> Result<()> {
        let Declaration { name, place, body } = owner;
        if base.is_float() || base == Scalar::Bool {
            let error = error!(Format, "{name} must be based on an integer, not {}", base.name());
            return Err(error.at(*place));
        }
        if body.members().len() > MAX_MEMBERS {
            return Err(error!(Limit, "{name} may have at most {MAX_MEMBERS} members").at(*place));
        }
        let mut names = HashSet::default();
        for member in body.members() {
            if !names.insert(&*member.name) {
                return Err(declared_twice(&format!("{name}.{}", member.name)).at(member.place));
            }
            self.member(member, base)
                .map_err(|error| in_row(error, owner, &member.name, member.place))?;
        }
        Ok(())
    }

    fn member(&self, member: &Member, base: Scalar) -> Result<()> {
        in_range(base, member.value)?;
        let Some(element) = member.element else { return Ok(()) };
        if member.value == 0 || member.name == "NONE" {
            return Err(error!(Format, "the name NONE and the tag 0 stand for an empty union"));
        }
        if self.all.scalar(element).is_some() || self.all.is_union(element) {
            return Err(error!(Format, "a union holds only tables, structs and strings"));
        }
        Ok(())
    }
}

fn struct_layout(structs: &StructLayouts, element: Element) -> Option<&StructLayout> {
    let Element::Declared(id) = element else { return None };
    structs.get(&id)
}

/// Gives schemas that have the same layout the same declarations.
fn simplify(all: &mut Declarations, structs: &StructLayouts) {
    let mut types = all.types.clone();
    for (id, declaration) in &mut types {
        match &mut declaration.body {
            Body::Struct { align, .. } => {
                *align = align.filter(|&align| align > structs[id].natural_align);
            }
            Body::Table { fields } => {
                fields.iter_mut().for_each(|field| simplify_field(field, all, structs));
            }
            Body::Enum { .. } | Body::Union { .. } => {}
        }
    }
    all.types = types;
}

fn simplify_field(field: &mut Field, all: &Declarations, structs: &StructLayouts) {
    field.is_required |= field.is_key && field.element == Element::String;
    if field.is_required {
        field.default = DefaultValue::Implied;
    }
    let element_align = match struct_layout(structs, field.element) {
        Some(layout) => layout.align,
        None => all.scalar(field.element).map_or(OFFSET_SIZE, Scalar::size),
    };
    field.align = field.align.filter(|&align| align > element_align.max(OFFSET_SIZE));
    // flatc also lets a vector of enums be nested, and a struct be the nested root. Neither can be
    // read as a nested buffer, so such a field stays a plain vector.
    field.nested = field.nested.filter(|&root| {
        field.element == Element::Scalar(Scalar::U8)
            && matches!(all.body(Element::Declared(root)), Some(Body::Table { .. }))
    });
}
