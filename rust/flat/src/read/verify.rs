//! Checks the structure of a whole buffer in time proportional to its size.
//!
//! Unlike flatc's verifiers it looks at a much-shared object once, so it needs no limit on the
//! number of tables, and it checks union tags and vectors of unions.

use foldhash::HashSet;
use ttflat_support::{Error, Result, allocate, cancel, error};

use super::view::{Vector, member_at};
use super::wire;
use crate::schema::{Action, Step, TableDef, Type};

/// The deepest nesting of tables that is read or written. Real files stay below 16.
pub const MAX_DEPTH: usize = 100;

/// Objects that do not overlap add up to the buffer at most. A writer may still store one
/// object under a few types, so this many times the buffer is allowed.
const MAX_OVERLAP: usize = 8;

/// The types that a position was checked as: these two, or a table's id after them.
const UNSEEN: u16 = 0;
const TEXT: u16 = 1;

/// The error for nesting beyond [`MAX_DEPTH`].
#[cold]
pub fn too_deep() -> Error {
    error!(Limit, "tables are nested more than {MAX_DEPTH} deep")
}

/// Where a tree starts in its message, the type of its table, and how deep that lies.
pub type Tree = (usize, &'static TableDef, usize);

/// What the verifier keeps track of as it goes. By default that is nothing. A shared object is then
/// checked at each use, which can use up the budget, but whatever passes would pass with a record.
pub(super) trait Record {
    /// Whether the object at `pos` has yet to be checked as the type `mark`.
    #[inline(always)]
    fn is_new(&mut self, _pos: usize, _mark: u16) -> bool {
        true
    }

    /// The same for a vector of offsets, by where it and its tags start and by what it holds.
    #[inline(always)]
    fn is_new_vector(&mut self, _key: [usize; 3]) -> bool {
        true
    }

    /// Notes bytes that the verdict depends on.
    #[inline(always)]
    fn read(&mut self, _pos: usize, _size: usize) {}

    /// Notes bytes that only have to be UTF-8.
    #[inline(always)]
    fn read_text(&mut self, _pos: usize, _text: &[u8]) {}

    /// Notes that some position has to be a multiple of `align`.
    #[inline(always)]
    fn needs_alignment(&mut self, _align: usize) {}

    /// Checks a whole tree in another way, if it has one, and gives what is left of `budget`.
    #[inline(always)]
    fn check_tree(&mut self, _buf: &[u8], _tree: Tree, _budget: usize) -> Option<Result<usize>> {
        None
    }
}

impl Record for () {}

/// The objects that have been checked.
struct Visited {
    /// For each 4-byte position, the first type that it was checked as.
    marks: Vec<u16>,
    /// Any further types, which real files hardly have.
    further_marks: HashSet<(usize, u16)>,
    vectors: HashSet<[usize; 3]>,
}

impl Record for Visited {
    #[inline(always)]
    fn is_new(&mut self, pos: usize, mark: u16) -> bool {
        let seen = &mut self.marks[pos / 4];
        match *seen {
            UNSEEN => {
                *seen = mark;
                true
            }
            same if same == mark => false,
            _ => self.further_marks.insert((pos, mark)),
        }
    }

    fn is_new_vector(&mut self, key: [usize; 3]) -> bool {
        self.vectors.insert(key)
    }
}

/// Checks the table at `pos` and everything that it reaches.
pub(super) fn verify(buf: &[u8], pos: usize, def: &'static TableDef) -> Result<()> {
    let visited = Visited {
        marks: allocate::zeroed(buf.len() / 4 + 1)?,
        further_marks: HashSet::default(),
        vectors: HashSet::default(),
    };
    let checked = Verifier::new(buf, visited).table(buf, pos, def, 0);
    checked.map_err(|error| error.in_table(def.short_name()))
}

#[cold]
fn misaligned(pos: usize, align: usize) -> Error {
    error!(Format, "expected a position that is a multiple of {align}, found {pos}").at(pos)
}

#[inline(always)]
fn aligned(pos: usize, align: usize) -> Result<()> {
    if pos & (align - 1) == 0 { Ok(()) } else { Err(misaligned(pos, align)) }
}

#[cold]
fn overlapping(pos: usize) -> Error {
    error!(Format, "expected separate objects, found them overlapping").at(pos)
}

#[cold]
fn outside_its_table(table: usize, size: usize, offset: usize) -> Error {
    error!(Format, "expected a field within {size} bytes of its table, found {offset}").at(table)
}

#[cold]
fn unterminated(pos: usize, found: u8) -> Error {
    error!(Format, "expected a zero byte after the text, found {found:#04x}").at(pos)
}

pub(super) struct Verifier<R> {
    pub record: R,
    /// The bytes of objects that may still be checked.
    pub budget: usize,
}

impl<R: Record> Verifier<R> {
    #[inline(always)]
    pub fn new(buf: &[u8], record: R) -> Self {
        Self { record, budget: buf.len().saturating_mul(MAX_OVERLAP) }
    }

    #[inline(always)]
    fn follow(&mut self, buf: &[u8], pos: usize) -> Result<usize> {
        let target = wire::follow(buf, pos)?;
        self.record.read(pos, 4);
        Ok(target)
    }

    #[inline(always)]
    fn spend(&mut self, bytes: usize, pos: usize) -> Result<()> {
        self.budget = self.budget.checked_sub(bytes).ok_or_else(|| overlapping(pos))?;
        Ok(())
    }

    #[inline(always)]
    pub fn table(
        &mut self,
        buf: &[u8],
        pos: usize,
        def: &'static TableDef,
        depth: usize,
    ) -> Result<()> {
        aligned(pos, 4)?;
        if let Some(left) = self.record.check_tree(buf, (pos, def, depth), self.budget) {
            self.budget = left?;
        } else if self.record.is_new(pos, TEXT + 1 + def.id as u16) {
            self.new_table(buf, pos, def, depth)?;
        }
        Ok(())
    }

    pub fn new_table(
        &mut self,
        buf: &[u8],
        pos: usize,
        def: &'static TableDef,
        depth: usize,
    ) -> Result<()> {
        if depth > MAX_DEPTH {
            return Err(too_deep().at(pos));
        }
        let (vtable_pos, vtable) = wire::vtable_at(buf, pos)?;
        self.record.read(pos, 4);
        self.record.read(vtable_pos, vtable.len());
        aligned(vtable_pos, 2)?;
        let size = usize::from(u16::from_le_bytes(wire::array_at(vtable, 2)?));
        wire::slice_at(buf, pos, size)?;
        self.spend(4, pos)?;
        for (step, offset) in def.plan().entries(vtable) {
            if offset == 0 {
                continue;
            }
            let checked = if offset < 4 || offset + usize::from(step.size) > size {
                Err(outside_its_table(pos, size, offset))
            } else {
                self.field(buf, step, pos + offset, depth, || {
                    let tag = wire::slot_offset(vtable, step.slot.wrapping_sub(1));
                    (tag != 0).then_some(pos + tag)
                })
            };
            checked.map_err(|error| error.in_field(step.field.name))?;
        }
        Ok(())
    }

    /// `tag` says where the slot before lies, which for a union is its tag.
    #[inline(always)]
    fn field(
        &mut self,
        buf: &[u8],
        step: &Step,
        pos: usize,
        depth: usize,
        tag: impl FnOnce() -> Option<usize>,
    ) -> Result<()> {
        aligned(pos, step.align.into())?;
        self.record.needs_alignment(step.align.max(step.element_align).into());
        match step.action {
            Action::Number | Action::Enum(_) | Action::Struct | Action::Skip => Ok(()),
            Action::Table(def) => self.object(buf, pos, Type::Table(def), None, depth),
            Action::Tag(def) => self.object(buf, pos, Type::Tag(def), None, depth),
            Action::Union(def) => self.object(buf, pos, Type::Union(def), tag(), depth),
            Action::String => self.string(buf, pos),
            Action::Values => {
                let vector = self.follow(buf, pos)?;
                let (start, len) = wire::vector_at(buf, vector, step.element_size.into())?;
                self.record.read(vector, 4);
                // Builders do not align the elements of an empty vector.
                aligned(start, if len == 0 { 4 } else { step.element_align.into() })
            }
            Action::Objects(element) => self.objects(buf, pos, element, tag(), depth),
        }
    }

    /// A string, table, union or tag, in a table or in a vector.
    #[inline(always)]
    fn object(
        &mut self,
        buf: &[u8],
        pos: usize,
        ty: Type,
        tag: Option<usize>,
        depth: usize,
    ) -> Result<()> {
        let def = match (ty, tag) {
            (Type::Table(def), _) => Some(def),
            (Type::Union(def), Some(tag)) => {
                let member = member_at(buf, tag, def)?;
                self.record.read(tag, 1);
                member
            }
            (Type::Tag(def), _) => {
                member_at(buf, pos, def)?;
                self.record.read(pos, 1);
                None
            }
            (Type::String, _) => return self.string(buf, pos),
            _ => None,
        };
        let Some(def) = def else { return Ok(()) };
        let table = self.follow(buf, pos)?;
        self.table(buf, table, def, depth + 1)
    }

    #[inline(never)]
    fn string(&mut self, buf: &[u8], offset: usize) -> Result<()> {
        let pos = self.follow(buf, offset)?;
        aligned(pos, 4)?;
        if !self.record.is_new(pos, TEXT) {
            return Ok(());
        }
        let text = wire::text_at(buf, pos)?;
        self.spend(text.len(), pos)?;
        let end = pos + 4 + text.len();
        let [terminator] = wire::array_at(buf, end)?;
        self.record.read(pos, 4);
        self.record.read_text(pos + 4, text);
        self.record.read(end, 1);
        if terminator == 0 { Ok(()) } else { Err(unterminated(end, terminator)) }
    }

    #[inline(never)]
    fn objects(
        &mut self,
        buf: &[u8],
        pos: usize,
        element: &'static Type,
        previous: Option<usize>,
        depth: usize,
    ) -> Result<()> {
        let tags = previous.filter(|_| matches!(element, Type::Union(_)));
        let vector = Vector::at(buf, pos, element, tags)?;
        let start = vector.start();
        let size = element.size();
        self.record.read(pos, 4);
        self.record.read(start - 4, 4);
        if let Some(tags) = tags {
            self.record.read(tags, 4);
            self.record.read(vector.tag_position(0) - 4, 4);
        }
        aligned(start, 4)?;
        let holds = match element {
            Type::Table(def) => def.id,
            Type::Tag(def) | Type::Union(def) => def.tags.id,
            _ => usize::MAX,
        };
        // A short vector is quicker to walk again than to look up.
        if vector.len() > 8 {
            if !self.record.is_new_vector([start, vector.tag_position(0), holds]) {
                return Ok(());
            }
            self.spend(vector.len() * size, start)?;
        }
        for index in 0..vector.len() {
            if index % 4096 == 4095 {
                cancel::check()?;
            }
            self.object(
                buf,
                start + index * size,
                *element,
                Some(vector.tag_position(index)),
                depth,
            )
            .map_err(|error| error.in_item(index))?;
        }
        Ok(())
    }
}
