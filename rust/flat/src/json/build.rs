//! Builds a message from JSON in one pass, without an intermediate tree.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use bytes::Bytes;
use memmap2::Mmap;
use ttflat_support::{Result, files};

use super::parse::{Json, JsonText};
use crate::schema::MessageType;
use crate::write::{Input, dumps_with_room};

/// JSON smaller than this is held in memory whole instead of being streamed.
const MIN_STREAMED: u64 = 1 << 20;

/// Where JSON comes from.
pub enum Source<'a> {
    /// Text in memory.
    Bytes(&'a [u8]),
    /// A file. Only a few megabytes of it are in memory at a time.
    File(&'a Path),
    /// A stream. A long one is first copied to a temporary file.
    Stream(&'a mut dyn Read),
}

/// Chooses the type of message that some JSON becomes.
pub trait Target {
    /// The type for the JSON whose outermost object is `tree`.
    fn message_type(&self, tree: &impl Input) -> Result<MessageType>;
}

impl Target for MessageType {
    fn message_type(&self, _: &impl Input) -> Result<MessageType> {
        Ok(*self)
    }
}

/// Builds a message from standard JSON or from flatc's dialect. The dialect's functions, such as
/// `rad(180)`, are not supported.
pub fn build(source: Source<'_>, target: &impl Target) -> Result<Bytes> {
    match source {
        Source::Bytes(json) => build_text(&JsonText::new(json, &|| {}), target, 0),
        Source::File(path) => build_file(path, target),
        Source::Stream(stream) => build_stream(stream, target),
    }
}

fn build_file(path: &Path, target: &impl Target) -> Result<Bytes> {
    let built = match std::fs::metadata(path) {
        Ok(metadata) if metadata.is_file() && metadata.len() >= MIN_STREAMED => {
            File::open(path).map_err(Into::into).and_then(|file| build_mapped(&file, target))
        }
        _ => build(Source::Bytes(&files::load(path)?), target),
    };
    built.map_err(|error| error.in_file(path))
}

fn build_stream(mut stream: impl Read, target: &impl Target) -> Result<Bytes> {
    let mut start = Vec::new();
    if (stream.by_ref().take(MIN_STREAMED).read_to_end(&mut start)? as u64) < MIN_STREAMED {
        return build(Source::Bytes(&start), target);
    }
    let mut file = tempfile::tempfile()?;
    io::copy(&mut start.chain(stream), &mut file)?;
    build_mapped(&file, target)
}

#[allow(unsafe_code)]
fn build_mapped(file: &File, target: &impl Target) -> Result<Bytes> {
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
    build_text(&JsonText::new(&map, &release), target, map.len())
}

fn build_text(text: &JsonText, target: &impl Target, room: usize) -> Result<Bytes> {
    let built = Json::root(text).and_then(|root| {
        let bytes = dumps_with_room(target.message_type(&root)?, &root, room)?;
        root.expect_nothing_after()?;
        Ok(bytes)
    });
    built.map_err(|error| error.into_format_error().in_text(text.bytes))
}
