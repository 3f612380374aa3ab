//! Loads the rows of a batch that lie in batch files, a window of rows at a time, so that memory
//! stays bounded.

use std::collections::BTreeSet;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use ttflat_support::{Result, allocate, parallel};

use super::compression::Compression;
use super::messages::Batch;
use super::runs::{Run, Runs, Source};

/// About how many bytes of consecutive rows [`Batch::windows`] loads at once.
pub const WINDOW: usize = 16 << 20;

/// About how many bytes of picked rows are loaded at once. Each such window may have to read the
/// whole file, so there should be few of them.
const PICKED_WINDOW: usize = 256 << 20;

/// The bytes of index that loading takes for each picked row.
const PICKED_OVERHEAD: usize = 80;

/// Decoding one record batch takes about as long as copying this many bytes. This estimate is used
/// to choose the number of threads.
const BYTES_PER_GROUP: usize = 1 << 20;

impl Batch {
    /// Whether all rows are ready to be read. The rows of a batch file are not, until they are
    /// [loaded](Self::load).
    #[inline]
    pub fn is_loaded(&self) -> bool {
        !self.runs.iter().any(Run::has_files)
    }

    /// The compression of the first compressed batch file that rows come from, if there is one.
    pub fn compression(&self) -> Option<Compression> {
        self.runs.iter().flat_map(Run::sources).find_map(|source| source.file()?.compression())
    }

    /// The names of the columns that another program added to the batch files that rows come from.
    /// They are no part of the batch, so [`Self::save`] does not write them.
    pub fn other_columns(&self) -> BTreeSet<&str> {
        let files = self.runs.iter().flat_map(Run::sources).flat_map(Source::file);
        files.flat_map(|file| file.other_columns()).map(String::as_str).collect()
    }

    /// Iterates over the rows as loaded batches, each of which takes bounded memory. There is at
    /// least one window, and none follows an error.
    pub fn windows(&self) -> impl Iterator<Item = Result<Self>> {
        let mut next = Some(0);
        std::iter::from_fn(move || {
            let start = next.take()?;
            let window = self.window(start, WINDOW);
            let end = window.as_ref().ok().map(|window| start + window.len());
            next = end.filter(|&end| end < self.len());
            Some(window)
        })
    }

    /// Loads the rows from `start` on, until they have at least `size` bytes, and up to the end of
    /// a record batch. Rows that were chosen by their indices come in larger windows. An error in
    /// the window names a row by its index in this batch.
    pub fn window(&self, start: usize, size: usize) -> Result<Self> {
        let (mut end, mut used) = (start, 0);
        for run in self.runs.within(start..self.len()) {
            let mut len = run.len();
            match run.consecutive() {
                _ if !run.has_files() => {}
                Some((Source::File(file), rows)) => {
                    len = 0;
                    for chunk in file.split(rows) {
                        len += chunk.len();
                        used += file.estimated_size(chunk);
                        if used >= size {
                            break;
                        }
                    }
                }
                _ => {
                    let is_full = |(source, row): (&Source, _)| {
                        used += source.mean_size(row) + PICKED_OVERHEAD;
                        used >= PICKED_WINDOW
                    };
                    len = run.rows(0..len).position(is_full).map_or(len, |last| last + 1);
                }
            }
            end += len;
            if used >= size {
                break;
            }
        }
        // The sizes above are means, so picked rows may turn out to be far larger.
        loop {
            let limit = if end - start > 1 { size.max(2 * PICKED_WINDOW) } else { usize::MAX };
            if let Some(window) = self.slice(start..end).load_within(limit)? {
                return Ok(Self { first_row: self.first_row + start, ..window });
            }
            end = start + (end - start).div_ceil(8);
        }
    }

    /// Loads and verifies all rows that lie in batch files. Consecutive rows of an uncompressed
    /// file stay where they are, and any others are copied into memory.
    pub fn load(&self) -> Result<Self> {
        Ok(self.load_within(usize::MAX)?.expect("no limit can be passed"))
    }

    /// Like [`Self::load`], but gives up once the picked rows of one run pass `limit` bytes.
    fn load_within(&self, limit: usize) -> Result<Option<Self>> {
        if self.is_loaded() {
            return Ok(Some(self.clone()));
        }
        let mut runs = Vec::new();
        for run in self.runs.iter() {
            match run.consecutive() {
                _ if !run.has_files() => runs.push(run.clone()),
                Some((Source::File(file), rows)) => {
                    let threads = self.loading_threads(file.estimated_size(rows.clone()))?;
                    let loaded = parallel::map(threads, file.split(rows), |_: &mut (), rows| {
                        file.load(rows)
                    })?;
                    runs.extend(loaded.iter().flat_map(Runs::iter).cloned());
                }
                _ => match self.load_picked(run, limit)? {
                    Some(picked) => runs.extend(picked.iter().cloned()),
                    None => return Ok(None),
                },
            }
        }
        Ok(Some(self.with_runs(runs.into_iter().collect())))
    }

    /// A loaded batch of the row `index` alone. Nothing is copied out of an uncompressed file.
    pub fn load_row(&self, index: usize) -> Result<Self> {
        let row = match self.runs.row(index)? {
            (Source::File(file), row) => file.load(row..row + 1)?,
            (source, row) => Runs::from_iter([Run::new(source.clone(), row..row + 1)]),
        };
        Ok(Self { first_row: self.first_row + index, ..self.with_runs(row) })
    }

    /// Loading a message that is a file may warn, which only the calling thread may do.
    fn loading_threads(&self, size: usize) -> Result<usize> {
        if self.ty.def.is_file() { Ok(1) } else { parallel::threads_for(self.threads, size) }
    }

    /// Loads picked rows in the order in which they are stored, so that each record batch is read
    /// once, and then puts them back in the order of the run. A row that is picked again is loaded
    /// once.
    fn load_picked(&self, run: &Run, limit: usize) -> Result<Option<Runs>> {
        let mut order = allocate::with_capacity(run.len())?;
        let rows = run.rows(0..run.len()).enumerate();
        order.extend(rows.map(|(index, (source, row))| (source.key(), row, index)));
        order.sort_unstable();
        let mut places = allocate::zeroed(run.len())?;
        for (place, same) in order.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).enumerate() {
            same.iter().for_each(|&(_, _, index)| places[index] = place);
        }
        order.dedup_by_key(|&mut (key, row, _)| (key, row));

        let mut groups = Vec::new();
        let mut rest = &order[..];
        while let Some(&(key, row, index)) = rest.first() {
            let source = run.row(index).0;
            let end = source.file().map_or(usize::MAX, |file| file.chunk_end(row));
            let len = rest.partition_point(|other| (other.0, other.1) < (key, end));
            groups.extend(rest.split_off(..len).map(|group| (source, group)));
        }
        let threads = self.loading_threads(groups.len().saturating_mul(BYTES_PER_GROUP))?;
        let used = AtomicUsize::new(0);
        let loaded = parallel::map(threads, groups, |_: &mut (), (source, group)| {
            let rows = group.iter().map(|&(_, row, _)| row);
            match source {
                _ if used.load(Relaxed) > limit => Ok(Runs::default()),
                Source::File(file) => file.copy(&rows.collect::<Vec<_>>()).inspect(|copy| {
                    used.fetch_add(copy.iter().map(Run::estimated_size).sum(), Relaxed);
                }),
                Source::Memory(part) => {
                    let all = Run::new(source.clone(), 0..part.len());
                    Runs::from_iter([all]).take(rows)
                }
            }
        })?;
        (used.into_inner() <= limit)
            .then(|| Runs::join(&loaded).take(places.into_iter()))
            .transpose()
    }
}
