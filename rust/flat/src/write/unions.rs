//! The encoder's methods for unions and vectors of unions.

use ttflat_support::{Error, Result, error};

use super::encoder::{Encoder, Positions, Tags};
use super::fields::Fields;
use super::inline::{self, Packed};
use super::input::{Input, Item, each_element, mismatch};
use super::members::{choose_member, implied_member, unless_null};
use crate::schema::{Field, Type, UnionDef};

impl Encoder<'_> {
    /// Sets a union, or a vector of unions, in `fields`. `pair` has the tag field and then the
    /// value field. `tags` is the result of [`Self::tags`], if a tag was given.
    pub(crate) fn union<I: Input>(
        &mut self,
        fields: &mut Fields,
        pair: &'static [Field],
        tags: Option<&[u64]>,
        value: Option<&I>,
    ) -> Result<()> {
        let Type::Union(def) = pair[1].ty.element() else { return Ok(()) };
        let written = match unless_null(value)? {
            Some(value) => match (pair[1].ty, value.owned()) {
                (Type::Vector(_), Some(list)) => self.union_vector(fields, def, pair, tags, list),
                (Type::Vector(_), None) => self.union_vector(fields, def, pair, tags, value),
                _ => self.member(def, pair, tags.map(|tags| tags[0]), value).map(|member| {
                    if let Some((tag, position)) = member {
                        fields.put_scalar(&pair[0], tag);
                        fields.put_offset(&pair[1], position);
                    }
                }),
            }
            .map_err(|error| value.locate(error)),
            None if tags.unwrap_or_default().iter().all(|&tag| tag == 0) => Ok(()),
            None => Err(error!(Value, "{} is given, but this is not", pair[0].name)),
        };
        written.map_err(|error| error.in_field(pair[1].name))
    }

    /// Checks one half of a union, its tag or its value, as far as is possible without the other
    /// half.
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
                    Item::Offset(offset) => self.writer.check_builder_id(offset.builder_id),
                    _ => Ok(()),
                });
                checked.map_err(|error| error.in_field(field.name))
            }
            _ => self.tags(field, input).map(drop),
        }
    }

    /// Encodes the tag of a union, or the tags of a vector of unions. Returns `None` if `input` is
    /// null.
    pub(crate) fn tags<I: Input>(&self, field: &'static Field, input: &I) -> Result<Option<Tags>> {
        if unless_null(Some(input))?.is_none() {
            return Ok(None);
        }
        let mut tags = Tags::new();
        let read = match (field.ty, input.owned()) {
            (Type::Vector(_), Some(list)) => self.push_tags(field, list, &mut tags),
            (Type::Vector(_), None) => self.push_tags(field, input, &mut tags),
            _ => self.push_tag(field, input, &mut tags),
        };
        read.map_err(|error| input.locate(error).in_field(field.name))?;
        Ok(Some(tags))
    }

    fn push_tag(&self, field: &Field, tag: &impl Input, tags: &mut Tags) -> Result<()> {
        tags.push(inline::bits(field.ty.element(), tag, tag.item()?, self.writer.schema)?);
        Ok(())
    }

    fn push_tags(&self, field: &Field, list: &impl Input, tags: &mut Tags) -> Result<()> {
        self.expect_list(list)?;
        each_element(list, |tag| self.push_tag(field, tag, tags)).map(drop)
    }

    fn expect_list(&self, input: &impl Input) -> Result<()> {
        match input.item()? {
            Item::List => Ok(()),
            Item::SharedList(builder_id) => self.writer.check_builder_id(builder_id),
            _ => Err(mismatch("a vector", input)),
        }
    }

    /// Writes the value of a union, and returns its tag and position. Returns `None` for a map of
    /// members that are all null.
    pub(crate) fn member<I: Input>(
        &mut self,
        def: &'static UnionDef,
        pair: &'static [Field],
        tag: Option<u64>,
        input: &I,
    ) -> Result<Option<(u64, u32)>> {
        if let Some(index) = tag.and_then(|tag| def.tags.position(tag))
            && input.is_plain_map()
            && let Some(position) = self.member_from_map(def, index, input)?
        {
            return Ok(Some((def.tags.members[index].1, position)));
        }
        let Some(chosen) = choose_member(def, &pair[0], tag, input)? else { return Ok(None) };
        let (name, tag) = def.tags.members[chosen.index];
        let value = chosen.inner.as_ref().unwrap_or(input);
        let position = self.member_value(&pair[1], def.types[chosen.index], value, &value.item()?);
        let place =
            |error: Error| if chosen.inner.is_some() { error.in_field(name) } else { error };
        Ok(Some((tag, position.map_err(place)?)))
    }

    /// Writes a table, string or struct of the type `ty` that the union `field` will refer to.
    pub(crate) fn member_value<I: Input>(
        &mut self,
        field: &'static Field,
        ty: Type,
        input: &I,
        item: &Item,
    ) -> Result<u32> {
        let Type::Struct(def) = ty else { return self.object(field, ty, input, item) };
        let mut bytes: Packed = inline::zeroed(def.size);
        inline::write_struct(def, input, &mut bytes, self.writer.schema)?;
        self.writer.union_struct(&bytes, def)
    }

    fn union_vector<I: Input>(
        &mut self,
        fields: &mut Fields,
        def: &'static UnionDef,
        pair: &'static [Field],
        stated: Option<&[u64]>,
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
        self.writer.defers_payloads &= !list.is_lazy();
        let mut tags = Tags::new();
        let mut positions = Positions::new();
        each_element(list, |input| {
            let stated = stated.and_then(|stated| stated.get(tags.len()).copied());
            let member = self.member(def, pair, stated, input)?;
            let (tag, position) =
                member.ok_or_else(|| error!(Value, "a vector cannot hold a null"))?;
            tags.push(tag);
            positions.push(position);
            Ok(())
        })?;
        self.put_union_vector(fields, pair, &tags, &positions)
    }

    /// Sets a vector of unions in `fields`, from the tags and positions of values that are already
    /// written.
    pub(crate) fn put_union_vector(
        &mut self,
        fields: &mut Fields,
        pair: &'static [Field],
        tags: &[u64],
        positions: &[u32],
    ) -> Result<()> {
        let Type::Union(def) = pair[1].ty.element() else { return Ok(()) };
        let tags = self.writer.tag_vector(tags, def, &pair[1])?;
        let values = self.writer.offset_vector(positions, &pair[1])?;
        fields.put_offset(&pair[0], tags);
        fields.put_offset(&pair[1], values);
        Ok(())
    }
}
