//! Converts the value of one field to the type that the target gives it.

use ttflat_flat::read::{Struct, Table, Value, Vector};
use ttflat_flat::schema::changes::{canonical_type, counterpart};
use ttflat_flat::schema::{EnumDef, Field, Scalar, StructDef, Type, UnionDef};
use ttflat_flat::write::Packed;
use ttflat_support::{Result, cancel};

use super::converter::{Converted, Converter, Object, SOURCE_LACKS_IT, describe};
use super::log::PathStep;
use super::report::ChangeKind::{Lost, Missing};

fn same_type(a: &'static str, b: &'static str) -> bool {
    canonical_type(a) == canonical_type(b)
}

/// The wire form of a number as a `scalar`, if that holds it exactly.
fn exact_number(value: Value, scalar: Scalar) -> Option<u64> {
    match value {
        Value::Bool(flag) => scalar.encode_exactly(flag.into()),
        Value::Int(number) => scalar.encode_exactly(number.into()),
        Value::UInt(number) => scalar.encode_exactly(number.into()),
        Value::Float(x) if scalar.size() == 8 || f64::from(x as f32) == x || x.is_nan() => {
            scalar.encode_float(x)
        }
        _ => None,
    }
}

/// The wire value of the member of `def` that has, or once had, `name`.
fn enum_member(def: &EnumDef, name: &'static str) -> Option<u64> {
    let index = counterpart(def.name, name, def.members.iter().map(|member| member.0))?;
    Some(def.members[index].1)
}

/// The position of the member that holds such a table; of several, the one named `tag`.
fn union_member(def: &UnionDef, table: &Table, tag: Option<&str>) -> Option<usize> {
    let holds_it = |index: &usize| same_type(def.tables[*index].name, table.def().name);
    let same_name = def.tags.members.iter().position(|member| Some(member.0) == tag);
    same_name.filter(holds_it).or_else(|| (0..def.tables.len()).find(holds_it))
}

impl Converter<'_> {
    fn record_unfit(&mut self, what: &str, ty: Type) {
        let ty = ty.to_string().replace("tt.target.", "");
        self.log.record(Lost, &format!("the target's {ty} cannot hold {what}"));
    }

    /// `value` as a `ty`, or `None` if that cannot hold it. `tag` is the tag, or tags, of a union.
    pub(super) fn value(
        &mut self,
        value: Value,
        tag: Value,
        field: &'static Field,
        ty: Type,
    ) -> Result<Option<Converted>> {
        let inline =
            |bits: u64| Converted::Inline(Packed::from_slice(&bits.to_le_bytes()[..ty.size()]));
        let converted = match (value, ty) {
            (_, Type::Scalar(scalar)) => exact_number(value, scalar).map(inline),
            (Value::Enum(old, index), Type::Enum(def)) if same_type(old.name, def.name) => {
                enum_member(def, old.members[index].0).map(inline)
            }
            (Value::Flags(old, bits), Type::Enum(def)) if same_type(old.name, def.name) => {
                let mut kept = 0;
                for flag in old.flags(bits) {
                    match enum_member(def, flag) {
                        Some(bit) => kept |= bit,
                        None => self.record_unfit(flag, ty),
                    }
                }
                Some(inline(kept))
            }
            (Value::Struct(old), Type::Struct(def)) if same_type(old.def().name, def.name) => {
                Some(Converted::Inline(self.structure(old, def, field)?))
            }
            (Value::Text(text), Type::String) => Some(self.text(text, field)?),
            (Value::Table(table), Type::Table(def)) if same_type(table.def().name, def.name) => {
                Some(Converted::Offset(self.table(&table, def)?))
            }
            (Value::Table(table), Type::Union(def)) => {
                match union_member(def, &table, tag.text()) {
                    Some(index) => Some(Converted::Union {
                        tag: def.tags.members[index].1 as u8,
                        position: self.table(&table, def.tables[index])?,
                    }),
                    None => None,
                }
            }
            (Value::Vector(vector), Type::Vector(element)) => {
                Some(self.vector(&vector, tag.vector(), field, *element)?)
            }
            _ => None,
        };
        if converted.is_none() {
            self.record_unfit(&describe(&value), ty);
        }
        Ok(converted)
    }

    /// What `key` became before, or else what `convert` makes of it now.
    fn once(
        &mut self,
        key: Object,
        convert: impl FnOnce(&mut Self) -> Result<Converted>,
    ) -> Result<Converted> {
        if let Some(done) = self.done.get(&key) {
            return Ok(done.clone());
        }
        let converted = convert(self)?;
        self.done.insert(key, converted.clone());
        Ok(converted)
    }

    fn text(&mut self, text: &str, field: &'static Field) -> Result<Converted> {
        let address = if text.is_empty() { 0 } else { text.as_ptr().addr() };
        self.once(Object::Text { address }, |this| {
            this.writer.string(text, Some(field)).map(Converted::Offset)
        })
    }

    /// `holder` is the field of the table that the struct lies in.
    fn structure(
        &mut self,
        old: Struct,
        def: &'static StructDef,
        holder: &'static Field,
    ) -> Result<Packed> {
        let mut bytes = Packed::from_elem(0, def.size);
        let old_fields = &old.def().fields;
        for field in &def.fields {
            let source = counterpart(def.name, field.name, old_fields.iter().map(|old| old.name));
            let step = PathStep::Field { table: def.name, name: field.name };
            let converted = self.inside(step, |this| {
                let Some(index) = source else {
                    this.log.record(Missing, SOURCE_LACKS_IT);
                    return Ok(None);
                };
                this.value(old.get(&old_fields[index])?, Value::Absent, holder, field.ty)
            })?;
            if let Some(Converted::Inline(value)) = converted {
                bytes[field.offset..][..value.len()].copy_from_slice(&value);
            }
        }
        for field in old_fields {
            if counterpart(def.name, field.name, def.fields.iter().map(|new| new.name)).is_none() {
                self.inside(PathStep::Field { table: def.name, name: field.name }, |this| {
                    this.record_lost(&old.get(field)?);
                    Ok(())
                })?;
            }
        }
        Ok(bytes)
    }

    fn vector(
        &mut self,
        vector: &Vector,
        tags: Option<Vector>,
        field: &'static Field,
        element: Type,
    ) -> Result<Converted> {
        let address = vector.bytes().as_ptr().addr();
        if matches!((vector.element(), element), (Type::Scalar(a), Type::Scalar(b)) if a == b) {
            return self.once(Object::Numbers { address, element_size: element.size() }, |this| {
                cancel::tick()?;
                this.writer.inline_vector(vector.bytes(), field).map(Converted::Offset)
            });
        }
        let key = Object::Vector {
            address,
            tags: tags.map_or(0, |tags| tags.start()),
            field: std::ptr::from_ref(field).addr(),
        };
        self.once(key, |this| this.elements(vector, tags, field, element))
    }

    fn elements(
        &mut self,
        vector: &Vector,
        tags: Option<Vector>,
        field: &'static Field,
        element: Type,
    ) -> Result<Converted> {
        // The inline elements, or the tags of unions.
        let mut bytes = Vec::new();
        let mut positions = Vec::new();
        for index in 0..vector.len() {
            cancel::tick()?;
            let value = vector.get(index)?;
            let tag = tags.map_or(Ok(Value::Absent), |tags| tags.get(index))?;
            let step = PathStep::Item(index);
            match self.inside(step, |this| this.value(value, tag, field, element))? {
                Some(Converted::Inline(value)) => bytes.extend(value),
                Some(Converted::Offset(position)) => positions.push(position),
                Some(Converted::Union { tag, position }) => {
                    bytes.push(tag);
                    positions.push(position);
                }
                Some(Converted::UnionVector { .. }) | None => {}
            }
        }
        Ok(match element {
            Type::Union(_) => Converted::UnionVector {
                values: self.writer.offset_vector(&positions, field)?,
                tags: self.writer.tag_vector(&bytes, field)?,
            },
            _ if element.is_offset() => {
                Converted::Offset(self.writer.offset_vector(&positions, field)?)
            }
            _ => Converted::Offset(self.writer.inline_vector(&bytes, field)?),
        })
    }
}
