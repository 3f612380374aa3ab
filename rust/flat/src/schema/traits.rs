//! Compares tables of different schemas, by hashing every type that each table refers to.

use foldhash::HashSet;
use xxhash_rust::xxh3::Xxh3Default;

use super::types::{TableDef, Traits, Type};

impl TableDef {
    /// Whether the same bytes have the same meaning under both definitions. The types that the two
    /// tables refer to are compared too.
    pub fn same_layout(&'static self, other: &'static Self) -> bool {
        std::ptr::eq(self, other) || self.traits().layout == other.traits().layout
    }

    /// Like [`Self::same_layout`], but the two definitions must also agree on required fields, keys
    /// and the alignment of vectors. Bytes that were written for one are then right for the other.
    #[inline(always)]
    pub fn same_rules(&'static self, other: &'static Self) -> bool {
        std::ptr::eq(self, other) || self.traits().rules == other.traits().rules
    }

    /// The largest alignment that anything in a message of this table can need, and at least 8.
    pub fn max_align(&'static self) -> usize {
        self.traits().max_align
    }

    fn traits(&'static self) -> &'static Traits {
        self.traits.get_or_init(|| Box::new(Traits::of(self)))
    }
}

impl Traits {
    fn of(root: &'static TableDef) -> Self {
        let mut layout = Xxh3Default::new();
        let mut rules = Xxh3Default::new();
        let mut add = |text: String| layout.update(text.as_bytes());
        let mut max_align = 8;
        let mut seen = HashSet::default();
        let mut pending = vec![Type::Table(root)];
        while let Some(ty) = pending.pop() {
            add(format!("{ty}{};", if let Type::Nested(_) = ty { " nested" } else { "" }));
            match ty.list_element().copied().unwrap_or(ty) {
                Type::Enum(def) if seen.insert(def.id) => {
                    add(format!("{:?}{}{:?}", def.base, def.is_flags, def.members));
                }
                Type::Union(def) if seen.insert(def.tags.id) => {
                    add(format!("{:?}{:?}", def.tags.base, def.tags.members));
                    pending.extend(&def.types);
                }
                Type::Struct(def) if seen.insert(def.id) => {
                    add(format!("{} {};", def.size, def.align));
                    max_align = max_align.max(def.align);
                    for field in &def.fields {
                        add(format!("{} {};", field.name, field.offset));
                        rules.update(&[field.is_key.into()]);
                        pending.push(field.ty);
                    }
                }
                Type::Table(def) | Type::Nested(def) if seen.insert(def.id) => {
                    for field in def.fields() {
                        let default = (field.default, field.default_text);
                        add(format!("{} {} {default:?};", field.name, field.slot));
                        max_align = max_align.max(field.vector_align);
                        let align = field.vector_align.ilog2() as u8;
                        rules.update(&[field.is_required.into(), field.is_key.into(), align]);
                        pending.push(field.ty);
                    }
                }
                _ => {}
            }
        }
        let layout = layout.digest128();
        rules.update(&layout.to_le_bytes());
        Self { layout, rules: rules.digest128(), max_align }
    }
}
