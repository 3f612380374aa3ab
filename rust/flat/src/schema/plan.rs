//! Computes the plan of a table: a flat list of what to do for each slot.

use super::names::NameIndex;
use super::types::{Action, Contents, Field, Plan, Step, Type};

static DEPRECATED: Field = Field::plain("", "", Type::Unknown(&"this field is deprecated"));

fn action(ty: Type) -> Action {
    match ty {
        Type::Scalar(_) => Action::Number,
        Type::Enum(def) => Action::Enum(def),
        Type::Struct(_) | Type::Array(_) => Action::Struct,
        Type::Tag(def) => Action::Tag(def),
        Type::String => Action::String,
        Type::Table(def) => Action::Table(def),
        Type::Nested(def) => Action::Nested(def),
        Type::Union(def) => Action::Union(def),
        Type::Vector(Type::Scalar(_) | Type::Enum(_) | Type::Struct(_)) => Action::Values,
        Type::Vector(element) => Action::Objects(element),
        Type::Unknown(_) => Action::Skip,
    }
}

impl Contents {
    pub fn new(fields: Vec<Field>) -> Self {
        let fields = &*fields.leak();
        let names = NameIndex::new(fields.iter().map(|field| field.name));
        Self { fields, names, plan: Plan::new(fields) }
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
        let holds_tables = |field: &&Field| {
            matches!(field.ty.element(), Type::Table(_) | Type::Nested(_) | Type::Union(_))
        };
        Self {
            steps,
            objects: fields.iter().filter(|field| field.ty.is_offset()).collect(),
            children: fields.iter().filter(holds_tables).collect(),
            required: fields.iter().filter(|field| field.is_required).collect(),
            key: fields.iter().find(|field| field.is_key),
            struct_words: fields.iter().map(|field| field.ty.size().div_ceil(8) - 1).sum(),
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
