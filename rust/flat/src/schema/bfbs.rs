//! Turns a compiled schema (`.bfbs`) into a listing, the text form of a layout.

use std::collections::BTreeMap;

use ttflat_generated::bfbs::{self, BaseType, Enum, Field, Object, Schema};
use ttflat_support::{Result, allocate, error};

use super::{Scalar, declared_types};

/// A table, struct, enum or union of the compiled schema.
#[derive(Clone, Copy)]
enum Declaration<'a> {
    Object(Object<'a>),
    Enum(Enum<'a>),
}

impl<'a> Declaration<'a> {
    fn name(self) -> &'a str {
        match self {
            Self::Object(object) => object.name(),
            Self::Enum(def) => def.name(),
        }
    }
}

struct Lister<'a> {
    schema: Schema<'a>,
    pending: Vec<Declaration<'a>>,
}

/// The listing text of each type, by the type's qualified name.
pub type Blocks = BTreeMap<String, String>;

/// Makes a listing for each type that is reachable from the tables named in `roots`. Names in
/// `roots` that the schema lacks are skipped.
pub fn blocks(compiled: &[u8], roots: &[&str]) -> Result<Blocks> {
    if compiled.get(4..8) != Some(bfbs::SCHEMA_IDENTIFIER.as_bytes()) {
        let expected = "a .bfbs, a library that embeds one, a root .fbs or a tt-mlir checkout";
        return Err(error!(Format, "expected a schema: {expected}").at(4));
    }
    // Copy the bytes first. flatc's readers check nothing after verification, and a mapped file
    // could change.
    list(verified(&allocate::copy(compiled)?, false)?, roots)
}

/// Verifies and returns the schema at the start of `bytes`. Any bytes may follow the schema.
pub(super) fn verified(bytes: &[u8], is_prefixed: bool) -> Result<Schema<'_>> {
    Ok(if is_prefixed {
        bfbs::size_prefixed_root_as_schema(bytes)
    } else {
        bfbs::root_as_schema(bytes)
    }?)
}

/// Like [`blocks`], for a schema that is already verified.
pub(super) fn list(schema: Schema<'_>, roots: &[&str]) -> Result<Blocks> {
    let roots = schema.objects().iter().filter(|object| roots.contains(&object.name()));
    let mut lister = Lister { schema, pending: roots.map(Declaration::Object).collect() };
    let mut blocks = BTreeMap::new();
    while let Some(next) = lister.pending.pop() {
        if !blocks.contains_key(next.name()) {
            let block = match next {
                Declaration::Object(object) => lister.object(object),
                Declaration::Enum(def) => lister.enumeration(def),
            };
            blocks.insert(next.name(), block.map_err(|e| e.in_field(next.name().to_owned()))?);
        }
    }
    Ok(blocks.into_iter().map(|(name, lines)| (name.to_owned(), lines.join("\n") + "\n")).collect())
}

fn scalar(base: BaseType) -> Result<Scalar> {
    let index = usize::try_from(i16::from(base.0) - i16::from(BaseType::Bool.0)).ok();
    index
        .and_then(|index| Scalar::ALL.get(index).copied())
        .ok_or_else(|| error!(Format, "ttflat does not support fields of the type {base:?}"))
}

impl<'a> Lister<'a> {
    /// Returns the name of a type, and queues the type's declaration for listing.
    fn type_name(&mut self, base: BaseType, index: i32) -> Result<&'a str> {
        let objects = self.schema.objects();
        let enums = self.schema.enums();
        let declaration = match (base, usize::try_from(index)) {
            (BaseType::String, _) => return Ok("string"),
            (BaseType::Object, Ok(i)) if i < objects.len() => Declaration::Object(objects.get(i)),
            (BaseType::Array | BaseType::Vector64, _) | (_, Err(_)) => {
                return Ok(scalar(base)?.name());
            }
            (_, Ok(i)) if i < enums.len() => Declaration::Enum(enums.get(i)),
            _ => return Err(error!(Format, "it refers to type {index}, which does not exist")),
        };
        self.pending.push(declaration);
        Ok(declaration.name())
    }

    fn object(&mut self, object: Object<'a>) -> Result<Vec<String>> {
        let keyword = if object.is_struct() { "struct" } else { "table" };
        if object.is_struct() && object.align() > 8 {
            return Err(error!(Format, "ttflat does not support structs aligned to more than 8"));
        }
        let mut fields: Vec<Field> = object.fields().iter().filter(|f| !f.retired()).collect();
        fields.sort_by_key(Field::slot);
        let mut lines = vec![format!("{keyword} {}", object.name())];
        let mut next_slot = 0;
        for field in fields {
            let ty = field.type_();
            let is_vector = ty.base() == BaseType::Vector;
            let base = if is_vector { ty.element() } else { ty.base() };
            lines.extend((next_slot..u32::from(field.slot())).map(|_| "  -".to_owned()));
            next_slot = u32::from(field.slot()) + 1;
            if base == BaseType::UnionTag {
                continue;
            }
            let name = self.type_name(base, ty.index())?;
            if is_vector {
                lines.push(format!("  {} [{name}]", field.name()));
            } else {
                lines.push(format!("  {} {name}{}", field.name(), default_suffix(field)));
            }
        }
        Ok(lines)
    }

    fn enumeration(&mut self, def: Enum<'a>) -> Result<Vec<String>> {
        // flatc records `bit_flags` only when run with --bfbs-builtins. So an enum also counts as
        // flags if the catalog declares the same name as flags.
        let is_flags = def.attributes().iter().flatten().any(|a| a.key() == "bit_flags")
            || declared_types().iter().any(|d| d.name == def.name() && d.keyword == "flags");
        let mut lines = vec![match (def.is_union(), is_flags) {
            (true, _) => format!("union {}", def.name()),
            (_, true) => {
                format!("flags {} {}", def.name(), scalar(def.underlying().base())?.name())
            }
            _ => format!("enum {} {}", def.name(), scalar(def.underlying().base())?.name()),
        }];
        let mut next = i64::from(def.is_union());
        for member in def.members().iter().filter(|m| !def.is_union() || m.value() != 0) {
            let mut line = format!("  {}", member.name());
            if let Some(ty) = member.union_type().filter(|_| def.is_union()) {
                line += &format!(" {}", self.type_name(ty.base(), ty.index())?);
            }
            if is_flags || member.value() != next {
                line += &format!(" = {}", member.value());
            }
            next = member.value().wrapping_add(1);
            lines.push(line);
        }
        Ok(lines)
    }
}

fn default_suffix(field: Field) -> String {
    let integer = field.default_integer();
    let real = field.default_real();
    match scalar(field.type_().base()) {
        Ok(_) if field.optional() => " = null".to_owned(),
        Ok(scalar) if scalar.is_float() && real.to_bits() != 0 => format!(" = {real:?}"),
        Ok(Scalar::U64) if integer != 0 => format!(" = {}", integer as u64),
        Ok(scalar) if !scalar.is_float() && integer != 0 => format!(" = {integer}"),
        _ => String::new(),
    }
}
