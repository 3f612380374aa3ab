//! Writes a traced tree by patching its values into the message of an earlier one of its shape.
//!
//! The result is bit for bit what the encoder gives. The encoder stores equal objects once, so a
//! template fits only values that are equal, and unequal, where those that it was made from were.

use foldhash::HashMap;
use ttflat_support::Result;

use super::cell::{copy_short, word};
use super::encoder::{Positions, union_pair};
use super::trace::{END, Trace};
use super::writer::Writer;
use crate::schema::{Field, TableDef, Type};

/// How many templates a thread keeps, in all and for one shape.
const MAX_TEMPLATES: usize = 256;
const MAX_PER_SHAPE: usize = 8;

/// After so many trees that found neither a template nor room for one, all are forgotten.
const MAX_MISSES: usize = 64 * MAX_TEMPLATES;

/// Bytes of a trace's data, and where they lie in the message.
#[derive(Clone, Copy)]
struct Patch {
    source: usize,
    position: usize,
    size: usize,
}

/// Two ranges of a trace's data that have the same size.
#[derive(Clone, Copy)]
struct Pair {
    first: usize,
    second: usize,
    size: usize,
}

impl Pair {
    fn of(first: Patch, second: Patch) -> Self {
        Self { first: first.source, second: second.source, size: first.size }
    }

    #[inline(always)]
    fn is_equal(self, data: &[u8]) -> bool {
        let first = &data[self.first..][..self.size];
        let second = &data[self.second..][..self.size];
        match self.size {
            1 | 2 | 4 => word(first) == word(second),
            _ => first == second,
        }
    }
}

struct Template {
    def: &'static TableDef,
    /// It holds the values of the last tree that it was used for.
    message: Box<[u8]>,
    patches: Vec<Patch>,
    /// Values that are stored once, and so must be equal.
    equal: Vec<Pair>,
    /// For objects that are stored twice and could be equal, the values of which one must differ.
    unequal: Vec<Vec<Pair>>,
}

impl Template {
    #[inline(always)]
    fn fits(&self, def: &'static TableDef, data: &[u8]) -> bool {
        let are_equal = |pairs: &[Pair]| pairs.iter().all(|pair| pair.is_equal(data));
        std::ptr::eq(self.def, def)
            && are_equal(&self.equal)
            && !self.unequal.iter().any(|pairs| are_equal(pairs))
    }

    /// `objects` count their positions back from the end of `message`.
    fn new(def: &'static TableDef, message: &[u8], objects: &[Object]) -> Self {
        let mut template = Self {
            def,
            message: message.into(),
            patches: Vec::new(),
            equal: Vec::new(),
            unequal: Vec::new(),
        };
        let mut stored: Vec<&Object> = Vec::new();
        for object in objects {
            if let Some(same) = stored.iter().find(|other| other.position == object.position) {
                template.equal.extend(same.pairs_with(object));
                continue;
            }
            for other in stored.iter().filter(|other| other.structure == object.structure) {
                template.unequal.push(other.pairs_with(object));
            }
            for &patch in &object.values {
                template.patches.push(Patch { position: message.len() - patch.position, ..patch });
            }
            stored.push(object);
        }
        template
    }
}

/// The templates of one thread, by the shape that they are for.
#[derive(Default)]
pub(super) struct Templates {
    by_shape: HashMap<Box<[u16]>, Vec<Template>>,
    count: usize,
    misses: usize,
}

impl Templates {
    /// Lends the message of a traced tree to `keep`. `writer` is empty, and is used for a new shape.
    #[inline(always)]
    pub fn write<T>(
        &mut self,
        def: &'static TableDef,
        trace: &Trace,
        writer: &mut Writer,
        keep: impl FnOnce(&[u8]) -> T,
    ) -> Result<T> {
        let data = trace.data();
        let known = self.by_shape.get_mut(trace.shape()).map_or(&mut [][..], Vec::as_mut_slice);
        let of_this_table = known.iter().filter(|template| std::ptr::eq(template.def, def)).count();
        let Some(template) = known.iter_mut().find(|template| template.fits(def, data)) else {
            return self.write_new(def, trace, writer, of_this_table).map(keep);
        };
        for patch in &template.patches {
            copy_short(
                &data[patch.source..][..patch.size],
                &mut template.message[patch.position..][..patch.size],
            );
        }
        Ok(keep(&template.message))
    }

    /// `known` is how many templates there are for this table and shape.
    #[inline(never)]
    fn write_new<'w>(
        &mut self,
        def: &'static TableDef,
        trace: &Trace,
        writer: &'w mut Writer,
        known: usize,
    ) -> Result<&'w [u8]> {
        let has_room = self.count < MAX_TEMPLATES && known < MAX_PER_SHAPE;
        let mut trace_writer = TraceWriter {
            writer,
            shape: trace.shape().iter(),
            data: trace.data(),
            used: 0,
            objects: has_room.then(Vec::new),
        };
        let position = trace_writer.table(def)?;
        let objects = trace_writer.objects;
        let message = writer.finish(position, def);
        if let Some(objects) = objects {
            self.by_shape
                .entry(trace.shape().into())
                .or_default()
                .push(Template::new(def, message, &objects));
            self.count += 1;
        } else {
            self.misses += 1;
            if self.misses == MAX_MISSES {
                *self = Self::default();
            }
        }
        Ok(message)
    }
}

/// All that makes two objects equal, apart from their values.
#[derive(PartialEq)]
enum Structure {
    Text {
        size: usize,
    },
    Vector {
        element_size: usize,
        size: usize,
    },
    /// `cells` has each stored slot, with the position of its object or the tag of its union.
    Table {
        id: usize,
        cells: Vec<(u16, u64)>,
    },
}

/// A string, vector or table that was written or shared.
struct Object {
    structure: Structure,
    position: u32,
    /// Those of a table are in the order of their slots.
    values: Vec<Patch>,
}

impl Object {
    /// Each of its values beside the same one of an object of the same structure.
    fn pairs_with(&self, other: &Self) -> Vec<Pair> {
        self.values.iter().zip(&other.values).map(|(&own, &other)| Pair::of(own, other)).collect()
    }
}

/// Writes a trace with the calls that the encoder would make for its tree.
struct TraceWriter<'a> {
    writer: &'a mut Writer,
    shape: std::slice::Iter<'a, u16>,
    data: &'a [u8],
    /// How much of `data` has been written.
    used: usize,
    /// What has been written, if a template is to be made of it.
    objects: Option<Vec<Object>>,
}

impl<'a> TraceWriter<'a> {
    fn next_word(&mut self) -> u16 {
        self.shape.next().copied().unwrap_or(END)
    }

    fn next_bytes(&mut self, size: usize) -> &'a [u8] {
        self.used += size;
        &self.data[self.used - size..self.used]
    }

    fn table(&mut self, def: &'static TableDef) -> Result<u32> {
        let first = self.writer.cells.len();
        // Each field that lies in the table itself, and where its value starts in the data.
        let mut values: Vec<(&Field, usize)> = Vec::new();
        while let Some(field) = def.fields().get(usize::from(self.next_word())) {
            if field.ty.is_offset() {
                let position = self.object(def, field)?;
                self.writer.put_offset(field, position);
                continue;
            }
            if self.objects.is_some() {
                values.push((field, self.used));
            }
            let bytes = self.next_bytes(field.ty.size());
            match field.ty {
                Type::Struct(_) => self.writer.put_struct(field, bytes),
                _ => self.writer.put_scalar(field, word(bytes)),
            }
        }
        let Some(objects) = &mut self.objects else { return self.writer.end_table(def, first) };

        let is_value = |slot| values.iter().any(|(field, _)| field.slot == slot);
        let cells = self.writer.cells[first..].iter();
        let mut cells: Vec<_> = cells
            .map(|cell| (cell.slot, if is_value(cell.slot) { 0 } else { cell.bits }))
            .collect();
        cells.sort_unstable();
        values.sort_unstable_by_key(|(field, _)| field.slot);
        let position = self.writer.end_table(def, first)?;
        let mut patches = Vec::new();
        for (field, source) in values {
            let position = self.writer.position_of_field(position, field)?;
            patches.push(Patch { source, position, size: field.ty.size() });
        }
        objects.push(Object {
            structure: Structure::Table { id: def.id, cells },
            position,
            values: patches,
        });
        Ok(position)
    }

    /// The string, vector, table or union in `field`, which is one of `def`.
    fn object(&mut self, def: &'static TableDef, field: &'static Field) -> Result<u32> {
        match field.ty {
            Type::Table(def) => self.table(def),
            Type::Union(union) => {
                let tag = self.next_word().into();
                let position = self
                    .table(union.tables[union.tags.position(tag).expect("the trace checked it")])?;
                self.writer.put_scalar(&union_pair(def, field)[0], tag);
                Ok(position)
            }
            Type::Vector(&Type::Table(def)) => {
                let positions = (0..self.next_word())
                    .map(|_| self.table(def))
                    .collect::<Result<Positions>>()?;
                self.writer.offset_vector(&positions, field)
            }
            _ => self.string_or_numbers(field),
        }
    }

    fn string_or_numbers(&mut self, field: &'static Field) -> Result<u32> {
        let source = self.used;
        let element_size = if let Type::Vector(element) = field.ty { element.size() } else { 1 };
        let size = usize::from(self.next_word()) * element_size;
        let bytes = self.next_bytes(size);
        let (position, structure) = match field.ty {
            Type::String => {
                let text = str::from_utf8(bytes).expect("the trace copied it from a string");
                (self.writer.string(text, Some(field))?, Structure::Text { size })
            }
            _ => {
                (self.writer.inline_vector(bytes, field)?, Structure::Vector { element_size, size })
            }
        };
        if let Some(objects) = &mut self.objects {
            let values = vec![Patch { source, position: position as usize - 4, size }];
            objects.push(Object { structure, position, values });
        }
        Ok(position)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::{Revision, Scalar};
    use crate::write::{Value, dumps_table};

    /// A tree whose keys follow from `shape`. Its values are few, so that many objects are equal.
    fn random_table(
        def: &'static TableDef,
        shape: &mut fastrand::Rng,
        values: &mut fastrand::Rng,
        depth: usize,
    ) -> Value {
        let mut entries = Vec::new();
        for field in def.fields() {
            let mut child = |def, shape: &mut fastrand::Rng| {
                random_table(def, &mut fastrand::Rng::with_seed(shape.u64(..2)), values, depth + 1)
            };
            let value = match field.ty {
                _ if shape.u8(..5) == 0 => continue,
                Type::Table(def) if depth < 3 => child(def, shape),
                Type::Vector(&Type::Table(def)) if depth < 2 => {
                    (0..shape.u8(..3)).map(|_| child(def, shape)).collect()
                }
                Type::Union(union) if depth < 2 && !union.tables.is_empty() => {
                    let member = shape.usize(..union.tables.len());
                    entries.push((
                        def.fields()[field.index - 1].name,
                        union.tags.members[member].0.into(),
                    ));
                    child(union.tables[member], shape)
                }
                Type::Scalar(Scalar::F32 | Scalar::F64) => {
                    [0.0, -0.0, 1.5][values.usize(..3)].into()
                }
                Type::Scalar(_) => values.u8(..4).min(1).into(),
                Type::Enum(def) => def.members[values.usize(..def.members.len().min(3))].0.into(),
                Type::String => ["a", "b"][values.usize(..2)].into(),
                Type::Vector(Type::Scalar(_)) => {
                    (0..shape.u8(..3)).map(|_| values.u8(..2)).collect()
                }
                Type::Struct(def) if matches!(def.fields[0].ty, Type::Scalar(_)) => {
                    def.fields.iter().map(|_| values.u8(..2)).collect()
                }
                _ => continue,
            };
            entries.push((field.name, value));
        }
        Value::map(entries)
    }

    #[test]
    fn a_replayed_message_is_the_encoders() {
        let revision = Revision::newest();
        let mut values = fastrand::Rng::with_seed(0);
        let mut trace = Trace::new(revision);
        let mut writer = Writer::new(revision, true);
        let mut tables: Vec<_> = revision.layout().tables().collect();
        tables.sort_by_key(|def| def.name);
        let mut replayed = 0;
        for def in tables {
            let mut templates = Templates::default();
            for round in 0..80 {
                let tree =
                    random_table(def, &mut fastrand::Rng::with_seed(round % 2), &mut values, 0);
                if trace.record(def, &tree, revision).unwrap() {
                    writer.clear();
                    let message =
                        templates.write(def, &trace, &mut writer, <[u8]>::to_vec).unwrap();
                    assert!(
                        message == dumps_table(def, &tree, revision).unwrap(),
                        "{def:?} {tree:?}"
                    );
                    replayed += usize::from(writer.written().is_empty());
                }
            }
        }
        assert!(replayed > 5000, "only {replayed} messages came from a template");
    }
}
