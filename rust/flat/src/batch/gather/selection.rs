//! What to read of each row, and its Arrow type. Neither depends on the rows.

use std::sync::Arc;

use arrow_array::{ArrayRef, StringArray};
use arrow_schema::{DataType, Field as ArrowField, Fields};
use foldhash::HashMap;
use ttflat_support::{Result, error};

use crate::batch::arrow_types::{PLACEHOLDER, number_type};
use crate::batch::path::{self, Link, Segment};
use crate::read::{MAX_DEPTH, never_guessed, too_deep};
use crate::schema::{EnumDef, Revision, Scalar, TableDef, Type};

/// Far above the leaves of the catalog's largest table. Tables that share tables can describe a
/// type that no memory holds.
const MAX_LEAVES: usize = 1 << 20;

/// How a value is read.
pub(in crate::batch) enum Kind {
    Number(Scalar),
    /// An enum or a union's tag, as a key into these names.
    Member {
        def: &'static EnumDef,
        names: ArrayRef,
        is_tag: bool,
    },
    Flags(&'static EnumDef),
    Text,
    /// Some fields of a table, of a struct, or some members of a union.
    Parts(Vec<(Link, Arc<Selection>)>),
    List(&'static Type, Arc<Selection>),
    /// One element of a vector.
    Element(&'static Type, isize, Arc<Selection>),
}

/// What to read of a value of one type.
pub(in crate::batch) struct Selection {
    pub ty: Type,
    pub kind: Kind,
    pub data_type: DataType,
    pub leaves: usize,
}

/// Makes selections. All of one table or enum is made once, however often it is used.
#[derive(Default)]
struct Selector {
    /// By the id of a type. `None` marks a table that is being selected.
    whole: HashMap<usize, Option<Arc<Selection>>>,
    depth: usize,
}

impl Selection {
    /// The fields at `paths`, still nested, or all fields if there are none. A path goes through a
    /// vector without an index.
    pub fn nested(def: &'static TableDef, revision: Revision, paths: &[&str]) -> Result<Arc<Self>> {
        let through_vectors = |ty: Type, segment: Segment<'_>| match segment {
            Segment::Name(_) => Ok(ty.element()),
            Segment::Index(_) => {
                Err(error!(Value, "Arrow takes whole vectors, so leave the index out"))
            }
        };
        let resolve = |path: &&str| path::resolve(def, revision, path, through_vectors);
        let paths = paths.iter().map(resolve).collect::<Result<Vec<_>>>()?;
        let paths: Vec<_> = paths.iter().map(Vec::as_slice).collect();
        let selection = Selector::default().some(Type::Table(def), &paths);
        selection.map_err(|error| error.in_table(def.short_name()))
    }

    /// A part for each of `paths`, which leads to one value through parts that have nothing else.
    pub fn flat(def: &'static TableDef, paths: &[Vec<Link>]) -> Result<Arc<Self>> {
        let mut selector = Selector::default();
        let mut parts = Vec::new();
        for links in paths {
            let mut selection = selector.all(links[links.len() - 1].ty())?;
            for pair in links.windows(2).rev() {
                let kind = match pair[1] {
                    Link::Element(element, index) => Kind::Element(element, index, selection),
                    link => Kind::Parts(vec![(link, selection)]),
                };
                selection = Self::new(pair[0].ty(), kind)?;
            }
            parts.push((links[0], selection));
        }
        Self::new(Type::Table(def), Kind::Parts(parts))
    }

    /// The Arrow fields of a selection that has parts.
    pub fn fields(&self) -> Fields {
        if let DataType::Struct(fields) = &self.data_type {
            fields.clone()
        } else {
            Fields::empty()
        }
    }

    fn new(ty: Type, kind: Kind) -> Result<Arc<Self>> {
        let (data_type, leaves) = match &kind {
            Kind::Number(scalar) => (number_type(*scalar), 1),
            Kind::Member { .. } => {
                (DataType::Dictionary(Box::new(DataType::Int16), Box::new(DataType::Utf8)), 1)
            }
            Kind::Flags(_) | Kind::Text => (DataType::Utf8, 1),
            Kind::Parts(parts) if parts.is_empty() => (
                DataType::Struct(
                    vec![ArrowField::new(PLACEHOLDER, DataType::Boolean, true)].into(),
                ),
                1,
            ),
            Kind::Parts(parts) => {
                let field = |(link, part): &(Link, Arc<Self>)| {
                    ArrowField::new(link.name(), part.data_type.clone(), true)
                };
                let leaves = parts.iter().map(|(_, part)| part.leaves).sum();
                (DataType::Struct(parts.iter().map(field).collect()), leaves)
            }
            Kind::List(_, element) => {
                (DataType::new_list(element.data_type.clone(), true), element.leaves)
            }
            Kind::Element(_, _, element) => (element.data_type.clone(), element.leaves),
        };
        if leaves > MAX_LEAVES {
            return Err(error!(
                Limit,
                "its Arrow type has over {MAX_LEAVES} leaves; name some paths"
            ));
        }
        Ok(Arc::new(Self { ty, kind, data_type, leaves }))
    }
}

impl Selector {
    /// What `paths` select of a `ty`, in the order in which they first name it. An empty path
    /// selects all of it, and so does having none.
    fn some(&mut self, ty: Type, paths: &[&[Link]]) -> Result<Arc<Selection>> {
        if paths.is_empty() || paths.iter().any(|path| path.is_empty()) {
            return self.all(ty);
        }
        if let Type::Vector(element) = ty {
            return Selection::new(ty, Kind::List(element, self.some(*element, paths)?));
        }
        let mut parts: Vec<(Link, _)> = Vec::new();
        for link in paths.iter().map(|path| path[0]) {
            if parts.iter().all(|(earlier, _)| earlier.name() != link.name()) {
                let own = paths.iter().filter(|path| path[0].name() == link.name());
                let part = self.some(link.ty(), &own.map(|path| &path[1..]).collect::<Vec<_>>());
                parts.push((link, part.map_err(|error| error.in_field(link.name()))?));
            }
        }
        Selection::new(ty, Kind::Parts(parts))
    }

    fn all(&mut self, ty: Type) -> Result<Arc<Selection>> {
        let id = match ty {
            Type::Table(def) => def.id,
            Type::Enum(def) => def.id,
            _ => return Selection::new(ty, self.kind(ty)?),
        };
        match self.whole.get(&id) {
            Some(Some(known)) => return Ok(Arc::clone(known)),
            Some(None) => {
                let advice = "name the paths that you need";
                return Err(error!(
                    Type,
                    "a {ty} can hold itself, so it has no Arrow type; {advice}"
                ));
            }
            None if self.depth > MAX_DEPTH => return Err(too_deep()),
            None => self.whole.insert(id, None),
        };
        self.depth += 1;
        let selection = Selection::new(ty, self.kind(ty)?)?;
        self.depth -= 1;
        self.whole.insert(id, Some(Arc::clone(&selection)));
        Ok(selection)
    }

    fn kind(&mut self, ty: Type) -> Result<Kind> {
        let member = |def: &'static EnumDef, is_tag| {
            let names = StringArray::from_iter_values(def.members.iter().map(|member| member.0));
            Kind::Member { def, names: Arc::new(names), is_tag }
        };
        match ty {
            Type::Scalar(scalar) => Ok(Kind::Number(scalar)),
            Type::Enum(def) if def.is_flags => Ok(Kind::Flags(def)),
            Type::Enum(def) => Ok(member(def, false)),
            Type::Tag(def) => Ok(member(&def.tags, true)),
            Type::String => Ok(Kind::Text),
            Type::Vector(element) => Ok(Kind::List(element, self.all(*element)?)),
            Type::Table(def) => self.parts(def.fields().iter().map(Link::Field)),
            Type::Struct(def) => self.parts(def.fields.iter().map(Link::StructField)),
            Type::Union(def) => self.parts((0..def.tables.len()).map(|at| Link::Member(def, at))),
            Type::Unknown => Err(never_guessed()),
        }
    }

    fn parts(&mut self, links: impl Iterator<Item = Link>) -> Result<Kind> {
        let part = |link: Link| {
            Ok((link, self.all(link.ty()).map_err(|error| error.in_field(link.name()))?))
        };
        links.map(part).collect::<Result<_>>().map(Kind::Parts)
    }
}
