//! Takes the entries of a map as the fields of one table, in any order and each at most once.

use ttflat_support::{Error, Result, error};

use super::encoder::{Encoder, FieldsSet, find_field, union_pair};
use super::fields::Fields;
use super::inline::Packed;
use super::input::{FieldSink, Input};
use crate::read::{MAX_DEPTH, too_deep};
use crate::schema::{Action, Field, Step, TableDef, Type, same_name};

/// A table whose fields are being taken from an [`Input`].
pub struct OpenTable<'t, 'w, I> {
    encoder: &'t mut Encoder<'w>,
    fields: &'t mut Fields,
    /// A bit for each of the first 64 slots that has been given.
    given: u64,
    /// The index after that of the last field that was found by name.
    next: usize,
    /// The step of a union's tag that names a member, if the value has yet to come.
    tag: Option<(&'static Step, u8)>,
    unusual: Option<Box<Unusual<I>>>,
}

/// What few tables need.
struct Unusual<I> {
    /// The slots from 64 on that have been given.
    given: Vec<u16>,
    /// The halves of unions whose other half has not come, each with the union's two fields.
    halves: Vec<(&'static [Field], Half<I>)>,
}

enum Half<I> {
    Tags(Option<Packed>),
    Value(I),
}

#[cold]
fn given_twice(step: &Step) -> Error {
    error!(Value, "{} is given twice", step.field.name)
}

impl Encoder<'_> {
    #[inline(never)]
    pub(super) fn table_from_map<I: Input>(
        &mut self,
        def: &'static TableDef,
        map: &I,
    ) -> Result<u32> {
        if self.depth > MAX_DEPTH {
            return Err(too_deep());
        }
        self.depth += 1;
        let mut fields = Fields::new(def);
        let mut table = OpenTable::new(self, &mut fields);
        map.fields(def, &mut table)?;
        table.close()?;
        drop(table);
        self.depth -= 1;
        self.writer.table(&mut fields)
    }

    /// Gives `fields` those of a map, and returns which those are. A union counts as given if its
    /// tag or its value is.
    pub fn fill<I: Input>(&mut self, fields: &mut Fields, map: &I) -> Result<FieldsSet> {
        let def = fields.def();
        let mut table = OpenTable::new(self, fields);
        map.entries(|key, value| table.set(key, value))?;
        let is_given = |field: &Field| {
            if field.is_union_part() {
                return union_pair(def, field).iter().any(|half| table.has(half));
            }
            table.has(field)
        };
        let given = def.fields().iter().map(is_given).collect();
        table.close().map(|()| given)
    }
}

impl<I: Input> FieldSink<I> for OpenTable<'_, '_, I> {
    fn set(&mut self, key: &str, value: &I) -> Result<()> {
        let def = self.fields.def();
        // Keys nearly always come in the schema's order.
        let field = match def.fields()[self.next..].iter().find(|field| same_name(field.name, key))
        {
            Some(field) => field,
            None if I::FORGIVING && key == "$schema" => return Ok(()),
            None => find_field::<I>(def, key, self.encoder.writer.revision)
                .map_err(|error| value.locate(error))?,
        };
        self.next = field.index + 1;
        self.set_step(self.fields.plan.step(field), value)
    }

    #[inline(always)]
    fn set_bits(&mut self, step: &Step, bits: u64) -> Result<()> {
        self.mark_given(step)?;
        self.fields.store_unless_default(step, bits);
        Ok(())
    }

    #[inline(always)]
    fn set_step(&mut self, step: &'static Step, value: &I) -> Result<()> {
        self.mark_given(step).map_err(|error| value.locate(error))?;
        match step.action {
            Action::Tag(_) | Action::Union(_) | Action::Objects(Type::Tag(_) | Type::Union(_)) => {
                self.set_union_part(step, value)
            }
            _ => self.encoder.step(self.fields, step, value),
        }
    }
}

impl<'t, 'w, I: Input> OpenTable<'t, 'w, I> {
    #[inline(always)]
    pub(super) fn new(encoder: &'t mut Encoder<'w>, fields: &'t mut Fields) -> Self {
        Self { encoder, fields, given: 0, next: 0, tag: None, unusual: None }
    }

    #[cold]
    fn unusual(&mut self) -> &mut Unusual<I> {
        let empty = || Box::new(Unusual { given: Vec::new(), halves: Vec::new() });
        self.unusual.get_or_insert_with(empty)
    }

    pub(super) fn has(&self, field: &Field) -> bool {
        match field.slot {
            ..64 => self.given >> field.slot & 1 != 0,
            slot => self.unusual.as_ref().is_some_and(|unusual| unusual.given.contains(&slot)),
        }
    }

    #[inline(always)]
    fn mark_given(&mut self, step: &Step) -> Result<()> {
        if step.slot < 64 && self.given >> step.slot & 1 == 0 {
            self.given |= 1 << step.slot;
            return Ok(());
        }
        if self.has(step.field) {
            return Err(given_twice(step));
        }
        self.unusual().given.push(step.slot);
        Ok(())
    }

    /// Nearly every union is a member's name and then a map, which needs nothing kept but the tag.
    #[inline(never)]
    fn set_union_part(&mut self, step: &'static Step, input: &I) -> Result<()> {
        match (step.action, self.tag) {
            (Action::Tag(def), None) if self.unusual.is_none() => {
                if let Some(tag) = input.quick_member(&def.tags) {
                    self.tag = Some((step, tag as u8));
                    return Ok(());
                }
            }
            (Action::Union(def), Some((tag_step, tag))) if tag_step.slot + 1 == step.slot => {
                if let Some(member) = def.member(tag).filter(|_| input.is_plain_map()) {
                    let position = self.encoder.table_from_map(member, input);
                    let position =
                        position.map_err(|error| input.locate(error).in_field(step.field.name))?;
                    self.tag = None;
                    self.fields.store(tag_step, tag.into());
                    self.fields.store(step, position.into());
                    return Ok(());
                }
            }
            _ => {}
        }
        self.set_half(step.field, input)
    }

    /// Writes a union as soon as both halves are known, so that an input which streams is read once.
    fn set_half(&mut self, field: &'static Field, input: &I) -> Result<()> {
        self.keep_tag();
        let pair = union_pair(self.fields.def(), field);
        let tags = match field.slot == pair[0].slot {
            true => Some(self.encoder.tags(field, input)?),
            false => None,
        };
        let halves = &mut self.unusual().halves;
        let other = halves.iter().position(|(other, _)| other[0].slot == pair[0].slot);
        match (tags, other.map(|index| halves.remove(index).1)) {
            (Some(tags), Some(Half::Value(value))) => self.write_union(pair, tags, Some(&value)),
            (None, Some(Half::Tags(tags))) => self.write_union(pair, tags, Some(input)),
            (tags, _) => {
                halves.push((pair, tags.map_or_else(|| Half::Value(input.clone()), Half::Tags)));
                Ok(())
            }
        }
    }

    /// Moves the tag that waits for its value to the other halves.
    fn keep_tag(&mut self) {
        if let Some((step, tag)) = self.tag.take() {
            let pair = union_pair(self.fields.def(), step.field);
            self.unusual().halves.push((pair, Half::Tags(Some(Packed::from_slice(&[tag])))));
        }
    }

    fn write_union(
        &mut self,
        pair: &'static [Field],
        tags: Option<Packed>,
        value: Option<&I>,
    ) -> Result<()> {
        self.encoder.union(self.fields, pair, tags.as_deref(), value)
    }

    /// Writes the unions of which only one half was given.
    #[inline(always)]
    pub(super) fn close(&mut self) -> Result<()> {
        if self.tag.is_none() && self.unusual.is_none() { Ok(()) } else { self.write_halves() }
    }

    #[inline(never)]
    fn write_halves(&mut self) -> Result<()> {
        self.keep_tag();
        let mut halves = std::mem::take(&mut self.unusual().halves);
        halves.sort_by_key(|(pair, _)| pair[0].slot);
        halves.into_iter().try_for_each(|(pair, half)| match half {
            Half::Tags(tags) => self.write_union(pair, tags, None),
            Half::Value(value) => self.write_union(pair, None, Some(&value)),
        })
    }
}
