//! Pairs the tag of a union with its value.

use ttflat_support::{Result, error};

use super::encode::{Encoder, Positions};
use super::inline::{self, Packed};
use super::input::{each_element, mismatch};
use super::{Input, Item};
use crate::schema::{Field, TableDef, Type, UnionDef, short_name};

/// The position in `def` of the member that an offset or view is; `None` for anything else.
fn implied_member(def: &UnionDef, input: &impl Input, item: &Item) -> Result<Option<usize>> {
    let table = match item {
        Item::Offset(offset) => offset.table,
        Item::View(view, _) => Some(view.def()),
        Item::Map => return Ok(None),
        _ => None,
    };
    let is_it = |member: &&TableDef| table.is_some_and(|table| table.name == member.name);
    match (def.tables.iter().position(is_it), def.tables.iter().rposition(is_it)) {
        (None, _) => Err(mismatch(format_args!("a table of the union {}", def.tags.name), input)),
        (first, last) => Ok(first.filter(|_| first == last)),
    }
}

impl Encoder<'_> {
    /// Gives the table under construction its unions, from their tags and values in any order.
    pub fn unions<I: Input>(
        &mut self,
        def: &'static TableDef,
        parts: &[(&'static Field, I)],
    ) -> Result<()> {
        if parts.is_empty() {
            return Ok(());
        }
        let given = |field: &Field| {
            let input = parts.iter().find(|part| part.0.index == field.index).map(|part| &part.1);
            input.filter(|input| !matches!(input.item(), Ok(Item::Null)))
        };
        for pair in def.fields().windows(2) {
            let (tag_field, field) = (&pair[0], &pair[1]);
            let Type::Union(union) = field.ty.element() else { continue };
            let mut tags = Packed::new();
            if let Some(input) = given(tag_field) {
                tags = self.tags(tag_field, input)?;
            }
            let written = match (given(field), field.ty) {
                (Some(list), Type::Vector(_)) => {
                    let tags = given(tag_field).map(|_| tags.as_slice());
                    self.union_vector(union, pair, tags, list).map_err(|e| list.locate(e))
                }
                (Some(value), _) => {
                    match self.member(union, tag_field, tags.first().copied(), value) {
                        Ok((tag, position)) => {
                            self.writer.put_scalar(tag_field, tag.into());
                            self.writer.put_offset(field, position);
                            Ok(())
                        }
                        Err(error) => Err(value.locate(error)),
                    }
                }
                (None, _) if tags.iter().all(|&tag| tag == 0) => Ok(()),
                (None, _) => Err(error!(Value, "{} is given, but this is not", tag_field.name)),
            };
            written.map_err(|error| error.in_field(field.name))?;
        }
        Ok(())
    }

    /// Checks what can be checked of one half of a union before the other is known.
    pub fn check_union_part<I: Input>(&mut self, field: &'static Field, input: &I) -> Result<()> {
        let item = input.item()?;
        match (field.ty, &item) {
            (_, Item::Null) | (Type::Vector(Type::Union(_)), _) => Ok(()),
            (Type::Union(def), _) => implied_member(def, input, &item)
                .and_then(|_| match item {
                    Item::Offset(offset) => self.writer.check_token(offset.token),
                    _ => Ok(()),
                })
                .map_err(|error| error.in_field(field.name)),
            _ => self.tags(field, input).map(drop),
        }
    }

    /// The tag of a union, or the tags of a vector of them.
    fn tags<I: Input>(&self, field: &'static Field, input: &I) -> Result<Packed> {
        let mut tags = Packed::new();
        let mut push = |tag: &I| {
            tags.push(
                inline::bits(field.ty.element(), tag, tag.item()?, self.writer.revision)? as u8
            );
            Ok(())
        };
        match field.ty {
            Type::Vector(_) => {
                self.expect_list(input).and_then(|()| each_element(input, push)).map(drop)
            }
            _ => push(input),
        }
        .map_err(|error| input.locate(error).in_field(field.name))?;
        Ok(tags)
    }

    fn expect_list(&self, input: &impl Input) -> Result<()> {
        match input.item()? {
            Item::List => Ok(()),
            Item::SharedList(token) => self.writer.check_token(token),
            _ => Err(mismatch("a vector", input)),
        }
    }

    /// Writes one value, and returns its tag and position.
    fn member<I: Input>(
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
                let (tag, found) =
                    (stated.map_or("NONE", |i| def.tags.members[i].0), input.describe());
                return Err(error!(Value, "{} is {tag}, but this is {found}", tag_field.name));
            }
            (None, None) => {
                let (tag, union) = (tag_field.name, short_name(def.tags.name));
                return Err(error!(Value, "{tag} is needed, to say which {union} this is"));
            }
        };
        Ok((def.tags.members[index].1 as u8, self.table(def.tables[index], input, &item)?))
    }

    /// `pair` is the field of the tags, then that of the values.
    fn union_vector<I: Input>(
        &mut self,
        def: &UnionDef,
        pair: &'static [Field],
        stated: Option<&[u8]>,
        list: &I,
    ) -> Result<()> {
        self.expect_list(list)?;
        let (mut tags, mut positions) = (Packed::new(), Positions::new());
        let count = each_element(list, |_| Ok(()))?;
        if let Some(stated) = stated.filter(|stated| stated.len() != count) {
            let (name, tags) = (pair[0].name, stated.len());
            return Err(error!(Value, "{name} has {tags} tags, but this has {count} values"));
        }
        each_element(list, |input| {
            let stated = stated.and_then(|stated| stated.get(tags.len()).copied());
            let (tag, position) = self.member(def, &pair[0], stated, input)?;
            tags.push(tag);
            positions.push(position);
            Ok(())
        })?;
        let tags = self.writer.inline_vector(&tags, &pair[0])?;
        let values = self.writer.offset_vector(&positions, &pair[1])?;
        self.writer.put_offset(&pair[0], tags);
        self.writer.put_offset(&pair[1], values);
        Ok(())
    }
}
