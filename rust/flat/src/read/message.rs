//! Finds the buffer and the root table of a message in any framing. If a message does not fit its
//! framing, this module looks for a framing that it does fit.

use bytes::Bytes;
use ttflat_support::limits::MAX_SIZE;
use ttflat_support::{Error, ErrorKind, Result, error};

use super::verify::{verify, verify_nested};
use super::view::Table;
use super::wire;
use crate::framing::Framing;
use crate::schema::{MessageType, OpenedFile, TableDef};

/// The size of the smallest message with a length: that length, the root offset, and an empty table
/// with its vtable.
const MIN_SIZE: usize = 16;

/// What errors call the first four bytes of a message.
fn length_name(framing: Framing) -> &'static str {
    if framing == Framing::SizePrefixed { "size prefix" } else { "length" }
}

/// Reads the length at the beginning of `start`, and returns the size of the message including that
/// length. `framing` must have a length.
#[inline(always)]
pub fn message_size(start: &[u8], framing: Framing) -> Result<usize> {
    let size = start.first_chunk().map(|&length| 4 + framing.decode_length(length));
    size.filter(|size| (MIN_SIZE..=MAX_SIZE).contains(size))
        .ok_or_else(|| bad_length(start, framing))
}

#[cold]
fn bad_length(start: &[u8], framing: Framing) -> Error {
    let (name, least, most) = (length_name(framing), MIN_SIZE - 4, MAX_SIZE - 4);
    let error = match start.first_chunk().map(|&length| framing.decode_length(length)) {
        Some(found) => error!(Format, "expected a {name} of {least} to {most}, found {found}"),
        None => error!(Format, "expected a 4-byte {name}, found {} bytes", start.len()),
    };
    error.at(0)
}

/// Returns the message at the start of `rest`. If that message is truncated, returns all of `rest`.
#[inline(always)]
pub fn first_message(rest: &[u8], framing: Framing) -> Result<&[u8]> {
    Ok(&rest[..message_size(rest, framing)?.min(rest.len())])
}

#[cold]
fn wrong_size(expected: usize, found: usize, framing: Framing) -> Error {
    let cause = if found < expected { "truncated" } else { "too long" };
    let name = length_name(framing);
    error!(Format, "{cause}: expected {expected} bytes from the {name}, found {found}")
        .at(expected.min(found))
}

/// The buffer of a message, and the position of the root table in that buffer.
#[derive(Clone, Copy)]
pub struct Envelope<'a> {
    /// The part of the message from whose start positions and alignment are counted.
    pub buffer: &'a [u8],
    /// The position of the root table.
    pub root: usize,
}

impl<'a> Envelope<'a> {
    /// Opens `message`, which must be exactly one message. As an exception, any bytes may follow a
    /// plain buffer, since nothing says where such a buffer ends.
    #[inline(always)]
    pub fn open(message: &'a [u8], framing: Framing) -> Result<Self> {
        let size = match framing {
            Framing::Plain => message.len().min(MAX_SIZE),
            _ => match message_size(message, framing)? {
                size if size == message.len() => size,
                size => return Err(wrong_size(size, message.len(), framing)),
            },
        };
        let buffer = &message[framing.buffer_start()..size];
        let root = wire::follow(buffer, framing.root_offset());
        Ok(Self { buffer, root: root.map_err(|error| error.shifted(framing.buffer_start()))? })
    }

    /// The four bytes where a file identifier would be.
    #[inline(always)]
    pub fn identifier(self, framing: Framing) -> &'a [u8] {
        self.buffer.get(framing.root_offset() + 4..framing.root_offset() + 8).unwrap_or_default()
    }

    /// Whether the buffer has the file identifier that `def` requires. The root of a file that
    /// names its schema requires none here, because the code that opens such a file checks it.
    #[inline(always)]
    pub(super) fn has_identifier(self, def: &TableDef, framing: Framing) -> bool {
        def.identifier.is_none_or(|expected| def.is_file() || self.identifier(framing) == expected)
    }
}

#[cold]
fn wrong_identifier(envelope: Envelope<'_>, def: &TableDef, framing: Framing) -> Error {
    let expected = def.identifier.unwrap_or_default();
    let error = error!(
        Format,
        "expected the file identifier \"{}\", found \"{}\"",
        expected.escape_ascii(),
        envelope.identifier(framing).escape_ascii()
    );
    error.at(framing.root_offset() + 4)
}

/// Returns the table in `message`, which must be one message of the type `def` in that table's
/// default framing. If `verified` is true, the whole message is verified first.
#[inline(always)]
pub fn read_message<'a>(
    message: &'a [u8],
    def: &'static TableDef,
    verified: bool,
) -> Result<Table<'a>> {
    read_framed(message, def, def.framing, verified)
}

/// Like [`read_message`], for any framing. If the message fits another framing instead, the error
/// says so.
#[inline(always)]
pub fn read_framed<'a>(
    message: &'a [u8],
    def: &'static TableDef,
    framing: Framing,
    verified: bool,
) -> Result<Table<'a>> {
    let fits = |other| match framing {
        // Any bytes may follow a plain buffer, so the caller may have given a whole stream.
        Framing::Plain => starts_with_message(message, def, other),
        _ => read_without_advice(message, def, other, true).is_ok(),
    };
    let table = read_without_advice(message, def, framing, verified);
    let table = table.map_err(|error| advise(error, framing, fits))?;
    if framing == Framing::Plain {
        refuse_length(message, table)?;
    }
    Ok(table)
}

/// Like [`read_framed`], but tries no other framing.
#[inline(always)]
pub fn read_without_advice<'a>(
    message: &'a [u8],
    def: &'static TableDef,
    framing: Framing,
    verified: bool,
) -> Result<Table<'a>> {
    let envelope @ Envelope { buffer, root } = Envelope::open(message, framing)?;
    let checked = match verified {
        true if envelope.has_identifier(def, framing) => verify(buffer, root, def),
        true => Err(wrong_identifier(envelope, def, framing)),
        false => Ok(()),
    };
    let table = checked.and_then(|()| Table::at(buffer, root, def));
    table.map_err(|error| error.shifted(framing.buffer_start()).in_table(def.short_name()))
}

/// Like [`first_message`], but a plain buffer is all of `bytes`.
fn first_in_any_framing(bytes: &[u8], framing: Framing) -> Result<&[u8]> {
    if framing == Framing::Plain { Ok(bytes) } else { first_message(bytes, framing) }
}

/// Whether `bytes` start with a valid message of `def` in `framing`.
fn starts_with_message(bytes: &[u8], def: &'static TableDef, framing: Framing) -> bool {
    let first = first_in_any_framing(bytes, framing);
    first.and_then(|first| read_without_advice(first, def, framing, true)).is_ok()
}

/// Checks bytes that a caller gave as a nested buffer, whose root would lie `depth` tables deep.
pub(crate) fn verify_given_nested(
    bytes: &[u8],
    def: &'static TableDef,
    depth: usize,
) -> Result<()> {
    let checked = verify_nested(bytes, def, depth)
        .and_then(|()| refuse_length(bytes, Table::at(bytes, wire::follow(bytes, 0)?, def)?));
    checked.map_err(|error| {
        match other_framing(&error, Framing::Plain, |other| starts_with_message(bytes, def, other)) {
            Some(other) => error!(
                Format,
                "expected a plain buffer, found the framing \"{other}\"; write it with framing=\"plain\""
            ),
            None => error,
        }
    })
}

/// Fails if `message`, which was read as the plain buffer of `table`, starts with a length instead.
///
/// A length is also a valid offset to the last four bytes of its message, and those bytes can be an
/// empty table. Such a message would read as all defaults.
#[inline(always)]
fn refuse_length(message: &[u8], table: Table<'_>) -> Result<()> {
    // After a length comes a root offset, which is smaller than the length. The same bytes of a
    // plain buffer are padding, an identifier or the start of a vtable, which read as 0 or as a far
    // larger number.
    if !wire::u32_at(message, 4).is_ok_and(|next| (4..table.position()).contains(&next)) {
        return Ok(());
    }
    let fits = |&other: &Framing| starts_with_message(message, table.def(), other);
    match [Framing::SizePrefixed, Framing::U32Le].into_iter().find(fits) {
        Some(other) => Err(with_advice(error!(Format, "expected a plain buffer").at(0), other)),
        None => Ok(()),
    }
}

fn with_advice(error: Error, other: Framing) -> Error {
    error.advised(format_args!("the bytes fit another framing, so try framing=\"{other}\""))
}

/// Returns the first framing other than `tried` that `fits`, if `error` is about bad bytes.
fn other_framing(error: &Error, tried: Framing, fits: impl Fn(Framing) -> bool) -> Option<Framing> {
    let others = Framing::ALL.into_iter().filter(|&other| other != tried);
    others.filter(|_| matches!(error.kind(), ErrorKind::Format)).find(|&other| fits(other))
}

#[cold]
fn advise(error: Error, tried: Framing, fits: impl Fn(Framing) -> bool) -> Error {
    match other_framing(&error, tried, fits) {
        Some(other) => with_advice(error, other),
        None => error,
    }
}

/// Whether `rest` starts with a valid message of the type `ty`.
pub fn fits(rest: &Bytes, ty: MessageType) -> bool {
    if !ty.def.is_file() {
        return starts_with_message(rest, ty.def, ty.framing);
    }
    let first = first_in_any_framing(rest, ty.framing);
    first.and_then(|first| ty.schema.open_file(rest.slice_ref(first), ty, true)).is_ok()
}

/// Adds advice about the framing to the `error` for the message at the start of `rest`, which is
/// part of a stream. `is_first` says whether that message is the stream's first.
#[cold]
pub fn advise_on_stream(error: Error, rest: &Bytes, ty: MessageType, is_first: bool) -> Error {
    const NO_STREAM: &str = "joining plain buffers does not make a stream, so write them with \
        dumps_many, or give dumps a framing with a length, such as framing=\"size_prefixed\"";
    // A reader of a stream stops where the supposed length says. That is usually too early to
    // verify a plain buffer, but such a buffer then has no valid root offset after that length.
    let may_be_plain = || {
        let first = first_message(rest, ty.framing).ok();
        let is_cut =
            first.is_some_and(|first| message_size(first, ty.framing).ok() != Some(first.len()));
        let has_root = first.is_some_and(|first| Envelope::open(first, ty.framing).is_ok());
        is_first && rest.len() >= 4 && !is_cut && !has_root
    };
    let swapped = if ty.framing == Framing::U32Be { Framing::SizePrefixed } else { Framing::U32Be };
    let may_be_swapped = is_first
        && message_size(rest, ty.framing).is_err()
        && message_size(rest, swapped).is_ok_and(|size| size < 1 << 24);
    match other_framing(&error, ty.framing, |other| fits(rest, ty.framed(other))) {
        Some(Framing::Plain) => error.advised(format_args!(
            "the bytes fit framing=\"plain\", which only loads takes; {NO_STREAM}"
        )),
        Some(other) => with_advice(error, other),
        None if may_be_swapped => error.advised(format_args!(
            "the length may be in the other byte order, so try framing=\"{swapped}\""
        )),
        None if may_be_plain() => {
            error.advised(format_args!("this may be a plain buffer; {NO_STREAM}"))
        }
        None => error,
    }
}

impl MessageType {
    /// Opens one message whose root table is that of a file. If the message fits another framing
    /// instead, the error says so.
    pub fn open_file(self, message: Bytes, verify: bool) -> Result<OpenedFile> {
        let open =
            |framing, verify| self.schema.open_file(message.clone(), self.framed(framing), verify);
        let fits = |other| open(other, true).is_ok();
        open(self.framing, verify).map_err(|error| advise(error, self.framing, fits))
    }
}
