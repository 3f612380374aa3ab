//! Opens a batch file, and loads its rows when they are needed.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use arrow_ipc::reader::FileDecoder;
use once_cell::race::OnceBox;
use ttflat_support::files::Contents;
use ttflat_support::{Error, Result, cancel, error};
use xxhash_rust::xxh3::xxh3_64;

use super::footer::{Chunk, Footer, Header};
use super::metadata::{FileMetadata, damaged};
use crate::batch::compression::Compression;
use crate::batch::messages::{Batch, LoadOptions};
use crate::batch::part::Location;
use crate::batch::runs::{Run, Runs, Source, StoredRows};
use crate::batch::separate::{Loader, binary_value};
use crate::schema::MessageType;

impl Batch {
    /// Opens the batch file in `contents`, and reads only its footer. `resolve` finds the type that
    /// the file's metadata describes. `path` is the file that errors name.
    ///
    /// Each row is verified whenever it is loaded, and each record batch is compared with its
    /// checksum.
    pub fn of_file(
        contents: Contents,
        path: Option<&Path>,
        options: LoadOptions,
        resolve: impl FnOnce(&FileMetadata) -> Result<MessageType>,
    ) -> Result<Self> {
        let open = || -> Result<Self> {
            let Footer { metadata, decoder, other_columns, chunks } =
                Footer::read(contents.bytes())?;
            let ty = resolve(&metadata).map_err(Error::into_format_error)?;
            let header = chunks
                .first()
                .map(|chunk| Header::read(&contents.bytes()[chunk.bytes.clone()], chunk.block));
            let file = BatchFile {
                // A damaged header is reported when its rows are loaded.
                compression: header.and_then(|header| header.ok()?.compression),
                states: chunks.iter().map(|_| ChunkState::default()).collect(),
                options: LoadOptions { threads: Some(NonZeroUsize::MIN), ..options },
                path: path.map(Arc::from),
                last: Mutex::new(None),
                contents,
                decoder,
                other_columns,
                chunks,
                ty,
            };
            let len = file.chunks.last().map_or(0, |chunk| chunk.rows.end);
            let run = Run::new(Source::File(Arc::new(file)), 0..len);
            Ok(Self::new(ty, [run].into_iter().collect(), options.threads))
        };
        open().map_err(|error| error.in_file(path))
    }
}

#[derive(Default)]
struct ChunkState {
    /// Whether the messages have been compared with their checksum.
    is_checked: AtomicBool,
    /// The rows, if [`StoredRows::locate`] has lent one out.
    kept: OnceBox<Batch>,
}

/// An open batch file.
struct BatchFile {
    contents: Contents,
    path: Option<Arc<Path>>,
    ty: MessageType,
    options: LoadOptions,
    compression: Option<Compression>,
    decoder: FileDecoder,
    other_columns: Vec<String>,
    chunks: Vec<Chunk>,
    states: Vec<ChunkState>,
    /// The number and the messages of the record batch that was decoded last. With it, reading one
    /// row after another took 0.8 µs a row. Without it, that took 19 µs, or 240 µs with zstd.
    last: Mutex<Option<(usize, ArrayRef)>>,
}

impl StoredRows for BatchFile {
    fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    fn compression(&self) -> Option<Compression> {
        self.compression
    }

    fn other_columns(&self) -> &[String] {
        &self.other_columns
    }

    fn chunk_end(&self, row: usize) -> usize {
        self.chunks[self.number_of(row)].rows.end
    }

    fn split(&self, rows: Range<usize>) -> Box<dyn Iterator<Item = Range<usize>> + '_> {
        Box::new(self.overlaps(rows).map(|(_, rows)| rows))
    }

    fn estimated_size(&self, rows: Range<usize>) -> usize {
        let share = |(chunk, rows): (&Chunk, Range<usize>)| {
            (chunk.size as u128 * rows.len() as u128).div_ceil(chunk.rows.len() as u128) as usize
        };
        self.overlaps(rows).map(share).sum()
    }

    fn whole_chunks(&self, rows: Range<usize>) -> (Range<usize>, usize) {
        let is_whole =
            |(chunk, own): &(&Chunk, Range<usize>)| chunk.rows == *own && chunk.checksum.is_some();
        let whole =
            self.overlaps(rows.clone()).filter(is_whole).map(|(chunk, own)| (own, chunk.size));
        let joined = whole.reduce(|(first, sum), (last, size)| (first.start..last.end, sum + size));
        joined.unwrap_or((rows.end..rows.end, 0))
    }

    fn load(&self, rows: Range<usize>) -> Result<Runs> {
        let all = &self.chunks[self.number_of(rows.start)].rows;
        if self.compression.is_some() && 2 * rows.len() < all.len() {
            return self.copy(&rows.collect::<Vec<_>>());
        }
        Ok(self.batch_of(rows)?.runs)
    }

    fn copy(&self, rows: &[usize]) -> Result<Runs> {
        let number = self.number_of(rows[0]);
        let (messages, first) = (self.messages(number)?, self.chunks[number].rows.start);
        let chosen = rows.iter().map(|row| binary_value(&messages, row - first));
        self.loader(&|index| rows[index])
            .copy(chosen)
            .map(|it| it.runs)
            .map_err(Error::into_format_error)
    }

    fn locate(&self, row: usize) -> Result<Location<'_>> {
        let number = self.number_of(row);
        let rows = &self.chunks[number].rows;
        let kept =
            self.states[number].kept.get_or_try_init(|| self.batch_of(rows.clone()).map(Box::new));
        kept?.locate(row - rows.start)
    }
}

impl BatchFile {
    /// The number of the chunk that has `row`.
    fn number_of(&self, row: usize) -> usize {
        self.chunks.partition_point(|chunk| chunk.rows.end <= row)
    }

    /// Pairs each chunk that has some of `rows` with those rows.
    fn overlaps(&self, rows: Range<usize>) -> impl Iterator<Item = (&Chunk, Range<usize>)> {
        let chunks = self.chunks[self.number_of(rows.start)..].iter();
        let overlap = move |own: &Range<usize>| own.start.max(rows.start)..own.end.min(rows.end);
        chunks
            .map(move |chunk| (chunk, overlap(&chunk.rows)))
            .take_while(|(_, rows)| !rows.is_empty())
    }

    fn batch_of(&self, rows: Range<usize>) -> Result<Batch> {
        let number = self.number_of(rows.start);
        let skipped = rows.start - self.chunks[number].rows.start;
        let messages = self.messages(number)?.slice(skipped, rows.len());
        let loaded = self.loader(&|index| rows.start + index).array(&messages);
        loaded.map_err(Error::into_format_error)
    }

    fn loader<'a>(&self, number: &'a dyn Fn(usize) -> usize) -> Loader<'a> {
        Loader { ty: self.ty, options: self.options, path: self.path.clone(), number }
    }

    /// The messages of a record batch. The lock is only ever tried, because a forked child could
    /// inherit it in the locked state.
    fn messages(&self, number: usize) -> Result<ArrayRef> {
        let last = self.last.try_lock().ok().and_then(|last| last.clone());
        if let Some((_, messages)) = last.filter(|(last, _)| *last == number) {
            return Ok(messages);
        }
        cancel::check()?;
        let messages = self.decode(number).map_err(|error| {
            let rows = &self.chunks[number].rows;
            let place = format_args!("rows {} to {}", rows.start, rows.end - 1);
            error.explained(place).at(self.chunks[number].bytes.start).in_file(self.path())
        })?;
        if let Ok(mut last) = self.last.try_lock() {
            *last = Some((number, Arc::clone(&messages)));
        }
        Ok(messages)
    }

    fn decode(&self, number: usize) -> Result<ArrayRef> {
        let (chunk, is_checked) = (&self.chunks[number], &self.states[number].is_checked);
        let bytes = self.contents.lend(chunk.bytes.clone());
        let header = Header::read(&bytes, chunk.block)?;
        // The size in the index decides how much is loaded at once. Offsets and padding add little.
        if header.rows != chunk.rows.len() || header.size > 2 * chunk.size + 4096 {
            return Err(damaged("the index gives this record batch another size"));
        }
        let decoded =
            self.decoder.read_record_batch(&chunk.block, &bytes.into()).map_err(damaged)?;
        let messages = decoded.and_then(|decoded| decoded.columns().first().cloned());
        let messages = messages.ok_or_else(|| damaged("a block holds no record batch"))?;
        let views = messages.as_binary_view_opt();
        if views.is_some_and(|views| {
            views.lengths().map(|len| len as usize).sum::<usize>() > header.size
        }) {
            return Err(error!(
                Limit,
                "these rows share their bytes; store them as Arrow's binary type"
            ));
        }
        if let Some(checksum) =
            chunk.checksum.filter(|_| self.options.verify && !is_checked.load(Relaxed))
        {
            // Each message's own length is compared with the offsets when it is loaded. But offsets
            // that moved by whole messages would pass that test, so the outer two are checked here.
            let is_intact = messages.as_binary_opt::<i32>().is_some_and(|array| {
                let [first, .., last] = array.value_offsets() else { return false };
                (*first, *last as usize) == (0, chunk.size)
                    && xxh3_64(&array.value_data()[..chunk.size]) == checksum
            });
            if !is_intact {
                return Err(damaged("these messages do not match their checksum"));
            }
            is_checked.store(true, Relaxed);
        }
        Ok(messages)
    }
}
