//! Finds and reads the files of a schema.
//!
//! The files are numbered as if they were one text. A *place* is a byte offset in that text, and so
//! names a file as well as a position in it.

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use foldhash::HashSet;
use ttflat_support::{Error, Result, allocate, error, files, quoted};
use xxhash_rust::xxh3::xxh3_128;

use crate::schema::limits::{MAX_INCLUDES, MAX_TEXT_BYTES};

/// The text of one file, without a byte order mark and with `\n` as the end of each line.
pub(super) struct Source {
    pub text: String,
    /// The place of the first byte.
    pub start: usize,
    path: Option<PathBuf>,
}

pub(super) struct Sources<'a> {
    include: &'a [PathBuf],
    files: Vec<Rc<Source>>,
    /// The canonical path of each included file, so that no file is read twice.
    pub paths: HashSet<PathBuf>,
    /// The name and a hash of each file. Like flatc, the parser counts copies as one file.
    contents: HashSet<(Option<OsString>, u128)>,
    bytes_left: usize,
    includes: usize,
}

impl<'a> Sources<'a> {
    pub fn new(include: &'a [PathBuf]) -> Self {
        Self {
            include,
            files: Vec::new(),
            paths: HashSet::default(),
            contents: HashSet::default(),
            bytes_left: MAX_TEXT_BYTES,
            includes: 0,
        }
    }

    pub fn add_first(&mut self, bytes: &[u8], path: Option<&Path>) -> Result<Rc<Source>> {
        self.charge(bytes.len())?;
        // The bytes are copied because a mapped file could change after it was found to be UTF-8.
        let text = decode(&allocate::copy(bytes)?)?;
        self.is_new(&text, path);
        Ok(self.push(text, path))
    }

    /// Reads the file that `from` includes as `name`. Returns `None` if it has been read before.
    pub fn include(&mut self, from: &Source, name: &str) -> Result<Option<Rc<Source>>> {
        self.includes += 1;
        if self.includes > MAX_INCLUDES {
            return Err(error!(Limit, "a schema may have at most {MAX_INCLUDES} includes"));
        }
        let path = self.find(from, name)?;
        if !path.is_file() {
            let name = quoted(name);
            return Err(error!(Format, "the include {name} is a folder, pipe or device"));
        }
        if !self.paths.insert(path.canonicalize()?) {
            return Ok(None);
        }
        let mut bytes = Vec::new();
        let read =
            files::open_regular(&path)?.take(self.bytes_left as u64 + 1).read_to_end(&mut bytes);
        self.charge(read.map_err(|cause| Error::from(cause).in_file(&*path))?)?;
        let text = decode(&bytes).map_err(|error| error.in_file(&*path))?;
        Ok(self.is_new(&text, Some(&path)).then(|| self.push(text, Some(&path))))
    }

    fn find(&self, from: &Source, name: &str) -> Result<PathBuf> {
        let name = name.replace('\\', "/");
        let mut folders: Vec<&Path> = from.folder().into_iter().collect();
        folders.extend(self.include.iter().map(PathBuf::as_path));
        folders.extend(self.files[0].folder().filter(|first| !folders.contains(first)));

        // flatc looks below each folder even for a name that starts with a slash.
        let below = folders.iter().map(|folder| folder.join(name.trim_start_matches('/')));
        let absolute = Some(PathBuf::from(&name)).filter(|path| path.is_absolute());
        below.chain(absolute).find(|path| path.exists()).ok_or_else(|| {
            let shown = |folder: &&Path| match folder.to_string_lossy() {
                text if text.is_empty() => ".".to_owned(),
                text => text.into_owned(),
            };
            let tried = match &*folders {
                [] => "was not found, as there is no folder to look in".to_owned(),
                _ => {
                    format!("is not in {}", Vec::from_iter(folders.iter().map(shown)).join(" or "))
                }
            };
            let name = quoted(&name);
            error!(Format, "the include {name} {tried}; include= (--include) adds folders")
        })
    }

    fn charge(&mut self, bytes: usize) -> Result<()> {
        self.bytes_left = self.bytes_left.checked_sub(bytes).ok_or_else(|| {
            let most = MAX_TEXT_BYTES >> 20;
            error!(Limit, "a schema may have at most {most} MiB of text, with its includes")
        })?;
        Ok(())
    }

    /// Records a file's contents. A schema in memory has no name, so any copy of it counts.
    fn is_new(&mut self, text: &str, path: Option<&Path>) -> bool {
        let hash = xxh3_128(text.as_bytes());
        let name = path.and_then(Path::file_name).map(OsString::from);
        !self.contents.contains(&(None, hash)) && self.contents.insert((name, hash))
    }

    fn push(&mut self, text: String, path: Option<&Path>) -> Rc<Source> {
        // The end of a file has a place of its own.
        let start = self.files.last().map_or(0, |last| last.start + last.text.len() + 1);
        let source = Rc::new(Source { text, start, path: path.map(Path::to_owned) });
        self.files.push(source.clone());
        source
    }

    /// Turns the place of an error into a file, line and column. An error that names a file already
    /// is about that file as a whole, or has its position.
    pub fn locate(&self, error: Error) -> Error {
        let (Some(place), None) = (error.offset(), error.file()) else { return error };
        let source = &self.files[self.files.partition_point(|file| file.start <= place) - 1];
        after(error, &source.text[..place - source.start]).in_file(source.path.as_deref())
    }
}

impl Source {
    fn folder(&self) -> Option<&Path> {
        self.path.as_deref()?.parent()
    }
}

/// Gives `error` the position that follows the text `before`.
fn after(error: Error, before: &str) -> Error {
    let last_line = before.rsplit('\n').next().unwrap_or_default();
    let line = memchr::memchr_iter(b'\n', before.as_bytes()).count() + 1;
    error.at_line(line, last_line.chars().count() + 1)
}

fn decode(bytes: &[u8]) -> Result<String> {
    let clean = |text: &str| {
        text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n").replace('\r', "\n")
    };
    if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=127, 0, 1..=127, 0, 1..=127, 0, ..] = bytes {
        return Err(error!(Format, "expected a schema in UTF-8, found UTF-16 text"));
    }
    if bytes.contains(&0) {
        return Err(error!(Format, "expected a schema (.fbs or .bfbs), found other binary data"));
    }
    str::from_utf8(bytes).map(clean).map_err(|cause| {
        let (valid, rest) = bytes.split_at(cause.valid_up_to());
        let error = error!(Format, "expected UTF-8 text, found the byte {:#04x}", rest[0]);
        after(error, &clean(&String::from_utf8_lossy(valid)))
    })
}
