//! The buffers that the gatherer fills, and their conversion to Arrow arrays without a copy.
//!
//! Arrow's constructors check dictionary keys and offsets one by one, even in the rows where a
//! union member is absent. Those checks took a quarter of the time for batches of real operations,
//! so this module does vectorised versions of them instead.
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

use super::selection::{Selection, SelectionKind};
use crate::batch::arrow_types::{from_arrow, number_array};
use crate::batch::memory::{Arena, Region};
use crate::read::wire;
use crate::schema::{Scalar, Type};
use crate::write::copy_short;

/// The length of an array so far, and an estimate of its final length.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub len: usize,
    pub expected: usize,
}

/// What has been gathered for one array.
///
/// A region is allocated only once it has something other than zeros to hold. So a field that is
/// absent or 0 in all rows, or a union member that never occurs, costs nothing per row.
#[derive(Default)]
pub(super) struct ArrayState {
    /// The first row that has a value. For a union member, this is 0 once any row holds the member,
    /// and `chosen` says which rows do.
    pub first: Option<usize>,
    /// A bitmap of the rows after `first` in which the parent has a value but this array does not.
    pub missing: Region,
    /// For a union member, a bitmap of the rows that hold this member.
    pub chosen: Region,
    /// A number or key for each row, or the offsets of strings and lists.
    pub values: Region,
    /// The bytes of strings, or of lists of numbers.
    pub data: Region,
    /// The number of rows whose offsets are written. `end` is the last of those offsets.
    pub rows_with_offsets: usize,
    pub end: usize,
    /// The states of the nested fields, union members or list elements. The vector is empty until
    /// some row has a value.
    pub children: Vec<ArrayState>,
}

/// Sets the bit of each of `rows`.
pub(super) fn set_bits(
    arena: &mut Arena,
    bits: &mut Region,
    extent: Extent,
    rows: impl Iterator<Item = usize>,
) -> Result<()> {
    let bytes = arena.grow(bits, extent.len.div_ceil(8), extent.expected.div_ceil(8))?;
    rows.for_each(|row| bytes[row / 8] |= 1 << (row % 8));
    Ok(())
}

impl ArrayState {
    /// Takes `(row, value)` pairs, and stores each value at its row in `width` bytes. Rows that are
    /// not listed stay 0.
    pub fn store(
        &mut self,
        arena: &mut Arena,
        extent: Extent,
        width: usize,
        values: &[(u32, u64)],
    ) -> Result<()> {
        fn scatter<const WIDTH: usize>(bytes: &mut [u8], values: &[(u32, u64)]) {
            let cells = bytes.as_chunks_mut::<WIDTH>().0;
            for &(row, value) in values {
                cells[row as usize].copy_from_slice(&value.to_le_bytes()[..WIDTH]);
            }
        }
        if !values.is_empty() {
            let bytes =
                arena.grow(&mut self.values, extent.len * width, extent.expected * width)?;
            match width {
                1 => scatter::<1>(bytes, values),
                2 => scatter::<2>(bytes, values),
                4 => scatter::<4>(bytes, values),
                _ => scatter::<8>(bytes, values),
            }
        }
        Ok(())
    }

    /// Writes the offsets for strings or lists, from `(row, length)` pairs in ascending order of
    /// rows. Rows that are not listed get length 0. `total` is the sum of the lengths.
    pub fn add_lengths(
        &mut self,
        arena: &mut Arena,
        extent: Extent,
        total: usize,
        lengths: impl Iterator<Item = (u32, usize)>,
    ) -> Result<()> {
        if self.end + total > i32::MAX as usize {
            let advice = "take a smaller slice";
            return Err(error!(Limit, "this has over 2^31 elements in one record batch; {advice}"));
        }
        if total == 0 {
            return Ok(());
        }
        let bytes = arena.grow(&mut self.values, 4 * extent.len + 4, 4 * extent.expected + 4)?;
        let ends = &mut bytes.as_chunks_mut::<4>().0[1..];
        let (mut next, mut end) = (self.rows_with_offsets, self.end as u32);
        for (row, len) in lengths {
            let row = row as usize;
            if next < row {
                ends[next..row].fill(end.to_le_bytes());
            }
            end += len as u32;
            ends[row] = end.to_le_bytes();
            next = row + 1;
        }
        (self.rows_with_offsets, self.end) = (next, end as usize);
        Ok(())
    }

    /// Appends strings or vectors of numbers. Each of `spans` is a row and its bytes. `size` is the
    /// size of one element, `total` is the number of bytes in all spans, and `expected` is an
    /// estimate of the final size of `self.data`.
    pub fn add_spans(
        &mut self,
        arena: &mut Arena,
        extent: Extent,
        size: usize,
        total: usize,
        expected: usize,
        spans: &[(u32, &[u8])],
    ) -> Result<()> {
        let shift = size.trailing_zeros();
        let start = self.end << shift;
        let lengths = spans.iter().map(|&(row, span)| (row, span.len() >> shift));
        self.add_lengths(arena, extent, total >> shift, lengths)?;
        let mut rest = &mut arena.grow(&mut self.data, start + total, expected)?[start..];
        for (_, span) in spans {
            copy_short(span, rest.split_off_mut(..span.len()).unwrap_or_default());
        }
        Ok(())
    }
}

/// Makes an array of `len` rows for each part of `selection`, from the state `root`.
pub(super) fn into_arrays(
    mut arena: Arena,
    selection: &Selection,
    mut root: ArrayState,
    len: usize,
) -> Result<Vec<ArrayRef>> {
    complete(&mut arena, selection, &mut root, len)?;
    let segments = arena.freeze().into_iter().map(Buffer::from).collect();
    let mut finisher =
        ArrayFinisher { segments, zeros: HashMap::default(), absent: HashMap::default() };
    finisher.parts(selection, &root, len, None)
}

/// Extends each allocated region to the last row, and writes the offsets of the trailing empty
/// rows.
fn complete(
    arena: &mut Arena,
    selection: &Selection,
    state: &mut ArrayState,
    len: usize,
) -> Result<()> {
    let size = match selection.kind {
        SelectionKind::Number(scalar) => scalar.size() * len,
        SelectionKind::Member { .. } => 2 * len,
        _ => 4 * len + 4,
    };
    let bits = len.div_ceil(8);
    for (region, size) in
        [(&mut state.values, size), (&mut state.missing, bits), (&mut state.chosen, bits)]
    {
        if region.len > 0 {
            arena.grow(region, size, size)?;
        }
    }
    if state.end > 0 {
        let ends = &mut arena.get_mut(state.values).as_chunks_mut::<4>().0[1..];
        ends[state.rows_with_offsets..len].fill((state.end as u32).to_le_bytes());
    }
    for (index, child) in state.children.iter_mut().enumerate() {
        match &selection.kind {
            SelectionKind::Parts(parts) => complete(arena, &parts[index].1, child, len)?,
            SelectionKind::List(_, element) => complete(arena, element, child, state.end)?,
            SelectionKind::Element(_, element) => complete(arena, element, child, len)?,
            _ => {}
        }
    }
    Ok(())
}

fn offset_buffer(offsets: ScalarBuffer<i32>) -> OffsetBuffer<i32> {
    let pairs = offsets.iter().zip(&offsets[1..]);
    let ascends = pairs.fold(offsets[0] >= 0, |ascends, (start, end)| ascends & (start <= end));
    assert!(ascends, "offsets are sums of lengths");
    // SAFETY: the assertion shows that the offsets are not empty, not negative and ascending.
    unsafe { OffsetBuffer::new_unchecked(offsets) }
}

pub(in crate::batch) fn dictionary(
    keys: PrimitiveArray<Int16Type>,
    names: &ArrayRef,
) -> Result<ArrayRef> {
    let largest = keys.values().iter().fold(0, |largest: u16, &key| largest.max(key as u16));
    if usize::from(largest) < names.len().min(1 << 15) {
        // SAFETY: the largest key is a valid index into `names`.
        return Ok(Arc::new(unsafe { DictionaryArray::new_unchecked(keys, Arc::clone(names)) }));
    }
    // Otherwise use Arrow's own check, which ignores null keys. That lets a union with no members
    // pass: it has no names, and all of its keys are null.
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

/// A buffer of zeros, and Arrow objects that wrap it. All absent arrays of the same length share
/// them. Arrow checks every row when it makes an offset buffer or a string array, so `offsets` and
/// `texts` are made only once.
#[derive(Clone)]
struct Zeros {
    bytes: Buffer,
    nulls: NullBuffer,
    offsets: Option<OffsetBuffer<i32>>,
    texts: Option<ArrayRef>,
}

struct ArrayFinisher {
    segments: Vec<Buffer>,
    zeros: HashMap<usize, Zeros>,
    /// A cache of the arrays that are null in all rows. The key is the address of the array's
    /// selection, and the array's length.
    absent: HashMap<(usize, usize), ArrayRef>,
}

impl ArrayFinisher {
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

    /// The buffer of values, with `width` bytes for each row.
    fn values(&mut self, state: &ArrayState, len: usize, width: usize) -> Result<Buffer> {
        if state.values.len == 0 {
            return Ok(self.zeros(len)?.bytes.slice_with_length(0, len * width));
        }
        Ok(self.buffer(state.values, len * width))
    }

    fn offsets(&mut self, state: &ArrayState, len: usize) -> Result<OffsetBuffer<i32>> {
        if state.end > 0 {
            return Ok(offset_buffer(self.buffer(state.values, 4 * len + 4).into()));
        }
        let Zeros { bytes, offsets, .. } = self.zeros(len)?;
        let new = || offset_buffer(bytes.slice_with_length(0, 4 * len + 4).into());
        Ok(offsets.get_or_insert_with(new).clone())
    }

    /// Builds the null buffer of an array. If the array is null in the same rows as its parent, the
    /// parent's buffer is reused.
    fn nulls(
        &mut self,
        state: &ArrayState,
        len: usize,
        parent: Option<&NullBuffer>,
    ) -> Result<Option<NullBuffer>> {
        let bits = |region| BooleanBuffer::new(self.buffer(region, len.div_ceil(8)), 0, len);
        let Some(first) = state.first else { return Ok(Some(self.zeros(len)?.nulls.clone())) };
        let valid = if state.chosen.len > 0 {
            bits(state.chosen)
        } else {
            let has_all_earlier = match parent {
                Some(parent) => parent.valid_indices().next() == Some(first),
                None => first == 0,
            };
            if has_all_earlier && state.missing.len == 0 {
                return Ok(parent.cloned());
            }
            let mut from_first = BooleanBufferBuilder::new(len);
            from_first.append_n(first, false);
            from_first.append_n(len - first, true);
            let mut valid = from_first.finish();
            if state.missing.len > 0 {
                valid = &valid & &!&bits(state.missing);
            }
            parent.map_or(valid.clone(), |parent| &valid & parent.inner())
        };
        Ok(Some(NullBuffer::new(valid)).filter(|nulls| nulls.null_count() > 0))
    }

    /// Makes the array for `selection`. `state` is `None` if no row reached this selection.
    fn array(
        &mut self,
        selection: &Selection,
        state: Option<&ArrayState>,
        len: usize,
        parent: Option<&NullBuffer>,
    ) -> Result<ArrayRef> {
        if let Some(state) = state.filter(|state| state.first.is_some()) {
            return self.new_array(selection, state, len, parent);
        }
        let key = (std::ptr::from_ref(selection).addr(), len);
        if let Some(known) = self.absent.get(&key) {
            return Ok(Arc::clone(known));
        }
        let array = self.new_array(selection, &ArrayState::default(), len, None)?;
        self.absent.insert(key, Arc::clone(&array));
        Ok(array)
    }

    fn new_array(
        &mut self,
        selection: &Selection,
        state: &ArrayState,
        len: usize,
        parent: Option<&NullBuffer>,
    ) -> Result<ArrayRef> {
        let nulls = self.nulls(state, len, parent)?;
        Ok(match (&selection.kind, &selection.data_type) {
            (SelectionKind::Number(Scalar::Bool), _) if state.values.len == 0 => {
                self.falses(len, nulls)?
            }
            (&SelectionKind::Number(scalar), _) => {
                number_array(scalar, self.values(state, len, scalar.size())?, nulls)
            }
            (SelectionKind::Member { names, .. }, _) => {
                let keys =
                    PrimitiveArray::<Int16Type>::new(self.values(state, len, 2)?.into(), nulls);
                dictionary(keys, names)?
            }
            (SelectionKind::Text | SelectionKind::Flags(_), _) => self.texts(state, len, nulls)?,
            (SelectionKind::List(ty, element), DataType::List(field)) => {
                let elements = match **ty {
                    Type::Scalar(scalar) => number_array(
                        scalar,
                        self.buffer(state.data, state.end * scalar.size()),
                        None,
                    ),
                    _ => self.array(element, state.children.first(), state.end, None)?,
                };
                let lists = ListArray::try_new(
                    Arc::clone(field),
                    self.offsets(state, len)?,
                    elements,
                    nulls,
                );
                Arc::new(lists.map_err(from_arrow)?)
            }
            (SelectionKind::Element(_, element), _) => {
                self.array(element, state.children.first(), len, nulls.as_ref())?
            }
            _ => {
                let parts = self.parts(selection, state, len, nulls.as_ref())?;
                let structs =
                    StructArray::try_new_with_length(selection.fields(), parts, nulls, len);
                Arc::new(structs.map_err(from_arrow)?)
            }
        })
    }

    fn falses(&mut self, len: usize, nulls: Option<NullBuffer>) -> Result<ArrayRef> {
        Ok(Arc::new(BooleanArray::new(self.zeros(len)?.nulls.inner().clone(), nulls)))
    }

    fn texts(
        &mut self,
        state: &ArrayState,
        len: usize,
        nulls: Option<NullBuffer>,
    ) -> Result<ArrayRef> {
        if let (None, Some(known)) = (state.first, &self.zeros(len)?.texts) {
            return Ok(Arc::clone(known));
        }
        let (offsets, bytes) = (self.offsets(state, len)?, self.buffer(state.data, state.end));
        let texts: ArrayRef = Arc::new(text_array(offsets, bytes, nulls)?);
        if state.first.is_none() {
            self.zeros(len)?.texts = Some(Arc::clone(&texts));
        }
        Ok(texts)
    }

    fn parts(
        &mut self,
        selection: &Selection,
        state: &ArrayState,
        len: usize,
        nulls: Option<&NullBuffer>,
    ) -> Result<Vec<ArrayRef>> {
        let parts = match &selection.kind {
            SelectionKind::Parts(parts) if !parts.is_empty() => parts,
            _ => {
                let nulls = self.zeros(len)?.nulls.clone();
                return Ok(vec![self.falses(len, Some(nulls))?]);
            }
        };
        let mut arrays = Vec::with_capacity(parts.len());
        for (index, (segment, part)) in parts.iter().enumerate() {
            let array = self.array(part, state.children.get(index), len, nulls);
            arrays.push(array.map_err(|error| error.in_field(segment.name()))?);
        }
        Ok(arrays)
    }
}
