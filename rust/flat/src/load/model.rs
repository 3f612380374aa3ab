//! What a schema declares, in the form that both readers build.
//!
//! Each declaration, field and member has a `place`, which is its byte offset in the reader's
//! input. Errors carry that offset, and the `.fbs` reader turns it into a file, line and column.

use std::collections::BTreeMap;

use crate::schema::Scalar;

/// The key of a type in [`Declarations`].
pub(super) type TypeId = usize;

/// Every table, struct, enum and union of a schema.
#[derive(Clone, Debug, Default)]
pub struct Declarations {
    pub(super) types: BTreeMap<TypeId, Declaration>,
    /// The qualified name of the `root_type`.
    pub root: Option<String>,
    /// The `file_identifier`.
    pub identifier: Option<[u8; 4]>,
    /// The canonical path of each included file.
    pub(super) included: Vec<std::path::PathBuf>,
}

#[derive(Clone, Debug)]
pub(super) struct Declaration {
    /// The qualified name.
    pub name: String,
    pub place: usize,
    pub body: Body,
}

/// The contents of a type. Fields are in slot order, and members are in ascending order of value.
/// The members of a union leave out `NONE`.
#[derive(Clone, Debug)]
pub(super) enum Body {
    Table { fields: Vec<Field> },
    Struct { fields: Vec<Field>, align: Option<usize> },
    Enum { members: Vec<Member>, base: Scalar, is_flags: bool },
    Union { members: Vec<Member>, base: Scalar },
}

/// The type of a single value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Element {
    Scalar(Scalar),
    String,
    Declared(TypeId),
}

/// How many values a field holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Count {
    One,
    Vector,
    Array(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum DefaultValue {
    /// A scalar is zero, and anything else is absent.
    Implied,
    Null,
    Int(i128),
    Float(f64),
    Text(String),
    EmptyVector,
}

/// A field of a table or struct. A union is one field, and its tag has the slot before `slot`.
#[derive(Clone, Debug)]
pub(super) struct Field {
    pub name: String,
    pub place: usize,
    pub element: Element,
    pub count: Count,
    pub slot: usize,
    pub default: DefaultValue,
    pub is_deprecated: bool,
    pub is_required: bool,
    pub is_key: bool,
    /// The `force_align` of a vector.
    pub align: Option<usize>,
    /// The root table of a `nested_flatbuffer`.
    pub nested: Option<TypeId>,
    pub hash: Option<&'static str>,
}

/// A member of an enum or union. Only the member of a union has an `element`.
#[derive(Clone, Debug)]
pub(super) struct Member {
    pub name: String,
    pub place: usize,
    pub value: i128,
    pub element: Option<Element>,
}

impl Body {
    pub fn fields(&self) -> &[Field] {
        match self {
            Self::Table { fields } | Self::Struct { fields, .. } => fields,
            Self::Enum { .. } | Self::Union { .. } => &[],
        }
    }

    pub fn members(&self) -> &[Member] {
        match self {
            Self::Enum { members, .. } | Self::Union { members, .. } => members,
            Self::Table { .. } | Self::Struct { .. } => &[],
        }
    }

    /// The fields that are not deprecated.
    pub fn live_fields(&self) -> impl Iterator<Item = &Field> {
        self.fields().iter().filter(|field| !field.is_deprecated)
    }

    /// The types that a value of this type can hold directly.
    fn references(&self) -> impl Iterator<Item = TypeId> {
        let of_fields = self.live_fields().map(|field| field.element);
        let of_members = self.members().iter().filter_map(|member| member.element);
        let held = of_fields.chain(of_members).filter_map(|element| match element {
            Element::Declared(id) => Some(id),
            Element::Scalar(_) | Element::String => None,
        });
        held.chain(self.live_fields().filter_map(|field| field.nested))
    }
}

impl Declarations {
    /// The types named in `roots`, and every type that they reach. Names that the schema lacks are
    /// skipped. If the root table is left out, so are [`Self::root`] and [`Self::identifier`].
    pub fn reachable_from(&self, roots: &[&str]) -> Self {
        let named = self.types.iter().filter(|(_, found)| roots.contains(&&*found.name));
        let mut pending: Vec<TypeId> = named.map(|(&id, _)| id).collect();
        let mut types = BTreeMap::new();
        while let Some(id) = pending.pop() {
            types.entry(id).or_insert_with(|| {
                pending.extend(self.types[&id].body.references());
                self.types[&id].clone()
            });
        }
        match &self.root {
            Some(root) if !types.values().any(|kept| kept.name == *root) => {
                Self { types, ..Self::default() }
            }
            root => Self {
                types,
                root: root.clone(),
                identifier: self.identifier,
                included: Vec::new(),
            },
        }
    }

    /// Makes flags of each enum whose qualified name `has_flags` accepts. A `.bfbs` records
    /// `bit_flags` only if flatc was run with `--bfbs-builtins`.
    pub fn mark_flags(&mut self, has_flags: impl Fn(&str) -> bool) {
        for declaration in self.types.values_mut() {
            if let Body::Enum { is_flags, .. } = &mut declaration.body {
                *is_flags |= has_flags(&declaration.name);
            }
        }
    }

    /// The contents of the type of `element`, if that type has been declared.
    pub(super) fn body(&self, element: Element) -> Option<&Body> {
        let Element::Declared(id) = element else { return None };
        self.types.get(&id).map(|declaration| &declaration.body)
    }

    /// The scalar that stores `element`, if it is a scalar or an enum.
    pub(super) fn scalar(&self, element: Element) -> Option<Scalar> {
        match (element, self.body(element)) {
            (Element::Scalar(base), _) | (_, Some(&Body::Enum { base, .. })) => Some(base),
            _ => None,
        }
    }

    pub(super) fn is_union(&self, element: Element) -> bool {
        matches!(self.body(element), Some(Body::Union { .. }))
    }
}
