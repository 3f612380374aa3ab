//! Compiles the plan of a table: a flat list of what to do for each slot of its vtable.
//!
//! A plan is compiled once, with its layout. The verifier, the visitor, the writer and the gatherer
//! of columns all follow it, so none of them works out a size or an alignment for itself.

use super::layout::{Action, Contents, Field, Plan, Step, Type};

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

impl Contents {
    /// The contents of a table with these fields.
    pub fn planned(fields: Vec<Field>) -> Self {
        let fields = &*fields.leak();
        Self::new(fields, Plan::new(fields))
    }
}

impl Plan {
    /// The limits of a listing keep every size within 16 bits.
    fn new(fields: &'static [Field]) -> Self {
        let slots = fields.last().map_or(0, |last| last.slot + 1);
        let presence_words = usize::from(slots).div_ceil(64).max(1);
        let mut words = presence_words;
        let mut remaining = fields.iter().peekable();
        let step = |slot| {
            let field = remaining.next_if(|field| field.slot == slot).unwrap_or(&DEPRECATED);
            let element = field.ty.element();
            let word = words as u16;
            // The writer reads 4 bytes at a time, so zeros must follow a value that may end inside them.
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

    /// The step of one of the table's fields.
    #[inline]
    pub fn step(&self, field: &Field) -> &Step {
        &self.steps[usize::from(field.slot)]
    }

    /// The step of each slot that a vtable has an entry for, with that entry. An entry is where the
    /// value lies inside its table, or 0 if the value is absent.
    #[inline(always)]
    pub fn entries(&self, vtable: &[u8]) -> impl Iterator<Item = (&Step, usize)> {
        let entries = vtable.get(4..).unwrap_or_default().as_chunks().0;
        self.steps
            .iter()
            .zip(entries)
            .map(|(step, &entry)| (step, u16::from_le_bytes(entry).into()))
    }
}
