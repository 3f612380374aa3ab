//! Checks the structure of a buffer, in time proportional to the buffer's size.
//!
//! Unlike flatc's verifiers, this verifier checks a shared object only once, so it needs no limit
//! on the number of tables. It also checks union tags and vectors of unions.

use foldhash::HashSet;
use ttflat_support::{Error, Result, allocate, cancel, error};

use super::view::{Vector, member_at};
use super::wire;
use crate::schema::{Action, Plan, Step, StructDef, TableDef, Type, UnionDef};

/// The deepest nesting of tables that is read or written. Real files stay below 16.
pub const MAX_DEPTH: usize = 100;

/// The verifier gives up once it has checked this many times the buffer's size in bytes. Separate
/// objects add up to at most the buffer's size. The factor leaves room for a writer that shares one
/// object among a few types, since the object is then checked once for each type.
const MAX_OVERLAP: usize = 8;

/// The most bytes that [`verify`] checks before it starts again with a tracker.
const UNTRACKED_BUDGET: usize = 16 << 10;

/// A mark records which type the object at a position was checked as. `UNSEEN` means not yet
/// checked, and `TEXT` means a string. A table's mark is `TEXT + 1` plus its type id.
const UNSEEN: u16 = 0;
const TEXT: u16 = 1;

/// The error for nesting beyond [`MAX_DEPTH`].
#[cold]
pub fn too_deep() -> Error {
    error!(Limit, "tables are nested more than {MAX_DEPTH} deep")
}

/// A table in a message, together with everything that the table refers to. `depth` is the number
/// of tables that enclose it.
#[derive(Clone, Copy)]
pub struct Subtree {
    pub pos: usize,
    pub def: &'static TableDef,
    pub depth: usize,
}

/// Hooks that observe the verifier, and let it skip objects that are known to be valid.
///
/// By default the hooks do nothing. A shared object is then checked at each use, which can exhaust
/// the verifier's budget even for a valid buffer. The defaults are thus the strictest choice: a
/// buffer that passes with them passes with any tracker.
pub(super) trait Tracker {
    /// Whether the object at `pos` still has to be checked as the type that `mark` stands for.
    #[inline(always)]
    fn is_new(&mut self, _pos: usize, _mark: u16) -> bool {
        true
    }

    /// Like [`Self::is_new`], for a vector of offsets. The key is the start of the vector, the
    /// start of its tags, and the id of its element type.
    #[inline(always)]
    fn is_new_vector(&mut self, _key: [usize; 3]) -> bool {
        true
    }

    /// Records that the verifier's result depends on the `size` bytes at `pos`.
    #[inline(always)]
    fn read(&mut self, _pos: usize, _size: usize) {}

    /// Records that the verifier read `text` at `pos`, and only required it to be valid UTF-8.
    #[inline(always)]
    fn read_text(&mut self, _pos: usize, _text: &[u8]) {}

    /// Records that an object ends at `end`, although the verifier does not read its last bytes.
    #[inline(always)]
    fn reaches(&mut self, _end: usize) {}

    /// Records that the verifier required some position to be a multiple of `align`.
    #[inline(always)]
    fn needs_alignment(&mut self, _align: usize) {}

    /// Lets the tracker verify a whole tree itself. Returns the remaining `budget`, or `None` to
    /// leave the tree to the verifier.
    #[inline(always)]
    fn check_tree(&mut self, _buf: &[u8], _tree: Subtree, _budget: usize) -> Option<Result<usize>> {
        None
    }
}

impl Tracker for () {}

/// A tracker that remembers the objects that have been checked, so that a shared object is checked
/// only once.
pub(super) struct Visited {
    /// For each 4-byte position, the mark of the first type that the object there was checked as.
    marks: Vec<u16>,
    /// The position and mark for each object that was also checked as another type. Real files have
    /// very few such objects.
    further_marks: HashSet<(usize, u16)>,
    vectors: HashSet<[usize; 3]>,
}

impl Tracker for Visited {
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

impl Visited {
    pub fn new(buf: &[u8]) -> Result<Self> {
        Ok(Self {
            marks: allocate::zeroed(buf.len() / 4 + 1)?,
            further_marks: HashSet::default(),
            vectors: HashSet::default(),
        })
    }
}

/// Checks the table at `pos` and everything that it reaches.
pub(super) fn verify(buf: &[u8], pos: usize, def: &'static TableDef) -> Result<()> {
    // Most messages share little, and so pass on a small budget without `Visited`, whose marks take
    // half the buffer's size. Without this attempt, `loads` took 1.3 times as long for a message of
    // 400 bytes, and 27 times as long for one with a payload of 1 MiB. A file shares too much.
    let mut quick = Verifier { tracker: (), budget: buf.len().min(UNTRACKED_BUDGET) };
    if !def.is_file() && quick.table(buf, pos, def, 0).is_ok() {
        return Ok(());
    }
    Verifier::new(buf, Visited::new(buf)?).table(buf, pos, def, 0)
}

/// Checks the bytes of a nested buffer whose root would lie `depth` tables deep.
pub fn verify_nested(buf: &[u8], def: &'static TableDef, depth: usize) -> Result<()> {
    nested_root(buf, def, depth, buf.len().saturating_mul(MAX_OVERLAP)).map(drop)
}

/// Checks a nested buffer, and returns the part of `budget` that remains.
fn nested_root(buf: &[u8], def: &'static TableDef, depth: usize, budget: usize) -> Result<usize> {
    let mut verifier = Verifier { tracker: Visited::new(buf)?, budget };
    verifier.table(buf, wire::follow(buf, 0)?, def, depth)?;
    Ok(verifier.budget)
}

/// Fails if the table at `pos` lacks a required field.
#[inline(never)]
fn check_required(buf: &[u8], pos: usize, vtable: &[u8], plan: &Plan) -> Result<()> {
    for field in &plan.required {
        // A union with no tag reads as absent, whatever its offset is.
        let has_no_tag = matches!(field.ty, Type::Union(union) if {
            let tag = wire::slot_offset(vtable, field.slot - 1);
            tag == 0 || member_at(buf, pos + tag, union)?.is_none()
        });
        if has_no_tag || wire::slot_offset(vtable, field.slot) == 0 {
            return Err(missing(pos).in_field(field.name));
        }
    }
    Ok(())
}

#[cold]
fn missing(table: usize) -> Error {
    error!(Format, "expected this required field, found it absent").at(table)
}

#[cold]
fn half_a_vector(pos: usize) -> Error {
    error!(Format, "expected the tags and the values of a vector of unions, found only one").at(pos)
}

#[cold]
fn no_struct(pos: usize) -> Error {
    error!(Format, "expected the struct that this tag names, found it absent").at(pos)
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
    error!(
        Format,
        "expected this field to end within its table of {size} bytes, but it starts at {offset}"
    )
    .at(table)
}

#[cold]
fn unterminated(pos: usize, found: u8) -> Error {
    error!(Format, "expected a zero byte after the text, found {found:#04x}").at(pos)
}

pub(super) struct Verifier<R> {
    pub tracker: R,
    /// The number of bytes that may still be checked. Running out is reported as an error about
    /// overlapping objects.
    pub budget: usize,
}

impl<R: Tracker> Verifier<R> {
    #[inline(always)]
    pub fn new(buf: &[u8], tracker: R) -> Self {
        Self { tracker, budget: buf.len().saturating_mul(MAX_OVERLAP) }
    }

    #[inline(always)]
    fn follow(&mut self, buf: &[u8], pos: usize) -> Result<usize> {
        let target = wire::follow(buf, pos)?;
        self.tracker.read(pos, 4);
        Ok(target)
    }

    #[inline(always)]
    fn charge(&mut self, bytes: usize, pos: usize) -> Result<()> {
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
        if let Some(left) = self.tracker.check_tree(buf, Subtree { pos, def, depth }, self.budget) {
            self.budget = left?;
        } else if self.tracker.is_new(pos, TEXT + 1 + def.id as u16) {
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
        self.tracker.read(pos, 4);
        self.tracker.read(vtable_pos, vtable.len());
        aligned(vtable_pos, 2)?;
        let size = usize::from(u16::from_le_bytes(wire::array_at(vtable, 2)?));
        wire::slice_at(buf, pos, size)?;
        self.tracker.reaches(pos + size);
        self.charge(4, pos)?;
        let plan = def.plan();
        for (step, offset) in plan.entries(vtable) {
            if offset == 0 {
                continue;
            }
            let checked = if offset < 4 || offset + usize::from(step.size) > size {
                Err(outside_its_table(pos, size, offset))
            } else {
                self.field(buf, step, pos + offset, depth, |slot| {
                    let other = wire::slot_offset(vtable, slot);
                    (other != 0).then_some(pos + other)
                })
            };
            checked.map_err(|error| error.in_field(step.field.name))?;
        }
        if plan.required.is_empty() { Ok(()) } else { check_required(buf, pos, vtable, plan) }
    }

    /// Verifies one field. `locate` returns the position of another slot of the same table.
    #[inline(always)]
    fn field(
        &mut self,
        buf: &[u8],
        step: &Step,
        pos: usize,
        depth: usize,
        locate: impl Fn(u16) -> Option<usize>,
    ) -> Result<()> {
        aligned(pos, step.align.into())?;
        self.tracker.needs_alignment(step.align.max(step.element_align).into());
        match step.action {
            Action::Number | Action::Enum(_) | Action::Struct | Action::Skip => Ok(()),
            Action::Table(def) => self.object(buf, pos, Type::Table(def), depth),
            Action::Tag(def) => match self.member(buf, Some(pos), def)? {
                // flatc's verifiers let a table or a string be absent, but not a struct.
                Some(Type::Struct(_)) if locate(step.slot + 1).is_none() => Err(no_struct(pos)),
                _ => Ok(()),
            },
            Action::Union(def) => match self.member(buf, locate(step.slot - 1), def)? {
                Some(member) => self.object(buf, pos, member, depth),
                None => {
                    // flatc's verifiers check the offset even if the tag is NONE.
                    self.tracker.read(pos, 4);
                    wire::follow_to_struct(buf, pos, 1).map(drop)
                }
            },
            Action::String => self.string(buf, pos),
            Action::Nested(def) => self.nested(buf, pos, def, depth),
            Action::Values => {
                let vector = self.follow(buf, pos)?;
                let (start, len) = wire::vector_at(buf, vector, step.element_size.into())?;
                self.tracker.read(vector, 4);
                self.tracker.reaches(start + len * usize::from(step.element_size));
                // Builders do not align the elements of an empty vector.
                aligned(start, if len == 0 { 4 } else { step.element_align.into() })
            }
            Action::Objects(element) => {
                let other_half = match element {
                    Type::Tag(_) => locate(step.slot + 1),
                    Type::Union(_) => locate(step.slot - 1),
                    _ => None,
                };
                self.objects(buf, pos, element, other_half, depth)
            }
        }
    }

    /// Verifies the union tag at `tag`, if there is one, and returns the member that it selects.
    #[inline(always)]
    fn member(&mut self, buf: &[u8], tag: Option<usize>, def: &UnionDef) -> Result<Option<Type>> {
        let Some(tag) = tag else { return Ok(None) };
        self.tracker.read(tag, def.tags.base.size());
        member_at(buf, tag, def)
    }

    /// Verifies the table, string or struct of the type `ty` that the offset at `pos` points to.
    #[inline(always)]
    fn object(&mut self, buf: &[u8], pos: usize, ty: Type, depth: usize) -> Result<()> {
        match ty {
            Type::Table(def) => {
                let table = self.follow(buf, pos)?;
                self.table(buf, table, def, depth + 1)
            }
            Type::String => self.string(buf, pos),
            Type::Struct(def) => self.union_struct(buf, pos, def),
            _ => Ok(()),
        }
    }

    #[inline(never)]
    fn union_struct(&mut self, buf: &[u8], pos: usize, def: &StructDef) -> Result<()> {
        let start = wire::follow_to_struct(buf, pos, def.size)?;
        self.tracker.read(pos, 4);
        self.tracker.reaches(start + def.size);
        self.tracker.needs_alignment(def.align);
        aligned(start, def.align)
    }

    /// Verifies a nested buffer. Its objects must lie inside its vector, and their alignment counts
    /// from the start of that vector.
    #[inline(never)]
    fn nested(
        &mut self,
        buf: &[u8],
        pos: usize,
        def: &'static TableDef,
        depth: usize,
    ) -> Result<()> {
        let vector = self.follow(buf, pos)?;
        aligned(vector, 4)?;
        let inner = wire::elements_at(buf, vector, 1)?;
        self.tracker.read(vector, 4 + inner.len());
        // No vector of tables has its tags at this position, so the key is one of its own.
        if !self.tracker.is_new_vector([vector, usize::MAX, def.id]) {
            return Ok(());
        }
        // The charge pays for the new tracker. It is small enough for the deepest nesting.
        self.charge(inner.len() / 16, vector)?;
        let left = nested_root(inner, def, depth + 1, self.budget);
        self.budget = left.map_err(|error| error.shifted(vector + 4))?;
        Ok(())
    }

    #[inline(never)]
    fn string(&mut self, buf: &[u8], offset: usize) -> Result<()> {
        let pos = self.follow(buf, offset)?;
        aligned(pos, 4)?;
        if !self.tracker.is_new(pos, TEXT) {
            return Ok(());
        }
        let text = wire::text_at(buf, pos)?;
        self.charge(text.len(), pos)?;
        let end = pos + 4 + text.len();
        let [terminator] = wire::array_at(buf, end)?;
        self.tracker.read(pos, 4);
        self.tracker.read_text(pos + 4, text);
        self.tracker.read(end, 1);
        if terminator == 0 { Ok(()) } else { Err(unterminated(end, terminator)) }
    }

    #[inline(never)]
    fn objects(
        &mut self,
        buf: &[u8],
        pos: usize,
        element: &'static Type,
        other_half: Option<usize>,
        depth: usize,
    ) -> Result<()> {
        let tags = other_half.filter(|_| matches!(element, Type::Union(_)));
        let vector = Vector::at(buf, pos, element, tags)?;
        if other_half.is_none() && matches!(element, Type::Tag(_) | Type::Union(_)) {
            return Err(half_a_vector(pos));
        }
        let start = vector.start();
        let size = element.size();
        self.tracker.read(pos, 4);
        self.tracker.read(start - 4, 4);
        if let Some(tags) = tags {
            self.tracker.read(tags, 4);
            self.tracker.read(vector.tag_position(0) - 4, 4);
        }
        aligned(start, 4)?;
        let holds = match element {
            Type::Table(def) => def.id,
            Type::Tag(def) | Type::Union(def) => def.tags.id,
            _ => usize::MAX,
        };
        // Only long vectors are tracked. Checking a short vector again is faster than looking up
        // whether it was already checked.
        if vector.len() > 8 {
            if !self.tracker.is_new_vector([start, vector.tag_position(0), holds]) {
                return Ok(());
            }
            self.charge(vector.len() * size, start)?;
        }
        for index in 0..vector.len() {
            if index % 4096 == 4095 {
                cancel::check()?;
            }
            let pos = start + index * size;
            let ty = match *element {
                Type::Tag(def) => self.member(buf, Some(pos), def).map(|_| None),
                Type::Union(def) => self.member(buf, Some(vector.tag_position(index)), def),
                ty => Ok(Some(ty)),
            };
            ty.and_then(|ty| ty.map_or(Ok(()), |ty| self.object(buf, pos, ty, depth)))
                .map_err(|error| error.in_item(index))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::test_schema;
    use crate::write::dumps_message;

    #[test]
    fn the_untracked_attempt_changes_no_verdict() {
        let ty = test_schema::messages("Step");
        let tensor = json!({"id": 1, "desc": {"shape": [2, 3], "format": {"memory": {}}}});
        let body = json!({"inputs": [tensor, tensor], "callee": "f"});
        let tree = json!({"type_type": "Call", "type": body, "location": "here"});
        let message = dumps_message(ty, &&tree).unwrap();
        let root = wire::follow(&message, 4).unwrap();
        let mut untracked = Verifier { tracker: (), budget: message.len() };
        assert!(untracked.table(&message, root, ty.def, 0).is_ok());
        for bit in 0..8 * message.len() {
            let mut buf = message.to_vec();
            buf[bit / 8] ^= 1 << (bit % 8);
            let mut tracked = Verifier::new(&buf, Visited::new(&buf).unwrap());
            let expected = tracked.table(&buf, root, ty.def, 0).map_err(|error| error.to_string());
            assert_eq!(verify(&buf, root, ty.def).map_err(|error| error.to_string()), expected);
        }
    }
}
