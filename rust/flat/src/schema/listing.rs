//! Reads a *listing*, the text form of a [`Layout`]. `docs/architecture.md` gives the syntax.

use std::sync::OnceLock;

use foldhash::HashMap;
use ttflat_support::{Kind, Result, error, quoted};

use super::layout::Contents;
use super::{EnumDef, Field, Layout, Scalar, StructDef, StructField, TableDef, Type, UnionDef};

/// These limits keep every type id, table size and vtable size within the 16 bits that store it.
const MAX_TYPES: usize = 60_000;
const MAX_TABLE_BYTES: usize = 30_000;
const MAX_STRUCT_DEPTH: usize = 16;

/// The lines of a listing that declare one type.
struct Block {
    keyword: &'static str,
    name: &'static str,
    base: &'static str,
    id: usize,
    rows: Vec<ListingRow>,
}

/// One field or member in a listing. It is an indented line of the form `name [type] [= value]`.
#[derive(Clone, Copy)]
struct ListingRow {
    name: &'static str,
    ty: &'static str,
    value: Option<&'static str>,
}

struct Linker<'a> {
    blocks: HashMap<&'static str, &'a Block>,
    types: HashMap<&'static str, Type>,
}

fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

impl Layout {
    pub(crate) fn parse(lines: Vec<&'static str>) -> Result<Self> {
        let blocks = split_blocks(&lines)?;
        let by_name = blocks.iter().map(|block| (block.name, block)).collect();
        let mut linker = Linker { blocks: by_name, types: HashMap::default() };
        if linker.blocks.len() != blocks.len() || blocks.len() > MAX_TYPES {
            return Err(error!(Format, "expected at most {MAX_TYPES} types, each declared once"));
        }
        // `resolve` creates each table without its fields, which are added here. Two steps are
        // needed because tables may refer to each other.
        for block in &blocks {
            if let Type::Table(def) = linker.resolve(block.name, 0)? {
                let fields = linker.fields(block).map_err(|error| error.in_table(block.name))?;
                let _never_set_before = def.contents.set(Contents::new(fields));
            }
        }
        Ok(Self { types: linker.types, digest: digest(&lines), lines })
    }

    /// The outline of this layout: a copy in which the tags and bodies of operations and commands
    /// have the type `Unknown`.
    pub(super) fn outline(&self) -> Result<Self> {
        let without_body = |&line| match line {
            "  type tt.target.ttnn.OpType" | "  type tt.target.metal.CommandType" => "  type ?",
            other => other,
        };
        Self::parse(self.lines.iter().map(without_body).collect())
    }
}

/// A hash that identifies a listing.
pub(super) fn digest(lines: &[&str]) -> u128 {
    xxhash_rust::xxh3::xxh3_128(lines.join("\n").as_bytes())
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
                block.rows.push(ListingRow { name: first, ty: second, value });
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

fn enum_def(block: &Block, base: Scalar, first: u64) -> Result<EnumDef> {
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
        members,
    })
}

impl Linker<'_> {
    fn resolve(&mut self, name: &'static str, depth: usize) -> Result<Type> {
        if let Some(ty) = self.types.get(name) {
            return Ok(*ty);
        }
        let Some(&block) = self.blocks.get(name) else {
            return match Scalar::named(name) {
                Some(scalar) => Ok(Type::Scalar(scalar)),
                None if name == "string" => Ok(Type::String),
                None => Err(error!(Format, "the type {} is not declared", quoted(name))),
            };
        };
        if depth > MAX_STRUCT_DEPTH {
            return Err(error!(Limit, "{name} is nested more than {MAX_STRUCT_DEPTH} deep"));
        }
        let ty = match (block.keyword, Scalar::named(block.base)) {
            ("enum" | "flags", Some(base)) if !base.is_float() => {
                Type::Enum(leak(enum_def(block, base, 0)?))
            }
            ("struct", _) => Type::Struct(leak(self.struct_def(block, depth)?)),
            ("union", _) => Type::Union(leak(self.union_def(block, depth)?)),
            ("table", _) => Type::Table(leak(TableDef {
                name: block.name,
                id: block.id,
                root_of: Kind::ALL.into_iter().find(|kind| kind.root() == name),
                short_name: super::short_name(block.name),
                contents: OnceLock::new(),
                fingerprint: Default::default(),
            })),
            _ => {
                return Err(error!(Format, "{name} is not an enum, flags, struct, union or table"));
            }
        };
        self.types.insert(name, ty);
        Ok(ty)
    }

    fn struct_def(&mut self, block: &Block, depth: usize) -> Result<StructDef> {
        let mut size = 0_usize;
        let mut align = 1;
        let mut fields = Vec::new();
        for row in &block.rows {
            let ty = self.resolve(row.ty, depth + 1)?;
            if ty.is_offset() {
                return Err(error!(Format, "the struct {} cannot hold a {ty}", block.name));
            }
            let offset = size.next_multiple_of(ty.align());
            fields.push(StructField { name: row.name, ty, offset });
            size = offset + ty.size();
            align = align.max(ty.align());
        }
        if !(1..=MAX_TABLE_BYTES).contains(&size) {
            return Err(error!(Limit, "{} must have 1 to {MAX_TABLE_BYTES} bytes", block.name));
        }
        let size = size.next_multiple_of(align);
        Ok(StructDef { name: block.name, id: block.id, size, align, fields })
    }

    fn union_def(&mut self, block: &Block, depth: usize) -> Result<UnionDef> {
        let tables = block.rows.iter().map(|row| match self.resolve(row.ty, depth + 1)? {
            Type::Table(def) => Ok(def),
            other => Err(error!(Format, "{} holds {other}, which is not a table", block.name)),
        });
        let tables: Vec<_> = tables.collect::<Result<_>>()?;
        let tags = enum_def(block, Scalar::U8, 1)?;
        if tags.position(0).is_some() {
            return Err(error!(Format, "the tags of {} must be 1 to 255", block.name));
        }
        let largest = tags.members.iter().map(|member| member.1).max().unwrap_or(0);
        let by_tag = (0..=largest).map(|tag| Some(tables[tags.position(tag)?])).collect();
        Ok(UnionDef { tags, tables, by_tag })
    }

    fn fields(&mut self, block: &Block) -> Result<Vec<Field>> {
        let mut fields: Vec<Field> = Vec::with_capacity(block.rows.len());
        let mut slot = 0;
        let mut bytes = 0;
        for row in &block.rows {
            if bytes > MAX_TABLE_BYTES {
                return Err(error!(Limit, "its fields take more than {MAX_TABLE_BYTES} bytes"));
            }
            bytes += 2;
            if row.name == "-" {
                slot += 1;
                continue;
            }
            let element = row.ty.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
            let wrap = |ty| if element.is_some() { Type::Vector(leak(ty)) } else { ty };
            let mut add = |name, ty: Type, default| {
                fields.push(Field {
                    name,
                    table: block.name,
                    ty,
                    slot,
                    index: fields.len(),
                    default,
                });
                slot += 1;
                bytes += ty.size();
            };
            if row.ty == "?" {
                add(format!("{}_type", row.name).leak(), Type::Unknown, None);
                add(row.name, Type::Unknown, None);
                continue;
            }
            let ty = self.resolve(element.unwrap_or(row.ty), 0)?;
            if let Type::Union(def) = ty {
                add(format!("{}_type", row.name).leak(), wrap(Type::Tag(def)), None);
            }
            let ty = wrap(ty);
            let default = match (ty, row.value) {
                (_, Some("null")) => None,
                (Type::Scalar(base) | Type::Enum(&EnumDef { base, .. }), value) => {
                    Some(value.map_or(Ok(0), |text| parse_number(base, text))?)
                }
                _ => None,
            };
            add(row.name, ty, default);
        }
        Ok(fields)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &'static str) -> Result<Layout> {
        Layout::parse(text.lines().collect())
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
            ("table T\ntable T", "declared once"),
            ("table T\n  a\"b u8", "expected a declaration"),
        ] {
            let error = parse(text).unwrap_err().to_string();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }
}
