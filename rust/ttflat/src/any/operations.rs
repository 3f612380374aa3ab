//! Lists the operations of many files and folders as one Arrow table.

use std::io;
use std::path::{Path, PathBuf};

use ttflat_catalog::{Binary, Kind, OUTLINE_WARNING, OpenOptions, Revision};
use ttflat_flat::batch::arrow_array::RecordBatch;
use ttflat_program::inspect::{Filter, OpsBuilder, OpsWriter, has_program};
use ttflat_support::sniff::Content;
use ttflat_support::warnings::warn;
use ttflat_support::{Error, ErrorKind, Result, Severity, cancel, error, files, parallel};

/// Small files are read together until they have this many bytes. Each such group is one thread's
/// job and one record batch, which has several kilobytes of overhead however few its rows are.
const GROUP_BYTES: u64 = 1 << 20;

/// How many groups [`ops`] gives each thread in one round. With only one, the other threads would
/// be idle while a large file is read. A bad file is reported at the end of its round.
const GROUPS_PER_THREAD: usize = 16;

/// Where to take operations from.
#[derive(Clone, Debug)]
pub enum OpsSource {
    /// A file, or a folder that [`find_programs`] searches.
    Path(PathBuf),
    /// A file that is already open.
    Binary(Binary),
}

/// Which operations to list, and how to read them.
#[derive(Clone, Copy, Debug, Default)]
pub struct OpsOptions<'a> {
    /// The programs and operations to list in each file. By default, all are listed.
    pub filter: Filter<'a>,
    /// Whether a file in which the filter chooses no program is an error. By default, it has no
    /// rows.
    pub require_program: bool,
    /// The revision to open paths with, in place of their own.
    pub revision: Option<Revision>,
}

/// Returns `path` if it is no folder, and else the `.ttnn` and `.ttm` files below it, sorted.
///
/// Fails if the folder has no such file, or if a part of it that may have one cannot be read.
pub fn find_programs(path: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
    let path = path.as_ref();
    if !path.metadata().map_err(|cause| Error::from(cause).in_file(path))?.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut walk = files::walk(path, None)?;
    let skipped = walk.findings(is_named_as_program);
    if let Some(gap) = skipped.iter().find(|finding| finding.severity == Severity::Error) {
        let kind = ErrorKind::Io(io::Error::other(gap.message.clone()));
        return Err(Error::new(kind, &gap.message).in_file(gap.file.as_deref()));
    }
    walk.files.retain(|path| is_named_as_program(path));
    if walk.files.is_empty() {
        return Err(error!(Value, "there is no .ttnn or .ttm file here").in_file(path));
    }
    Ok(walk.files)
}

fn is_named_as_program(path: &Path) -> bool {
    matches!(crate::files::kind_by_name(path), Some(Kind::Ttnn | Kind::Ttm))
}

/// Returns the operations of `sources` in order, as one or more record batches of the type
/// [`ops_schema`](crate::inspect::ops_schema).
///
/// A file that cannot be read is an error. One warning covers all files that open as outlines, and
/// another all operations whose MLIR text could not be parsed.
///
/// ```
/// use ttflat::any::{OpsOptions, OpsSource, ops};
///
/// # let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/compiled/mlp.ttnn");
/// let mut options = OpsOptions::default();
/// options.filter.name = Some("matmul");
/// let batches = ops(&[OpsSource::Path(path.into())], &options)?;
/// assert_eq!(batches[0].num_rows(), 2);
/// # Ok::<(), ttflat::Error>(())
/// ```
pub fn ops(sources: &[OpsSource], options: &OpsOptions<'_>) -> Result<Vec<RecordBatch>> {
    let mut batches = Vec::new();
    let keep = |batch| {
        batches.push(batch);
        Ok(())
    };
    read_all(&inputs(sources)?, options, GROUPS_PER_THREAD, keep, |_, _| Ok(()))?.warn()?;
    if batches.is_empty() {
        batches.push(OpsBuilder::default().finish());
    }
    Ok(batches)
}

/// Writes the table of [`ops`] as an Arrow IPC file, whole or not at all, and returns the number of
/// rows. Each thread holds the rows of only one large file, or of a few small ones.
///
/// `progress` is called on this thread with the number of files done and their total.
pub fn save_ops(
    output: impl AsRef<Path>,
    sources: &[OpsSource],
    options: &OpsOptions<'_>,
    progress: impl FnMut(usize, usize) -> Result<()>,
) -> Result<usize> {
    let output = output.as_ref();
    let inputs = inputs(sources)?;
    files::check_output(output, Content::Arrow, inputs.iter().filter_map(Input::path))?;
    check_suffix(output)?;
    let mut rows = 0;
    let mut notes = Notes::default();
    files::save(output, |file| {
        let mut writer = OpsWriter::new(file)?;
        let write = |batch: RecordBatch| {
            rows += batch.num_rows();
            writer.write(&batch)
        };
        notes = read_all(&inputs, options, 1, write, progress)?;
        writer.finish()
    })?;
    notes.warn()?;
    Ok(rows)
}

/// Refuses a name by which other tools would take an Arrow file for something else.
fn check_suffix(output: &Path) -> Result<()> {
    match output.extension() {
        Some(suffix) if Content::by_name(output) != Some(Content::Arrow) => Err(error!(
            Value,
            "the output is an Arrow IPC file, not a .{} file; name it .arrow, .feather or .ipc, \
             and convert it with pyarrow or polars if you need another format",
            suffix.display()
        )
        .in_file(output)),
        _ => Ok(()),
    }
}

/// One file to read.
enum Input<'s> {
    Path(PathBuf),
    /// An open file, and its position among the sources.
    Binary(&'s Binary, usize),
}

impl Input<'_> {
    fn path(&self) -> Option<&Path> {
        match self {
            Self::Path(path) => Some(path),
            Self::Binary(binary, _) => binary.path(),
        }
    }

    /// What errors and warnings call the file.
    fn name(&self) -> PathBuf {
        match self {
            Self::Path(path) => path.clone(),
            Self::Binary(binary, position) => {
                binary.path().map_or_else(|| format!("<binary {position}>").into(), Path::to_owned)
            }
        }
    }

    /// The size in bytes. A file that cannot be examined fails later, when it is opened.
    fn size(&self) -> u64 {
        match self {
            Self::Path(path) => path.metadata().map_or(0, |metadata| metadata.len()),
            Self::Binary(binary, _) => binary.bytes().len() as u64,
        }
    }
}

fn inputs(sources: &[OpsSource]) -> Result<Vec<Input<'_>>> {
    let mut inputs = Vec::new();
    for (position, source) in sources.iter().enumerate() {
        cancel::tick()?;
        match source {
            OpsSource::Path(path) => {
                inputs.extend(find_programs(path)?.into_iter().map(Input::Path))
            }
            OpsSource::Binary(binary) => inputs.push(Input::Binary(binary, position)),
        }
    }
    Ok(inputs)
}

/// Removes the files of the next group from the start of `rest`. The groups do not depend on the
/// number of threads, so neither do the bytes of an output.
fn next_group<'i, 's>(rest: &mut &'i [Input<'s>]) -> Option<&'i [Input<'s>]> {
    let mut bytes = 0;
    let is_last = |input: &Input<'_>| {
        bytes += input.size();
        bytes >= GROUP_BYTES
    };
    let count = rest.iter().position(is_last).map_or(rest.len(), |last| last + 1);
    rest.split_off(..count).filter(|group| !group.is_empty())
}

/// Reads the groups in rounds, and gives the batches that have rows to `take`, in order. The next
/// round waits for `take`, so a slow output does not make batches pile up.
fn read_all(
    inputs: &[Input<'_>],
    options: &OpsOptions<'_>,
    groups_per_thread: usize,
    mut take: impl FnMut(RecordBatch) -> Result<()>,
    mut progress: impl FnMut(usize, usize) -> Result<()>,
) -> Result<Notes> {
    let round = groups_per_thread * parallel::default_workers()?;
    let mut notes = Notes::default();
    let mut rest = inputs;
    progress(0, inputs.len())?;
    while !rest.is_empty() {
        let groups: Vec<_> = std::iter::from_fn(|| next_group(&mut rest)).take(round).collect();
        for (batch, own) in parallel::map_jobs(&groups, |group| read_group(group, options))? {
            notes.outlines.add(own.outlines);
            notes.unparsed.add(own.unparsed);
            if batch.num_rows() > 0 {
                take(batch)?;
            }
        }
        progress(inputs.len() - rest.len(), inputs.len())?;
    }
    Ok(notes)
}

fn read_group(group: &[Input<'_>], options: &OpsOptions<'_>) -> Result<(RecordBatch, Notes)> {
    let mut builder = OpsBuilder::default();
    let mut notes = Notes::default();
    for input in group {
        cancel::check()?;
        read_file(input, options, &mut builder, &mut notes)
            .map_err(|error| error.in_file(&*input.name()))?;
    }
    Ok((builder.finish(), notes))
}

fn read_file(
    input: &Input<'_>,
    options: &OpsOptions<'_>,
    builder: &mut OpsBuilder,
    notes: &mut Notes,
) -> Result<()> {
    let binary = match input {
        Input::Binary(binary, _) => *binary,
        Input::Path(path) => {
            let open_options = OpenOptions { revision: options.revision, verify: true };
            &Binary::without_warning(files::load(path)?, Some(path), open_options)?
        }
    };
    // A binary that was already open gave its warning when it was opened.
    if matches!(input, Input::Path(_)) && !binary.is_exact() {
        notes.outlines.add(Tally::of(input, 1));
    }
    if let Some(program) = options.filter.program
        && !options.require_program
        && !has_program(binary, program)?
    {
        return Ok(());
    }
    let unparsed = builder.add(binary, &options.filter)?;
    notes.unparsed.add(Tally::of(input, unparsed));
    Ok(())
}

/// What to warn about. Workers only count it, because warnings belong on the calling thread, and
/// because a folder may have thousands of outlines.
#[derive(Default)]
struct Notes {
    outlines: Tally,
    unparsed: Tally,
}

impl Notes {
    fn warn(&self) -> Result<()> {
        if let Some(files) = self.outlines.files_text() {
            warn(format_args!("{files}: {OUTLINE_WARNING}"))?;
        }
        if let Some(files) = self.unparsed.files_text() {
            let count = self.unparsed.count;
            let noun = if count == 1 { "operation" } else { "operations" };
            warn(format_args!("{files}: the MLIR text of {count} {noun} could not be parsed"))?;
        }
        Ok(())
    }
}

/// How often something occurred, and in which files.
#[derive(Default)]
struct Tally {
    count: usize,
    files: usize,
    first_file: Option<PathBuf>,
}

impl Tally {
    fn of(input: &Input<'_>, count: usize) -> Self {
        Self { count, files: usize::from(count > 0), first_file: (count > 0).then(|| input.name()) }
    }

    fn add(&mut self, later: Self) {
        self.count += later.count;
        self.files += later.files;
        self.first_file = self.first_file.take().or(later.first_file);
    }

    fn files_text(&self) -> Option<String> {
        let first = self.first_file.as_ref()?.display();
        Some(match self.files - 1 {
            0 => first.to_string(),
            more => format!("{first} (and {more} more)"),
        })
    }
}
