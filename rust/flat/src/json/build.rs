//! Builds a file from JSON in one pass, without an intermediate tree.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use bytes::Bytes;
use memmap2::Mmap;
use ttflat_support::{Kind, Result, files};

use super::parse::{Json, JsonText};
use crate::schema::Revision;
use crate::write::dumps_with_room;

/// JSON smaller than this is held in memory whole instead of being streamed.
const MIN_STREAMED: u64 = 1 << 20;

/// Builds a file from standard JSON or from flatc's dialect. The dialect's functions, such as
/// `rad(180)`, are not supported.
///
/// If `kind` or `revision` is `None`, it is inferred from the schema id in the JSON, as in
/// [`dumps`](crate::write::dumps).
pub fn build(json: &[u8], kind: Option<Kind>, revision: Option<Revision>) -> Result<Bytes> {
    build_text(&JsonText::new(json, &|| {}), kind, revision, 0)
}

/// Like [`build`], but reads the JSON from a file. Only a few megabytes of the JSON are in memory
/// at a time.
pub fn build_file(
    path: impl AsRef<Path>,
    kind: Option<Kind>,
    revision: Option<Revision>,
) -> Result<Bytes> {
    let path = path.as_ref();
    let built = match std::fs::metadata(path) {
        Ok(metadata) if metadata.is_file() && metadata.len() >= MIN_STREAMED => File::open(path)
            .map_err(Into::into)
            .and_then(|file| build_mapped(&file, kind, revision)),
        _ => build(&files::load(path)?, kind, revision),
    };
    built.map_err(|error| error.in_file(path))
}

/// Like [`build_file`], but reads a stream. A long stream is first copied to a temporary file.
pub fn build_stream(
    mut stream: impl Read,
    kind: Option<Kind>,
    revision: Option<Revision>,
) -> Result<Bytes> {
    let mut start = Vec::new();
    if (stream.by_ref().take(MIN_STREAMED).read_to_end(&mut start)? as u64) < MIN_STREAMED {
        return build(&start, kind, revision);
    }
    let mut file = tempfile::tempfile()?;
    io::copy(&mut start.chain(stream), &mut file)?;
    build_mapped(&file, kind, revision)
}

#[allow(unsafe_code)]
fn build_mapped(file: &File, kind: Option<Kind>, revision: Option<Revision>) -> Result<Bytes> {
    // SAFETY: the map is read-only and every read from it is bounds-checked, as in `files::load`.
    let map = unsafe { Mmap::map(file) }?;
    let release = || {
        // SAFETY: the map is backed by a file and is never written, so a dropped page is read back
        // from the file unchanged.
        #[cfg(unix)]
        let _only_advice = unsafe { map.unchecked_advise(memmap2::UncheckedAdvice::DontNeed) };
    };
    // The output is nearly always smaller than the JSON. Reserving the JSON's size therefore saves
    // reallocating the output as it grows.
    build_text(&JsonText::new(&map, &release), kind, revision, map.len())
}

fn build_text(
    text: &JsonText,
    kind: Option<Kind>,
    revision: Option<Revision>,
    room: usize,
) -> Result<Bytes> {
    let built = Json::root(text).and_then(|root| {
        let bytes = dumps_with_room(&root, kind, revision, room)?;
        root.expect_nothing_after()?;
        Ok(bytes)
    });
    built.map_err(|error| error.into_format_error().in_text(text.bytes))
}
