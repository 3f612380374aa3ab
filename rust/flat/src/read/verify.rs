//! Checks the structure of a whole buffer in time proportional to its size.
//!
//! Unlike flatc's verifiers it looks at a shared object once, so it needs no limit on the
//! number of tables, and it checks union tags and vectors of unions.

use foldhash::HashSet;
use smallvec::SmallVec;
use ttflat_support::{Error, Result, cancel, error};

use super::view::{Vector, member_at};
use super::wire;
use crate::schema::{Field, TableDef, Type, UnionDef};

/// The deepest nesting of tables that is read or written. Real files stay below 16.
pub const MAX_DEPTH: usize = 100;

/// Objects that do not overlap add up to the buffer at most. A writer may still store one
/// object under a few types, so this many times the buffer is allowed.
const MAX_OVERLAP: usize = 8;

/// Text up to this length is first tested for being ASCII.
const SHORT_TEXT: usize = 64;

/// The types that a position was checked as: these two, or a table's id after them.
const UNSEEN: u16 = 0;
const TEXT: u16 = 1;

/// The error for nesting beyond [`MAX_DEPTH`].
#[cold]
pub fn too_deep() -> Error {
    error!(Limit, "tables are nested more than {MAX_DEPTH} deep")
}

/// Is told of every byte that the verifier's verdict depends on.
pub(super) trait Observer {
    fn read(&mut self, _position: usize, _size: usize) {}

    /// Bytes that only have to be UTF-8.
    fn read_text(&mut self, _position: usize, _size: usize) {}
}

impl Observer for () {}

struct Verifier<'a, O> {
    observer: O,
    buf: &'a [u8],
    /// For each 4-byte position, the first type it was checked as. A small message allocates none.
    marks: SmallVec<[u16; 64]>,
    /// Any further types, which real files hardly have.
    further_marks: HashSet<(usize, u16)>,
    /// Vectors of offsets: where they and their tags start, and what they hold.
    vectors: HashSet<(usize, usize, usize)>,
    budget: usize,
}

/// Checks the table at `pos` and everything that it reaches.
pub(super) fn verify(buf: &[u8], pos: usize, def: &'static TableDef) -> Result<()> {
    verify_observed(buf, pos, def, ())
}

pub(super) fn verify_observed(
    buf: &[u8],
    pos: usize,
    def: &'static TableDef,
    observer: impl Observer,
) -> Result<()> {
    let mut verifier = Verifier {
        observer,
        buf,
        marks: match buf.len() / 4 + 1 {
            len @ ..=64 => SmallVec::from_buf_and_len([UNSEEN; 64], len),
            len => vec![UNSEEN; len].into(),
        },
        further_marks: HashSet::default(),
        vectors: HashSet::default(),
        budget: buf.len().saturating_mul(MAX_OVERLAP),
    };
    verifier.table(pos, def, 0).map_err(|error| error.in_table(def.short_name()))
}

#[inline]
fn aligned(pos: usize, align: usize) -> Result<()> {
    if pos & (align - 1) == 0 {
        return Ok(());
    }
    Err(error!(Format, "expected a position that is a multiple of {align}, found {pos}").at(pos))
}

impl<O: Observer> Verifier<'_, O> {
    #[inline(always)]
    fn follow(&mut self, pos: usize) -> Result<usize> {
        let target = wire::follow(self.buf, pos)?;
        self.observer.read(pos, 4);
        Ok(target)
    }

    #[inline(always)]
    fn member(&mut self, tag: usize, def: &UnionDef) -> Result<Option<&'static TableDef>> {
        let member = member_at(self.buf, tag, def)?;
        self.observer.read(tag, 1);
        Ok(member)
    }

    /// Marks the object at `pos` as checked for the type `mark`. Returns false if it already was.
    #[inline]
    fn first_visit(&mut self, pos: usize, mark: u16) -> Result<bool> {
        aligned(pos, 4)?;
        let seen = &mut self.marks[pos / 4];
        Ok(match *seen {
            UNSEEN => {
                *seen = mark;
                true
            }
            same if same == mark => false,
            _ => self.further_marks.insert((pos, mark)),
        })
    }

    #[inline]
    fn spend(&mut self, bytes: usize, pos: usize) -> Result<()> {
        self.budget = self.budget.checked_sub(bytes).ok_or_else(|| {
            error!(Format, "expected separate objects, found them overlapping").at(pos)
        })?;
        Ok(())
    }

    #[inline]
    fn table(&mut self, pos: usize, def: &'static TableDef, depth: usize) -> Result<()> {
        if self.first_visit(pos, TEXT + 1 + def.id as u16)? {
            self.new_table(pos, def, depth)?;
        }
        Ok(())
    }

    fn new_table(&mut self, pos: usize, def: &'static TableDef, depth: usize) -> Result<()> {
        if depth > MAX_DEPTH {
            return Err(too_deep().at(pos));
        }
        let (vtable_pos, vtable) = wire::vtable_at(self.buf, pos)?;
        self.observer.read(pos, 4);
        self.observer.read(vtable_pos, vtable.len());
        aligned(vtable_pos, 2)?;
        let size = wire::bits_at(vtable, 2, 2)? as usize;
        wire::slice_at(self.buf, pos, size)?;
        self.spend(4, pos)?;
        let mut previous = None;
        for field in def.fields() {
            let offset = wire::slot_offset(vtable, field.slot);
            if offset != 0 {
                self.field(field, pos, offset, size, previous, depth)
                    .map_err(|error| error.in_field(field.name))?;
            }
            previous = (offset != 0).then_some(pos + offset);
        }
        Ok(())
    }

    /// `previous` is where the field before lies, which for a union is its tag.
    #[inline(always)]
    fn field(
        &mut self,
        field: &Field,
        table: usize,
        offset: usize,
        table_size: usize,
        previous: Option<usize>,
        depth: usize,
    ) -> Result<()> {
        let pos = table + offset;
        if offset < 4 || offset + field.ty.size() > table_size {
            let error = error!(
                Format,
                "expected a field within {table_size} bytes of its table, found {offset}"
            );
            return Err(error.at(table));
        }
        aligned(pos, field.ty.align())?;
        self.value(pos, field.ty, previous, depth)
    }

    #[inline(always)]
    fn value(&mut self, pos: usize, ty: Type, tag: Option<usize>, depth: usize) -> Result<()> {
        match ty {
            Type::Scalar(_) | Type::Enum(_) | Type::Struct(_) | Type::Unknown => Ok(()),
            Type::Tag(def) => self.member(pos, def).map(drop),
            Type::String => self.follow(pos).and_then(|pos| self.string(pos)),
            Type::Table(def) => self.follow(pos).and_then(|pos| self.table(pos, def, depth + 1)),
            Type::Union(def) => self.union(pos, def, tag, depth),
            Type::Vector(element) => self.vector(pos, element, tag, depth),
        }
    }

    fn union(
        &mut self,
        pos: usize,
        def: &UnionDef,
        tag: Option<usize>,
        depth: usize,
    ) -> Result<()> {
        match tag.map_or(Ok(None), |tag| self.member(tag, def))? {
            Some(member) => self.follow(pos).and_then(|pos| self.table(pos, member, depth + 1)),
            None => Ok(()),
        }
    }

    fn string(&mut self, pos: usize) -> Result<()> {
        if !self.first_visit(pos, TEXT)? {
            return Ok(());
        }
        let (start, len) = wire::vector_at(self.buf, pos, 1)?;
        // Most text is ASCII, which is far quicker to check if it is short.
        if len > SHORT_TEXT || !wire::slice_at(self.buf, start, len)?.is_ascii() {
            wire::string_at(self.buf, pos)?;
        }
        self.spend(len, pos)?;
        let terminator = wire::bits_at(self.buf, pos + 4 + len, 1)?;
        self.observer.read(pos, 4);
        self.observer.read_text(pos + 4, len);
        self.observer.read(pos + 4 + len, 1);
        match terminator {
            0 => Ok(()),
            found => {
                let error =
                    error!(Format, "expected a zero byte after the text, found {found:#04x}");
                Err(error.at(pos + 4 + len))
            }
        }
    }

    fn vector(
        &mut self,
        pos: usize,
        element: &'static Type,
        previous: Option<usize>,
        depth: usize,
    ) -> Result<()> {
        let tags = previous.filter(|_| matches!(element, Type::Union(_)));
        let vector = Vector::at(self.buf, pos, element, tags)?;
        let start = vector.start();
        let len = vector.len();
        let size = element.size();
        self.observer.read(pos, 4);
        self.observer.read(start - 4, 4);
        if let Some(tags) = tags {
            self.observer.read(tags, 4);
            self.observer.read(vector.tag_position(0) - 4, 4);
        }
        // Builders do not align the elements of an empty vector.
        aligned(start, if len == 0 { 4 } else { element.align().max(4) })?;
        let holds = match element {
            Type::Scalar(_) | Type::Enum(_) | Type::Struct(_) => return Ok(()),
            Type::Table(def) => def.id,
            Type::Tag(def) | Type::Union(def) => def.tags.id,
            Type::String | Type::Vector(_) | Type::Unknown => usize::MAX,
        };
        // A short vector is quicker to walk again than to look up.
        if len > 8 {
            if !self.vectors.insert((start, vector.tag_position(0), holds)) {
                return Ok(());
            }
            self.spend(len * size, start)?;
        }
        for index in 0..len {
            if index % 4096 == 4095 {
                cancel::check()?;
            }
            self.value(start + index * size, *element, Some(vector.tag_position(index)), depth)
                .map_err(|error| error.in_item(index))?;
        }
        Ok(())
    }
}
