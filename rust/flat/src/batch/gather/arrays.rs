//! Makes Arrow arrays of what has been gathered, without copying it.
//!
//! Arrow checks keys and offsets one by one, also in the rows that a member of a union does not
//! hold. That took a quarter of the time for real operations, so the same checks are vectorised here.
#![allow(unsafe_code)]

use std::collections::hash_map::Entry;
use std::sync::Arc;

use arrow_array::types::Int16Type;
use arrow_array::{
    ArrayRef, BooleanArray, DictionaryArray, ListArray, PrimitiveArray, StringArray, StructArray,
};
use arrow_buffer::{
    BooleanBuffer, BooleanBufferBuilder, Buffer, NullBuffer, OffsetBuffer, ScalarBuffer,
};
use arrow_schema::DataType;
use foldhash::HashMap;
use ttflat_support::{Result, allocate, error};

use super::node::Node;
use super::selection::{Kind, Selection};
use crate::batch::arena::{Arena, Region};
use crate::batch::arrow_types::{from_arrow, number_array};
use crate::read::wire;
use crate::schema::{Scalar, Type};

/// An array of `len` rows for each part of `selection`, whose node is `root`.
pub(super) fn into_arrays(
    mut arena: Arena,
    selection: &Selection,
    mut root: Node,
    len: usize,
) -> Result<Vec<ArrayRef>> {
    complete(&mut arena, selection, &mut root, len)?;
    let segments = arena.freeze().into_iter().map(Buffer::from).collect();
    let mut finisher = Finisher { segments, zeros: HashMap::default(), absent: HashMap::default() };
    finisher.parts(selection, &root, len, None)
}

/// Makes each region that is in use reach to the last row, and gives the last rows their offsets.
fn complete(arena: &mut Arena, selection: &Selection, node: &mut Node, len: usize) -> Result<()> {
    let size = match selection.kind {
        Kind::Number(scalar) => scalar.size() * len,
        Kind::Member { .. } => 2 * len,
        _ => 4 * len + 4,
    };
    let bits = len.div_ceil(8);
    for (region, size) in
        [(&mut node.values, size), (&mut node.missing, bits), (&mut node.chosen, bits)]
    {
        if region.len > 0 {
            arena.grow(region, size, size)?;
        }
    }
    if node.end > 0 {
        let ends = &mut arena.get_mut(node.values).as_chunks_mut::<4>().0[1..];
        ends[node.rows_with_offsets..len].fill((node.end as u32).to_le_bytes());
    }
    for (index, child) in node.children.iter_mut().enumerate() {
        match &selection.kind {
            Kind::Parts(parts) => complete(arena, &parts[index].1, child, len)?,
            Kind::List(_, element) => complete(arena, element, child, node.end)?,
            Kind::Element(_, _, element) => complete(arena, element, child, len)?,
            _ => {}
        }
    }
    Ok(())
}

fn offset_buffer(offsets: ScalarBuffer<i32>) -> OffsetBuffer<i32> {
    let pairs = offsets.iter().zip(&offsets[1..]);
    let ascends = pairs.fold(offsets[0] >= 0, |ascends, (start, end)| ascends & (start <= end));
    assert!(ascends, "offsets are sums of lengths");
    // SAFETY: there is a first offset, which is not negative, and they ascend.
    unsafe { OffsetBuffer::new_unchecked(offsets) }
}

pub(in crate::batch) fn dictionary(
    keys: PrimitiveArray<Int16Type>,
    names: &ArrayRef,
) -> Result<ArrayRef> {
    let largest = keys.values().iter().fold(0, |largest: u16, &key| largest.max(key as u16));
    if usize::from(largest) < names.len().min(1 << 15) {
        // SAFETY: each key is the index of a name.
        return Ok(Arc::new(unsafe { DictionaryArray::new_unchecked(keys, Arc::clone(names)) }));
    }
    // A union may have no members, and then its keys are all null.
    Ok(Arc::new(DictionaryArray::try_new(keys, Arc::clone(names)).map_err(from_arrow)?))
}

fn text_array(
    offsets: OffsetBuffer<i32>,
    bytes: Buffer,
    nulls: Option<NullBuffer>,
) -> Result<StringArray> {
    let fits = offsets[offsets.len() - 1] as usize <= bytes.len()
        && nulls.as_ref().is_none_or(|nulls| nulls.len() + 1 == offsets.len());
    if fits && wire::is_ascii(&bytes) {
        // SAFETY: the lengths agree, and any part of ASCII is UTF-8.
        return Ok(unsafe { StringArray::new_unchecked(offsets, bytes, nulls) });
    }
    StringArray::try_new(offsets, bytes, nulls).map_err(|_| error!(Format, "expected UTF-8 text"))
}

/// The one buffer of zeros for all arrays of one length, in each form that they need. Arrow checks
/// every row of an offset buffer and of a string array when it is made, so those are made once.
#[derive(Clone)]
struct Zeros {
    bytes: Buffer,
    nulls: NullBuffer,
    offsets: Option<OffsetBuffer<i32>>,
    texts: Option<ArrayRef>,
}

struct Finisher {
    segments: Vec<Buffer>,
    zeros: HashMap<usize, Zeros>,
    /// The arrays that are null in all rows, by the address of their selection and their length.
    absent: HashMap<(usize, usize), ArrayRef>,
}

impl Finisher {
    fn zeros(&mut self, len: usize) -> Result<&mut Zeros> {
        Ok(match self.zeros.entry(len) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let bytes = Buffer::from_vec(allocate::zeroed::<u64>(len + 1)?);
                let nulls = NullBuffer::new(BooleanBuffer::new(bytes.clone(), 0, len));
                place.insert(Zeros { bytes, nulls, offsets: None, texts: None })
            }
        })
    }

    fn buffer(&self, region: Region, size: usize) -> Buffer {
        match self.segments.get(region.segment) {
            Some(segment) => segment.slice_with_length(region.start, size),
            None => Buffer::from_vec(Vec::<u64>::new()),
        }
    }

    /// A value of `width` bytes for each row.
    fn values(&mut self, node: &Node, len: usize, width: usize) -> Result<Buffer> {
        if node.values.len == 0 {
            return Ok(self.zeros(len)?.bytes.slice_with_length(0, len * width));
        }
        Ok(self.buffer(node.values, len * width))
    }

    fn offsets(&mut self, node: &Node, len: usize) -> Result<OffsetBuffer<i32>> {
        if node.end > 0 {
            return Ok(offset_buffer(self.buffer(node.values, 4 * len + 4).into()));
        }
        let Zeros { bytes, offsets, .. } = self.zeros(len)?;
        let new = || offset_buffer(bytes.slice_with_length(0, 4 * len + 4).into());
        Ok(offsets.get_or_insert_with(new).clone())
    }

    /// The rows in which a node has no value. It shares the buffer of its parent where it can.
    fn nulls(
        &mut self,
        node: &Node,
        len: usize,
        parent: Option<&NullBuffer>,
    ) -> Result<Option<NullBuffer>> {
        let bits = |region| BooleanBuffer::new(self.buffer(region, len.div_ceil(8)), 0, len);
        let Some(first) = node.first else { return Ok(Some(self.zeros(len)?.nulls.clone())) };
        let valid = if node.chosen.len > 0 {
            bits(node.chosen)
        } else {
            let has_all_earlier = match parent {
                Some(parent) => parent.valid_indices().next() == Some(first),
                None => first == 0,
            };
            if has_all_earlier && node.missing.len == 0 {
                return Ok(parent.cloned());
            }
            let mut from_first = BooleanBufferBuilder::new(len);
            from_first.append_n(first, false);
            from_first.append_n(len - first, true);
            let mut valid = from_first.finish();
            if node.missing.len > 0 {
                valid = &valid & &!&bits(node.missing);
            }
            parent.map_or(valid.clone(), |parent| &valid & parent.inner())
        };
        Ok(Some(NullBuffer::new(valid)).filter(|nulls| nulls.null_count() > 0))
    }

    /// `node` is `None` if no row came as far as it.
    fn array(
        &mut self,
        selection: &Selection,
        node: Option<&Node>,
        len: usize,
        parent: Option<&NullBuffer>,
    ) -> Result<ArrayRef> {
        if let Some(node) = node.filter(|node| node.first.is_some()) {
            return self.new_array(selection, node, len, parent);
        }
        let key = (std::ptr::from_ref(selection).addr(), len);
        if let Some(known) = self.absent.get(&key) {
            return Ok(Arc::clone(known));
        }
        let array = self.new_array(selection, &Node::default(), len, None)?;
        self.absent.insert(key, Arc::clone(&array));
        Ok(array)
    }

    fn new_array(
        &mut self,
        selection: &Selection,
        node: &Node,
        len: usize,
        parent: Option<&NullBuffer>,
    ) -> Result<ArrayRef> {
        let nulls = self.nulls(node, len, parent)?;
        Ok(match (&selection.kind, &selection.data_type) {
            (Kind::Number(Scalar::Bool), _) if node.values.len == 0 => self.falses(len, nulls)?,
            (&Kind::Number(scalar), _) => {
                number_array(scalar, self.values(node, len, scalar.size())?, nulls)
            }
            (Kind::Member { names, .. }, _) => {
                let keys =
                    PrimitiveArray::<Int16Type>::new(self.values(node, len, 2)?.into(), nulls);
                dictionary(keys, names)?
            }
            (Kind::Text | Kind::Flags(_), _) => self.texts(node, len, nulls)?,
            (Kind::List(ty, element), DataType::List(field)) => {
                let elements = match **ty {
                    Type::Scalar(scalar) => {
                        number_array(scalar, self.buffer(node.data, node.end * scalar.size()), None)
                    }
                    _ => self.array(element, node.children.first(), node.end, None)?,
                };
                let lists = ListArray::try_new(
                    Arc::clone(field),
                    self.offsets(node, len)?,
                    elements,
                    nulls,
                );
                Arc::new(lists.map_err(from_arrow)?)
            }
            (Kind::Element(_, _, element), _) => {
                self.array(element, node.children.first(), len, nulls.as_ref())?
            }
            _ => {
                let parts = self.parts(selection, node, len, nulls.as_ref())?;
                let structs =
                    StructArray::try_new_with_length(selection.fields(), parts, nulls, len);
                Arc::new(structs.map_err(from_arrow)?)
            }
        })
    }

    fn falses(&mut self, len: usize, nulls: Option<NullBuffer>) -> Result<ArrayRef> {
        Ok(Arc::new(BooleanArray::new(self.zeros(len)?.nulls.inner().clone(), nulls)))
    }

    fn texts(&mut self, node: &Node, len: usize, nulls: Option<NullBuffer>) -> Result<ArrayRef> {
        if let (None, Some(known)) = (node.first, &self.zeros(len)?.texts) {
            return Ok(Arc::clone(known));
        }
        let (offsets, bytes) = (self.offsets(node, len)?, self.buffer(node.data, node.end));
        let texts: ArrayRef = Arc::new(text_array(offsets, bytes, nulls)?);
        if node.first.is_none() {
            self.zeros(len)?.texts = Some(Arc::clone(&texts));
        }
        Ok(texts)
    }

    fn parts(
        &mut self,
        selection: &Selection,
        node: &Node,
        len: usize,
        nulls: Option<&NullBuffer>,
    ) -> Result<Vec<ArrayRef>> {
        let parts = match &selection.kind {
            Kind::Parts(parts) if !parts.is_empty() => parts,
            _ => {
                let nulls = self.zeros(len)?.nulls.clone();
                return Ok(vec![self.falses(len, Some(nulls))?]);
            }
        };
        let mut arrays = Vec::with_capacity(parts.len());
        for (index, (link, part)) in parts.iter().enumerate() {
            let array = self.array(part, node.children.get(index), len, nulls);
            arrays.push(array.map_err(|error| error.in_field(link.name()))?);
        }
        Ok(arrays)
    }
}
