//! Measures the rows of a batch, exactly or without reading them.

use std::ops::Range;

use foldhash::HashSet;
use ttflat_support::{Result, cancel};

use super::messages::Batch;
use super::runs::{Run, Source};
use super::to_messages::Staging;
use crate::framing::Framing;

impl Source {
    fn is_size_prefixed(&self) -> bool {
        matches!(self, Self::Memory(part) if part.framing() == Some(Framing::SizePrefixed))
    }

    /// The size of the message of a row, if that is known without loading or writing the row.
    #[inline]
    fn message_size(&self, row: usize) -> Option<usize> {
        let Self::Memory(part) = self else { return None };
        part.message_size(row)
    }

    /// The mean size of the rows around `row`. For selected tables, all of their buffer is shared
    /// out among them.
    pub(super) fn mean_size(&self, row: usize) -> usize {
        match self {
            Self::Memory(part) => part.bytes.len().div_ceil(part.len()),
            Self::File(file) => file.estimated_size(row..row + 1),
        }
    }
}

impl Run {
    /// The size of the run's messages, if they lie one after another.
    fn consecutive_size(&self) -> Option<usize> {
        match self.consecutive()? {
            (Source::Memory(part), rows) => Some(part.span(rows)?.len()),
            (Source::File(file), rows) => Some(file.estimated_size(rows)),
        }
    }

    pub fn estimated_size(&self) -> usize {
        if let Some(size) = self.consecutive_size() {
            return size;
        }
        let size = |(source, row): (&Source, _)| {
            source.message_size(row).unwrap_or_else(|| source.mean_size(row))
        };
        self.rows(0..self.len()).map(size).fold(0, usize::saturating_add)
    }
}

impl Batch {
    /// The size in bytes of the rows as size-prefixed messages, which is the length of
    /// [`Self::to_vec`]. Selected tables are written out to measure them, and so are rows of a
    /// batch file, unless they fill whole record batches.
    pub fn size(&self) -> Result<usize> {
        let (mut size, mut staging) = (0, Staging::default());
        for run in self.runs.iter() {
            cancel::tick()?;
            let mut written = |rows: Range<usize>| -> Result<usize> {
                let mut size = 0;
                let slice = self.slice(run.first + rows.start..run.first + rows.end);
                staging.each_piece(&slice, |piece| {
                    size += piece.len();
                    Ok(())
                })?;
                Ok(size)
            };
            size += match run.consecutive() {
                Some((Source::File(file), rows)) => {
                    let (whole, size) = file.whole_chunks(rows.clone());
                    let before = written(0..whole.start - rows.start)?;
                    before + size + written(whole.end - rows.start..run.len())?
                }
                _ if run.sources().iter().all(Source::is_size_prefixed) => run.estimated_size(),
                _ => written(0..run.len())?,
            };
        }
        Ok(size)
    }

    /// Like [`Self::size`], but quick and unable to fail. It is exact for size-prefixed messages in
    /// memory.
    pub fn estimated_size(&self) -> usize {
        self.runs.iter().map(Run::estimated_size).fold(0, usize::saturating_add)
    }

    /// Splits a loaded batch into ranges of at most `rows` rows, whose messages have about `size`
    /// bytes at most. There is always at least one range.
    pub(super) fn chunks(&self, rows: usize, size: usize) -> Vec<Range<usize>> {
        let mut chunks = Vec::new();
        let mut rest = 0..self.len();
        while !rest.is_empty() || chunks.is_empty() {
            let mut len = rest.len().min(rows);
            let size_of = |len| {
                let runs = self.runs.within(rest.start..rest.start + len);
                runs.map(|run| run.estimated_size()).sum::<usize>()
            };
            while let excess @ 2.. = if len > 1 { size_of(len).div_ceil(size) } else { 0 } {
                len = (len / excess).max(1);
            }
            chunks.push(rest.start..rest.start + len);
            rest.start += len;
        }
        chunks
    }

    /// About how many bytes can be reached from the rows. A table that was selected from a buffer
    /// may refer to anything in that buffer.
    pub(super) fn reachable_size(&self) -> usize {
        let mut seen = HashSet::default();
        let sources = self.runs.iter().flat_map(Run::sources);
        let buffers = sources.filter_map(|source| match source {
            Source::Memory(part) if seen.insert(part.bytes.as_ptr()) => Some(part.bytes.len()),
            _ => None,
        });
        let of_files = self.runs.iter().filter(|run| run.has_files()).map(Run::estimated_size);
        // Rows may occur more than once, and each occurrence may be read.
        let repeated = self.runs.iter().filter(|run| !run.has_tables()).map(|run| {
            let largest = run.sources().iter().map(|source| source.mean_size(0)).max();
            run.len().saturating_mul(largest.unwrap_or(0))
        });
        let repeated = repeated.fold(0, usize::saturating_add);
        buffers.chain(of_files).fold(0, usize::saturating_add).max(repeated)
    }
}
