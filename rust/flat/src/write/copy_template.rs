//! A fast path for copying a tree of tables. It reuses the copy of an earlier tree that fits the
//! same mask, and overwrites only the values.
//!
//! Trees that fit one mask have their values at the same positions, and so do their copies. The
//! result has the same bytes as the general copy in `copy.rs`, which took 2.1 times as long for
//! views of mixed operations.

use super::fields::copy_short;
use crate::read::{Table, Value};
use crate::schema::{Action, EnumDef};

/// A range of bytes to copy from the source message over the template's bytes. `from` counts back
/// from the end of the source message, and `to` counts from the start of the template.
struct CopyRange {
    from: usize,
    to: usize,
    len: usize,
}

/// The bytes that resulted from copying one tree into an empty message, and the ranges to overwrite
/// to turn those bytes into the copy of another tree.
pub(super) struct CopyTemplate {
    pub bytes: Box<[u8]>,
    /// The largest alignment in `bytes`.
    pub align: usize,
    /// For each vtable in `bytes`: its index in `Placements::vtables`, and its position.
    pub vtables: Box<[(usize, u32)]>,
    ranges: Vec<CopyRange>,
    /// The checks for enum fields. Each pair locates an enum's low byte, counting back from the end
    /// of the source message, and gives the largest value that is accepted there.
    enums: Vec<(u32, u8)>,
}

impl CopyTemplate {
    /// Makes a template from the table `source` and its `copy`. The copy must be at the start of
    /// its buffer. `bits` marks the bits of the source message that the mask compares. This
    /// function also marks the bytes that the template assumes to be unchanged.
    pub fn new(
        source: &Table<'_>,
        copy: &Table<'_>,
        align: usize,
        vtables: Box<[(usize, u32)]>,
        bits: &mut [u8],
    ) -> Option<Self> {
        let bytes = copy.buffer().into();
        let mut template = Self { bytes, align, vtables, ranges: Vec::new(), enums: Vec::new() };
        template.add_table(source, copy, bits)?;
        // Merge neighbouring ranges if the bytes between them are equal in the source and the copy.
        // A tree that ttflat wrote then needs only one range.
        let buf = source.buffer();
        template.ranges.sort_by_key(|range| range.to);
        template.ranges.dedup_by(|next, range| {
            let gap = buf.len() - range.from + range.len..buf.len() - next.from;
            let is_joined = range.from + range.to == next.from + next.to
                && buf[gap.clone()] == copy.buffer()[range.to + range.len..next.to];
            if is_joined {
                bits[gap].fill(0xFF);
                range.len = next.to + next.len - range.to;
            }
            is_joined
        });
        Some(template)
    }

    fn add_table(&mut self, source: &Table<'_>, copy: &Table<'_>, bits: &mut [u8]) -> Option<()> {
        for step in &source.def().plan().steps {
            let (Some(from), Some(to)) = (source.locate(step.slot), copy.locate(step.slot)) else {
                continue;
            };
            // The order of a sorted vector depends on its values, and a nested buffer is verified
            // when it is copied.
            if step.field.is_sorted || matches!(step.action, Action::Nested(_)) {
                return None;
            }
            if step.field.ty.is_offset() {
                self.add_object(
                    source.value(step.field).ok()?,
                    copy.value(step.field).ok()?,
                    source,
                    copy,
                    bits,
                )?;
                continue;
            }
            let (buf, len) = (source.buffer(), usize::from(step.size));
            self.ranges.push(CopyRange { from: buf.len() - from, to, len });
            if let Action::Enum(def) = step.action {
                let is_small = buf[from + 1..from + len].iter().all(|&byte| byte == 0);
                let most =
                    last_consecutive_member(def).filter(|&most| is_small && buf[from] <= most);
                self.enums.extend(most.map(|most| ((buf.len() - from) as u32, most)));
                bits[from + usize::from(most.is_some())..from + len].fill(0xFF);
            }
        }
        Some(())
    }

    fn add_object(
        &mut self,
        object: Value<'_>,
        copied: Value<'_>,
        source: &Table<'_>,
        copy: &Table<'_>,
        bits: &mut [u8],
    ) -> Option<()> {
        let (from, to) = match (object, copied) {
            (Value::Table(from), Value::Table(to)) => return self.add_table(&from, &to, bits),
            (Value::Vector(from), Value::Vector(to)) if from.element().is_offset() => {
                let mut pairs = from.iter().zip(to.iter());
                return pairs
                    .try_for_each(|(a, b)| self.add_object(a.ok()?, b.ok()?, source, copy, bits));
            }
            (Value::Vector(from), Value::Vector(to)) => (from.bytes(), to.bytes()),
            (Value::Text(from), Value::Text(to)) => (from.as_bytes(), to.as_bytes()),
            _ => return None,
        };
        self.ranges.push(CopyRange {
            from: source.buffer().as_ptr_range().end.addr() - from.as_ptr().addr(),
            to: to.as_ptr().addr() - copy.buffer().as_ptr().addr(),
            len: from.len(),
        });
        Some(())
    }

    /// Whether every enum in `message` is known to have a declared value. `message` must fit the
    /// mask.
    #[inline(always)]
    pub fn accepts(&self, message: &[u8]) -> bool {
        self.enums.iter().all(|&(from, most)| message[message.len() - from as usize] <= most)
    }

    /// Fills `out` with the copy of the tree in `message`.
    #[inline(always)]
    pub fn write(&self, message: &[u8], out: &mut [u8]) {
        match self.ranges[..] {
            [CopyRange { to, len, .. }] => {
                copy_short(&self.bytes[..to], &mut out[..to]);
                copy_short(&self.bytes[to + len..], &mut out[to + len..]);
            }
            _ => out.copy_from_slice(&self.bytes),
        }
        for &CopyRange { from, to, len } in &self.ranges {
            copy_short(&message[message.len() - from..][..len], &mut out[to..][..len]);
        }
    }
}

/// The largest byte value `n` such that all numbers from 0 to `n` are members of the enum.
fn last_consecutive_member(def: &EnumDef) -> Option<u8> {
    (0..=u8::MAX).take_while(|&bits| def.declares(bits.into())).last()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::batch::{Column, Columns, dumps_columns};
    use crate::read::{Subtree, read_framed};
    use crate::test_schema;
    use crate::write::{Sharing, Value, Writer, dumps_message, write_message};

    #[test]
    fn a_template_gives_the_bytes_and_errors_of_the_plain_copy() {
        let ty = test_schema::messages("Step");
        let memory = json!({"tile": [32, 16], "precision": "Half"});
        let tensor = json!({"id": 1, "desc": {"shape": [2, 3], "format": {"memory": memory}}});
        let body = json!({"inputs": [tensor, tensor], "callee": "é and ASCII"});
        let tree = json!({"type_type": "Call", "type": body, "location": "here"});
        let ours = dumps_message(ty, &&tree).unwrap().to_vec();

        // Also test a message written from columns. Its objects are in a different order than in
        // its copy, and it stores a default value.
        let mut columns = Columns::new();
        let shapes = (0..8).map(|_| Value::from([4, 5])).collect();
        columns.insert("type.Reduce.out.desc.shape", Column::Values(shapes)).unwrap();
        let zeros = arrow_array::Int32Array::from(vec![0; 8]);
        columns.insert("type.Reduce.dimension", Column::Array(std::sync::Arc::new(zeros))).unwrap();
        columns.insert("comment", Column::Constant("text".into())).unwrap();
        let mut other = dumps_columns(ty.def, ty.schema, &columns).unwrap();
        other.truncate(other.len() / 8);

        for message in [ours, other] {
            let copy = |writer: &mut Writer, bytes: &[u8]| {
                let copy = read_framed(bytes, ty.def, ty.framing, false)
                    .and_then(|view| write_message(writer, ty, &view)?.to_vec());
                copy.map_err(|error| error.to_string())
            };
            let mut warm = Writer::new(ty.schema, Sharing::WhenLarge);
            (0..100).for_each(|_| drop(copy(&mut warm, &message)));
            let body = read_framed(&message, ty.def, ty.framing, true)
                .unwrap()
                .child(&["type"])
                .unwrap()
                .unwrap();
            let mut templated = 0;
            for bit in 0..8 * message.len() {
                let mut changed = message.clone();
                changed[bit / 8] ^= 1 << (bit % 8);
                let plain = copy(&mut Writer::new(ty.schema, Sharing::WhenLarge), &changed);
                assert_eq!(copy(&mut warm, &changed), plain, "bit {bit}");
                warm.clear();
                let position = warm.copy_by_template(
                    &changed,
                    Subtree { pos: body.position(), def: body.def(), depth: 1 },
                );
                templated += usize::from(position.unwrap().is_some());
            }
            assert!(templated > 100, "only {templated} changed messages had a template");
        }
    }
}
