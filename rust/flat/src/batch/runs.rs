//! The index of a batch: a list of runs, each of which names some rows of parts or batch files.
//!
//! Slicing and joining batches only edits that list. Choosing rows by their indices makes one run,
//! with 8 bytes for each row.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;
use ttflat_support::{Error, Result, error};

use super::compression::Compression;
use super::memory::Pages;
use super::part::{Location, Part};

/// The rows of an open batch file, numbered from 0. They lie in record batches, each of which is
/// decoded as a whole.
pub(super) trait StoredRows: Send + Sync {
    fn path(&self) -> Option<&Path>;

    fn compression(&self) -> Option<Compression>;

    /// The names of the columns beside the messages.
    fn other_columns(&self) -> &[String];

    /// The first row after the record batch that has `row`.
    fn chunk_end(&self, row: usize) -> usize;

    /// Splits `rows` where record batches end.
    fn split(&self, rows: Range<usize>) -> Box<dyn Iterator<Item = Range<usize>> + '_>;

    /// The size of the messages of `rows`, if the messages of each record batch were of one size.
    fn estimated_size(&self, rows: Range<usize>) -> usize;

    /// The rows within `rows` that fill record batches of a known size, and that size.
    fn whole_chunks(&self, rows: Range<usize>) -> (Range<usize>, usize);

    /// Loads `rows`, which lie in one record batch. The result shares that record batch's memory.
    /// A small part of a compressed record batch is copied instead, so that the rest can be freed.
    fn load(&self, rows: Range<usize>) -> Result<Runs>;

    /// Loads a copy of each of `rows`, which lie in one record batch.
    fn copy(&self, rows: &[usize]) -> Result<Runs>;

    /// Locates `row`, and keeps its record batch loaded for as long as the file is open.
    fn locate(&self, row: usize) -> Result<Location<'_>>;
}

/// Something that has rows, numbered from 0.
#[derive(Clone)]
pub(super) enum Source {
    /// Rows that are ready to be read.
    Memory(Arc<Part>),
    /// Rows that have yet to be loaded and verified.
    File(Arc<dyn StoredRows>),
}

impl Source {
    /// A number that no other live source has.
    pub fn key(&self) -> usize {
        match self {
            Self::Memory(part) => Arc::as_ptr(part).addr(),
            Self::File(file) => Arc::as_ptr(file).addr(),
        }
    }

    pub fn file(&self) -> Option<&dyn StoredRows> {
        if let Self::File(file) = self { Some(&**file) } else { None }
    }

    /// Whether the rows are selected tables, and not whole messages.
    fn has_tables(&self) -> bool {
        matches!(self, Self::Memory(part) if part.framing().is_none())
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Memory(part) => part.path.as_deref(),
            Self::File(file) => file.path(),
        }
    }

    /// The part of a row of a batch that [is loaded](super::Batch::is_loaded).
    #[inline(always)]
    pub fn part(&self) -> &Part {
        match self {
            Self::Memory(part) => part,
            Self::File(_) => unreachable!("a batch is loaded before its rows are read"),
        }
    }
}

/// One picked row. It has the row in its low bits, and the number of the source above them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Entry(u64);

const ROW_BITS: u32 = 40;

impl Entry {
    /// The position of the row's source in [`Run::sources`].
    #[inline(always)]
    pub fn source(self) -> usize {
        (self.0 >> ROW_BITS) as usize
    }

    #[inline(always)]
    pub fn row(self) -> usize {
        (self.0 & ((1 << ROW_BITS) - 1)) as usize
    }
}

/// Rows of any sources, in any order.
pub(super) struct Picks {
    sources: Vec<Source>,
    entries: Pages,
    has_files: bool,
    has_tables: bool,
}

impl Picks {
    #[inline(always)]
    fn entries(&self) -> &[Entry] {
        bytemuck::cast_slice(self.entries.as_ref())
    }

    #[inline(always)]
    fn decode(&self, entry: Entry) -> (&Source, usize) {
        (&self.sources[entry.source()], entry.row())
    }
}

/// Numbers the sources of some picked rows.
#[derive(Default)]
struct SourceList {
    sources: Vec<Source>,
    numbers: HashMap<usize, u64>,
}

impl SourceList {
    fn entry(&mut self, source: &Source, row: usize) -> Entry {
        let number = *self.numbers.entry(source.key()).or_insert_with(|| {
            self.sources.push(source.clone());
            self.sources.len() as u64 - 1
        });
        Entry(number << ROW_BITS | row as u64)
    }

    fn with(self, entries: Pages) -> RunRows {
        let Self { sources, .. } = self;
        let has_files = sources.iter().any(|source| source.file().is_some());
        let has_tables = sources.iter().any(Source::has_tables);
        RunRows::Picked(Arc::new(Picks { sources, entries, has_files, has_tables }))
    }
}

#[derive(Clone)]
enum RunRows {
    Consecutive(Source),
    Picked(Arc<Picks>),
}

/// Rows that follow one another in a batch: a range of one source, or of one [`Picks`].
#[derive(Clone)]
pub(super) struct Run {
    rows: RunRows,
    range: Range<usize>,
    /// The index in the batch of the run's first row.
    pub first: usize,
}

impl Run {
    /// The rows of `source` in `range`.
    pub fn new(source: Source, range: Range<usize>) -> Self {
        Self { rows: RunRows::Consecutive(source), range, first: 0 }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.range.len()
    }

    /// The source and its range of rows, unless the rows were picked.
    #[inline(always)]
    pub fn consecutive(&self) -> Option<(&Source, Range<usize>)> {
        match &self.rows {
            RunRows::Consecutive(source) => Some((source, self.range.clone())),
            RunRows::Picked(_) => None,
        }
    }

    /// The sources of the rows. In a slice of picked rows, some may be unused.
    pub fn sources(&self) -> &[Source] {
        match &self.rows {
            RunRows::Consecutive(source) => std::slice::from_ref(source),
            RunRows::Picked(picks) => &picks.sources,
        }
    }

    /// Whether any of [`Self::sources`] is a file.
    #[inline]
    pub fn has_files(&self) -> bool {
        match &self.rows {
            RunRows::Consecutive(source) => source.file().is_some(),
            RunRows::Picked(picks) => picks.has_files,
        }
    }

    /// Whether any of [`Self::sources`] has selected tables.
    pub fn has_tables(&self) -> bool {
        match &self.rows {
            RunRows::Consecutive(source) => source.has_tables(),
            RunRows::Picked(picks) => picks.has_tables,
        }
    }

    /// The entries of the run's rows at `indices`. There are none unless the rows were picked.
    pub fn entries(&self, indices: Range<usize>) -> &[Entry] {
        let RunRows::Picked(picks) = &self.rows else { return &[] };
        &picks.entries()[self.range.clone()][indices]
    }

    /// The source of the run's row `index`, and the row within that source.
    #[inline(always)]
    pub fn row(&self, index: usize) -> (&Source, usize) {
        let index = self.range.start + index;
        match &self.rows {
            RunRows::Consecutive(source) => (source, index),
            RunRows::Picked(picks) => picks.decode(picks.entries()[index]),
        }
    }

    /// Iterates over [`Self::row`] of each of `indices`.
    #[inline(always)]
    pub fn rows(&self, indices: Range<usize>) -> impl Iterator<Item = (&Source, usize)> {
        indices.map(|index| self.row(index))
    }

    /// Narrows this run to `range`, where 0 is the run's first row.
    fn slice(&self, range: Range<usize>) -> Self {
        if range.len() >= self.sources().len().div_ceil(4) || self.sources().len() == 1 {
            let start = self.range.start;
            return Self { range: start + range.start..start + range.end, ..self.clone() };
        }
        // Much work takes time for each source, so a few rows of many sources are picked anew.
        let mut sources = SourceList::default();
        let entries = self.rows(range.clone()).map(|(source, row)| sources.entry(source, row).0);
        let entries = Pages::Heap(entries.collect());
        Self { rows: sources.with(entries), range: 0..range.len(), first: self.first }
    }
}

/// The runs of a batch, in order. None is empty.
#[derive(Clone, Default)]
pub(super) struct Runs(Vec<Run>);

impl FromIterator<Run> for Runs {
    fn from_iter<I: IntoIterator<Item = Run>>(runs: I) -> Self {
        let mut end = 0;
        let place = |run: Run| {
            end += run.len();
            Run { first: end - run.len(), ..run }
        };
        Self(runs.into_iter().filter(|run| run.len() > 0).map(place).collect())
    }
}

impl Runs {
    /// The rows of all `lists`, in order.
    pub fn join<'a>(lists: impl IntoIterator<Item = &'a Self>) -> Self {
        lists.into_iter().flat_map(|list| list.iter().cloned()).collect()
    }

    /// The number of rows.
    #[inline]
    pub fn len(&self) -> usize {
        self.0.last().map_or(0, |run| run.first + run.len())
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Run> {
        self.0.iter()
    }

    /// The source of the row `index`, and the row within that source.
    #[inline(always)]
    pub fn row(&self, index: usize) -> Result<(&Source, usize)> {
        if index >= self.len() {
            return Err(self.no_such_row(index));
        }
        let run = &self.0[self.0.partition_point(|run| run.first <= index) - 1];
        Ok(run.row(index - run.first))
    }

    #[cold]
    fn no_such_row(&self, index: usize) -> Error {
        error!(Value, "expected one of {} rows, found the index {index}", self.len())
    }

    /// Iterates over the runs of the rows in `range`. Each keeps the `first` of its whole run.
    pub fn within(&self, range: Range<usize>) -> impl Iterator<Item = Run> {
        let first = self.0.partition_point(|run| run.first + run.len() <= range.start);
        self.0[first..].iter().take_while(move |run| run.first < range.end).map(move |run| {
            let start = range.start.max(run.first);
            let end = range.end.clamp(start, run.first + run.len());
            run.slice(start - run.first..end - run.first)
        })
    }

    /// The rows at `indices`, in that order.
    pub fn take(&self, indices: impl ExactSizeIterator<Item = usize>) -> Result<Self> {
        let len = indices.len();
        let mut entries = Pages::new(len.saturating_mul(8))?;
        let mut sources = SourceList::default();
        let mut entry_of = |(source, row): (&Source, usize)| {
            let entry = sources.entry(source, row);
            let fits = row >> (ROW_BITS - 1) == 0 && sources.sources.len() <= 1 << (64 - ROW_BITS);
            if fits { Ok(entry.0) } else { Err(too_many()) }
        };
        // For each run of consecutive rows that has been used, this has the entry of its first row.
        let mut bases = vec![None; self.0.len()];
        let (firsts, end): (Vec<_>, _) = (self.0.iter().map(|run| run.first).collect(), self.len());
        if end >> (ROW_BITS - 1) != 0 {
            return Err(too_many());
        }
        for (entry, index) in bytemuck::cast_slice_mut(entries.as_mut()).iter_mut().zip(indices) {
            if index >= end {
                return Err(self.no_such_row(index));
            }
            let at = firsts.partition_point(|&first| first <= index) - 1;
            let offset = index - firsts[at];
            *entry = match bases[at] {
                Some(base) => base + offset as u64,
                None => {
                    let entry = entry_of(self.0[at].row(offset))?;
                    bases[at] = self.0[at].consecutive().map(|_| entry - offset as u64);
                    entry
                }
            };
        }
        let rows = sources.with(entries);
        Ok(Self::from_iter([Run { rows, range: 0..len, first: 0 }]))
    }
}

#[cold]
fn too_many() -> Error {
    error!(Limit, "rows can be chosen from at most 2^39 rows, in at most 2^24 buffers")
}
