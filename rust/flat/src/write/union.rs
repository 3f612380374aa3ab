//! Pairs the tag of a union with its value.

use ttflat_support::{Result, error};

use super::encoder::{Encoder, Positions};
use super::fields::Fields;
use super::inline::{self, Packed};
use super::input::{Input, Item, each_element, mismatch};
use crate::schema::{Field, TableDef, Type, UnionDef, short_name};

/// The position in `def` of the one member that an offset or view can be; `None` for a map.
fn implied_member(def: &UnionDef, input: &impl Input, item: &Item) -> Result<Option<usize>> {
    let table = match item {
        Item::Offset(offset) => offset.table,
        Item::View(view, _) => Some(view.def()),
        Item::Map => return Ok(None),
        _ => None,
    };
    let is_it = |member: &&TableDef| table.is_some_and(|table| table.name == member.name);
    let Some(first) = def.tables.iter().position(is_it) else {
        return Err(mismatch(format_args!("a table of the union {}", def.tags.name), input));
    };
    let is_only = !def.tables[first + 1..].iter().any(is_it);
    Ok(is_only.then_some(first))
}

/// `input`, unless it is null.
fn unless_null<I: Input>(input: Option<&I>) -> Result<Option<&I>> {
    match input {
        Some(input) if input.is_plain_map() || !matches!(input.item()?, Item::Null) => {
            Ok(Some(input))
        }
        _ => Ok(None),
    }
}

impl Encoder<'_> {
    /// Gives `fields` one union, or vector of unions. `pair` is the field of the tag, then that of
    /// the value. `tags` is what [`Self::tags`] made of the tag, if one was given.
    pub(crate) fn union<I: Input>(
        &mut self,
        fields: &mut Fields,
        pair: &'static [Field],
        tags: Option<&[u8]>,
        value: Option<&I>,
    ) -> Result<()> {
        let Type::Union(def) = pair[1].ty.element() else { return Ok(()) };
        let written = match unless_null(value)? {
            Some(value) => match (pair[1].ty, value.owned()) {
                (Type::Vector(_), Some(list)) => self.union_vector(fields, def, pair, tags, list),
                (Type::Vector(_), None) => self.union_vector(fields, def, pair, tags, value),
                _ => self.member(def, &pair[0], tags.map(|tags| tags[0]), value).map(
                    |(tag, position)| {
                        fields.put_scalar(&pair[0], tag.into());
                        fields.put_offset(&pair[1], position);
                    },
                ),
            }
            .map_err(|error| value.locate(error)),
            None if tags.unwrap_or_default().iter().all(|&tag| tag == 0) => Ok(()),
            None => Err(error!(Value, "{} is given, but this is not", pair[0].name)),
        };
        written.map_err(|error| error.in_field(pair[1].name))
    }

    /// Checks what can be checked of one half of a union before the other is known.
    pub(super) fn check_union_part<I: Input>(
        &mut self,
        field: &'static Field,
        input: &I,
    ) -> Result<()> {
        let item = input.item()?;
        match (field.ty, &item) {
            (_, Item::Null) | (Type::Vector(Type::Union(_)), _) => Ok(()),
            (Type::Union(def), _) => {
                let checked = implied_member(def, input, &item).and_then(|_| match item {
                    Item::Offset(offset) => self.writer.check_token(offset.token),
                    _ => Ok(()),
                });
                checked.map_err(|error| error.in_field(field.name))
            }
            _ => self.tags(field, input).map(drop),
        }
    }

    /// The tag of a union, or the tags of a vector of them; `None` for a null.
    pub(crate) fn tags<I: Input>(
        &self,
        field: &'static Field,
        input: &I,
    ) -> Result<Option<Packed>> {
        if unless_null(Some(input))?.is_none() {
            return Ok(None);
        }
        let mut tags = Packed::new();
        let read = match (field.ty, input.owned()) {
            (Type::Vector(_), Some(list)) => self.push_tags(field, list, &mut tags),
            (Type::Vector(_), None) => self.push_tags(field, input, &mut tags),
            _ => self.push_tag(field, input, &mut tags),
        };
        read.map_err(|error| input.locate(error).in_field(field.name))?;
        Ok(Some(tags))
    }

    fn push_tag(&self, field: &Field, tag: &impl Input, tags: &mut Packed) -> Result<()> {
        tags.push(inline::bits(field.ty.element(), tag, tag.item()?, self.writer.revision)? as u8);
        Ok(())
    }

    fn push_tags(&self, field: &Field, list: &impl Input, tags: &mut Packed) -> Result<()> {
        self.expect_list(list)?;
        each_element(list, |tag| self.push_tag(field, tag, tags)).map(drop)
    }

    fn expect_list(&self, input: &impl Input) -> Result<()> {
        match input.item()? {
            Item::List => Ok(()),
            Item::SharedList(token) => self.writer.check_token(token),
            _ => Err(mismatch("a vector", input)),
        }
    }

    /// Writes one value, and returns its tag and position.
    pub(crate) fn member<I: Input>(
        &mut self,
        def: &UnionDef,
        tag_field: &Field,
        tag: Option<u8>,
        input: &I,
    ) -> Result<(u8, u32)> {
        let item = input.item()?;
        let stated = tag.map(|tag| def.tags.position(tag.into()));
        let index = match (stated, implied_member(def, input, &item)?) {
            (Some(Some(index)), None) | (None, Some(index)) => index,
            (Some(Some(stated)), Some(implied)) if stated == implied => stated,
            (Some(stated), _) => {
                let tag = stated.map_or("NONE", |index| def.tags.members[index].0);
                return Err(error!(
                    Value,
                    "{} is {tag}, but this is {}",
                    tag_field.name,
                    input.describe()
                ));
            }
            (None, None) => {
                let union = short_name(def.tags.name);
                return Err(error!(
                    Value,
                    "{} is needed, to say which {union} this is", tag_field.name
                ));
            }
        };
        Ok((def.tags.members[index].1 as u8, self.table(def.tables[index], input, &item)?))
    }

    fn union_vector<I: Input>(
        &mut self,
        fields: &mut Fields,
        def: &UnionDef,
        pair: &'static [Field],
        stated: Option<&[u8]>,
        list: &I,
    ) -> Result<()> {
        self.expect_list(list)?;
        let count = each_element(list, |_| Ok(()))?;
        if let Some(stated) = stated.filter(|stated| stated.len() != count) {
            let name = pair[0].name;
            return Err(error!(
                Value,
                "{name} has {} tags, but this has {count} values",
                stated.len()
            ));
        }
        let mut tags = Packed::new();
        let mut positions = Positions::new();
        each_element(list, |input| {
            let stated = stated.and_then(|stated| stated.get(tags.len()).copied());
            let (tag, position) = self.member(def, &pair[0], stated, input)?;
            tags.push(tag);
            positions.push(position);
            Ok(())
        })?;
        self.put_union_vector(fields, pair, &tags, &positions)
    }

    /// Gives `fields` a vector of unions whose values are written.
    pub(crate) fn put_union_vector(
        &mut self,
        fields: &mut Fields,
        pair: &'static [Field],
        tags: &[u8],
        positions: &[u32],
    ) -> Result<()> {
        let tags = self.writer.inline_vector(tags, &pair[0])?;
        let values = self.writer.offset_vector(positions, &pair[1])?;
        fields.put_offset(&pair[0], tags);
        fields.put_offset(&pair[1], values);
        Ok(())
    }
}
