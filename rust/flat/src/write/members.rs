//! Decides which member of a union a value is.
//!
//! A value has one of two forms. In flatc's form it is the member itself. In the form that ttflat
//! gives to Arrow, it is a *map of members*: its keys are names of members, and all of its values
//! but one are null.

use ttflat_support::{Result, cancel, error};

use super::inline::has_field_names;
use super::input::{Input, Item, mismatch};
use crate::read::MAX_DEPTH;
use crate::schema::{Field, TableDef, Type, UnionDef, short_name};

/// The name of a placeholder field that is always null. Parquet cannot store an empty struct, so in
/// Arrow a table with no fields, or a union with no members, is a struct with only this field.
pub(crate) const PLACEHOLDER: &str = "_";

/// The member that a value holds.
pub(crate) struct Chosen<I> {
    /// The member's index in its union.
    pub index: usize,
    /// The member's value, if it was given in a map of members.
    pub inner: Option<I>,
}

/// Infers a union's member from the type of a value, and returns the member's index. Returns `None`
/// if the value does not show its type, as a map does not, or if several members have that type.
pub(super) fn implied_member(
    def: &UnionDef,
    input: &impl Input,
    item: &Item,
) -> Result<Option<usize>> {
    let names = if let Item::List = item { input.field_names() } else { None };
    let is_it = |member: &Type| match (member, item) {
        (Type::Table(def), Item::Offset(offset)) => {
            offset.table.is_some_and(|own| own.name == def.name)
        }
        (Type::Table(def), Item::View(view, _)) => view.def().name == def.name,
        (Type::String, Item::Offset(offset)) => offset.table.is_none(),
        (Type::String, Item::Text(_)) => true,
        (Type::Struct(def), Item::List) => {
            names.as_ref().is_none_or(|names| has_field_names(def, names))
        }
        _ => false,
    };
    if let Item::Map = item {
        return Ok(None);
    }
    let Some(first) = def.types.iter().position(is_it) else {
        let what = if def.tables().count() == def.types.len() { "table" } else { "member" };
        return Err(mismatch(format_args!("a {what} of the union {}", def.tags.name), input));
    };
    let is_only = !def.types[first + 1..].iter().any(is_it);
    Ok(is_only.then_some(first))
}

/// Returns `input`, or `None` if it is null or marks a missing value. The input must not stand for
/// a float.
pub(crate) fn unless_null<I: Input>(input: Option<&I>) -> Result<Option<&I>> {
    match input {
        Some(input) if input.is_plain_map() => Ok(Some(input)),
        Some(input)
            if !(input.is_missing(Type::String, true) || matches!(input.item()?, Item::Null)) =>
        {
            Ok(Some(input))
        }
        _ => Ok(None),
    }
}

/// Whether an entry that is no field of `def` is a null that Arrow added. That is the placeholder,
/// or, if `def` is a member of `union`, a field of another member: Arrow gives the dicts of one
/// column the keys of them all.
pub(super) fn is_filler(
    def: &TableDef,
    union: Option<&UnionDef>,
    key: &str,
    value: &impl Input,
) -> Result<bool> {
    let is_of_a_member = |union: &UnionDef| {
        union.tags.value(key).is_none() && union.tables().any(|(_, def)| def.field(key).is_some())
    };
    Ok(unless_null(Some(value))?.is_none()
        && (def.fields().is_empty() && key == PLACEHOLDER || union.is_some_and(is_of_a_member)))
}

fn is_placeholder(key: &str, value: &impl Input) -> Result<bool> {
    Ok(key == PLACEHOLDER && unless_null(Some(value))?.is_none())
}

/// Finds the member that `input` holds, and checks it against `tag`, the value of `tag_field` if
/// that was given. Returns `None` for a map of members that are all null.
pub(crate) fn choose_member<I: Input>(
    def: &UnionDef,
    tag_field: &Field,
    tag: Option<u64>,
    input: &I,
) -> Result<Option<Chosen<I>>> {
    let item = input.item()?;
    let stated = tag.map(|tag| def.tags.position(tag));
    let name = |index: Option<usize>| index.map_or("NONE", |index| def.tags.members[index].0);
    let conflict = |stated, found: String| {
        error!(Value, "{} is {}, but this {found}", tag_field.name, name(stated))
    };
    if let Item::Map = item
        && let Some(members) = MemberMap::of(def, input)?
        && !stated.flatten().map_or(Ok(false), |index| members.is_member(def, index, input))?
    {
        let mut present = members.present.into_iter();
        return match (present.next(), present.next(), stated) {
            (Some((first, _)), Some((second, _)), _) => Err(error!(
                Value,
                "a union holds one member, but this has both {} and {}",
                name(Some(first)),
                name(Some(second))
            )),
            (Some((index, _)), _, Some(stated)) if stated != Some(index) => {
                Err(conflict(stated, format!("has the member {}", name(Some(index)))))
            }
            (Some((index, value)), ..) => Ok(Some(Chosen { index, inner: Some(value) })),
            (None, _, Some(Some(index))) => Err(conflict(Some(index), "has no member".to_owned())),
            (None, ..) => Ok(None),
        };
    }
    let index = match (stated, implied_member(def, input, &item)?) {
        (Some(Some(index)), None) | (None, Some(index)) => index,
        (Some(Some(stated)), Some(implied)) if stated == implied => stated,
        (Some(stated), _) => return Err(conflict(stated, format!("is {}", input.describe()))),
        (None, None) => {
            let union = short_name(def.tags.name);
            return Err(error!(
                Value,
                "{} is needed, to say which {union} this is", tag_field.name
            ));
        }
    };
    Ok(Some(Chosen { index, inner: None }))
}

/// A map whose keys are all names of members.
struct MemberMap<I> {
    /// The index and the value of each member that is not null.
    present: Vec<(usize, I)>,
    has_nulls: bool,
}

impl<I: Input> MemberMap<I> {
    /// Returns `None` if `map` is empty, or has a key that names no member.
    fn of(def: &UnionDef, map: &I) -> Result<Option<Self>> {
        let names = &def.tags.members;
        let (mut present, mut has_nulls, mut has_others) = (Vec::new(), false, false);
        // Arrow lists the members in order, so each search starts after the last match.
        let mut next = 0;
        map.entries(|key, value| {
            let found = (next..names.len()).chain(0..next).find(|&index| names[index].0 == key);
            next = found.map_or(next, |index| index + 1);
            match found {
                Some(index) if unless_null(Some(value))?.is_some() => {
                    present.push((index, value.clone()));
                }
                Some(_) => has_nulls = true,
                None if names.is_empty() && is_placeholder(key, value)? => has_nulls = true,
                None => has_others = true,
            }
            Ok(())
        })?;
        let is_one = !has_others && (has_nulls || !present.is_empty());
        Ok(is_one.then_some(Self { present, has_nulls }))
    }

    /// Whether `map` is the member at `index` itself, whose fields are named like members.
    ///
    /// If both forms fit, a map with no null is in flatc's form, so that what `to_dict` and flatc
    /// give always keeps its meaning. A null is the mark of the other form, so it is then an error.
    fn is_member(&self, def: &UnionDef, index: usize, map: &I) -> Result<bool> {
        let ty = def.types[index];
        let inner = match &self.present[..] {
            [(only, inner)] if *only == index => Some(inner),
            _ => None,
        };
        let Some(inner) = inner else { return fits(ty, map, 0) };
        match (fits(ty, map, 0)?, fits(ty, inner, 0)?) {
            (true, true) if self.has_nulls || has_nulls(inner)? => Err(error!(
                Value,
                "this may be the member {0} or its field {0}; for the field, leave the nulls out, \
                 and for the member, leave the tag out",
                def.tags.members[index].0
            )),
            (is_member, _) => Ok(is_member),
        }
    }
}

fn has_nulls(input: &impl Input) -> Result<bool> {
    let mut found = false;
    if let Item::Map = input.item()? {
        input.entries(|_, value| unless_null(Some(value)).map(|value| found |= value.is_none()))?;
    }
    Ok(found)
}

/// Whether `input` has maps only where a `ty` can have them, and their keys are fields. Neither
/// vectors nor unions are looked into.
fn fits<I: Input>(ty: Type, input: &I, depth: usize) -> Result<bool> {
    cancel::tick()?;
    let names_field =
        |name: &str, key: &str| name == key || I::LENIENT && name.eq_ignore_ascii_case(key);
    let field_type = |key: &str| match ty {
        Type::Table(def) | Type::Nested(def) => {
            def.fields().iter().find(|field| names_field(field.name, key)).map(|field| field.ty)
        }
        Type::Struct(def) => {
            def.fields.iter().find(|field| names_field(field.name, key)).map(|field| field.ty)
        }
        _ => None,
    };
    Ok(match (ty, input.item()?) {
        (Type::Table(_) | Type::Nested(_) | Type::Struct(_), Item::Map) if depth <= MAX_DEPTH => {
            let mut all_fit = true;
            input.entries(|key, value| {
                all_fit = all_fit
                    && match field_type(key) {
                        Some(ty) => fits(ty, value, depth + 1)?,
                        None => is_placeholder(key, value)?,
                    };
                Ok(())
            })?;
            all_fit
        }
        (Type::Union(_), _) | (_, Item::Null) => true,
        _ if input.is_missing(ty, true) => true,
        (_, Item::Map) => false,
        (Type::Table(def), Item::View(view, _)) => view.def().name == def.name,
        (Type::Table(_), item) => matches!(item, Item::Offset(_)),
        (Type::Struct(_), item) => matches!(item, Item::List),
        _ => true,
    })
}
