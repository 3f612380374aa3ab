//! Reads the footer of a batch file and the headers of its record batches, and checks every size
//! that they claim before Arrow's decoder acts on it.

use std::ops::Range;
use std::sync::Arc;

use arrow_ipc::reader::{FileDecoder, read_footer_length};
use arrow_ipc::{Block, root_as_footer, root_as_message};
use ttflat_support::sniff::{ARROW_MAGIC, Content, describe_foreign};
use ttflat_support::{Error, Result, cancel, error};

use super::metadata::{Entry, FileMetadata, INDEX_KEY, Index, damaged};
use crate::batch::compression::{Compression, MAX_DECOMPRESSED};
use crate::batch::separate::is_binary;

/// The size of the footer's length and of the magic number that ends a file.
const TRAILER: usize = 10;

/// The size of the smallest message.
const MIN_MESSAGE: usize = 16;

/// One record batch of a file.
pub(super) struct Chunk {
    pub block: Block,
    /// The record batch's header and body within the file.
    pub bytes: Range<usize>,
    /// The numbers of its rows in the file.
    pub rows: Range<usize>,
    /// The size of its messages. If the file has no index, this is the size of all its buffers.
    pub size: usize,
    /// The hash of its messages, if the file has an index.
    pub checksum: Option<u64>,
}

pub(super) struct Footer {
    pub metadata: FileMetadata,
    /// A decoder of the first column.
    pub decoder: FileDecoder,
    /// The names of the columns after the first.
    pub other_columns: Vec<String>,
    /// The record batches that have rows.
    pub chunks: Vec<Chunk>,
}

impl Footer {
    pub fn read(file: &[u8]) -> Result<Self> {
        let bytes = footer_bytes(file)?;
        let footer = root_as_footer(bytes).map_err(damaged)?;
        let schema = footer.schema().ok_or_else(|| damaged("it has no schema"))?;
        if !schema.endianness().equals_to_target_endianness() {
            return Err(error!(Format, "expected a little-endian Arrow file"));
        }
        let entries = schema.custom_metadata().into_iter().flatten();
        let metadata = FileMetadata::parse(entries.filter_map(|it| it.key().zip(it.value())))?;
        let schema = arrow_ipc::convert::try_fb_to_schema(schema).map_err(damaged)?;
        if !schema.fields().first().is_some_and(|field| is_binary(field.data_type())) {
            return Err(error!(Format, "expected the first column of a batch file to be binary"));
        }

        let blocks = footer.recordBatches().ok_or_else(|| damaged("it lists no record batches"))?;
        let mut entries = footer.custom_metadata().into_iter().flatten();
        let index = entries.find(|entry| entry.key() == Some(INDEX_KEY)).map(|entry| {
            let index = entry.value().and_then(Index::parse);
            match index.filter(|index| index.entries.len() == blocks.len()) {
                Some(index) if index.metadata_checksum == metadata.checksum() => Ok(index),
                Some(_) => Err(damaged("its metadata does not match its checksum")),
                None => Err(damaged("its index does not match its record batches")),
            }
        });
        let index = index.transpose()?;

        let mut chunks = Vec::new();
        let (mut rows, mut end) = (0, ARROW_MAGIC.len());
        for (number, block) in blocks.iter().enumerate() {
            cancel::tick()?;
            // Record batches that overlapped would let a small file stand for any number of rows.
            let room = end..file.len() - TRAILER - bytes.len();
            let entry = index.as_ref().map(|index| index.entries[number]);
            let chunk = Chunk::new(file, *block, room, rows, entry);
            let chunk =
                chunk.map_err(|error| error.advised(format_args!("see record batch {number}")))?;
            (rows, end) = (chunk.rows.end, chunk.bytes.end);
            if !chunk.rows.is_empty() {
                chunks.push(chunk);
            }
        }
        let other_columns = schema.fields()[1..].iter().map(|field| field.name().clone()).collect();
        let decoder = FileDecoder::new(Arc::new(schema), footer.version()).with_projection(vec![0]);
        Ok(Self { metadata, decoder, other_columns, chunks })
    }
}

fn footer_bytes(file: &[u8]) -> Result<&[u8]> {
    if !file.starts_with(ARROW_MAGIC) {
        return Err(not_arrow(file));
    }
    let cut =
        || error!(Format, "this Arrow file has no footer, so it was cut short or never closed");
    let (body, &trailer) = file.split_last_chunk::<TRAILER>().ok_or_else(cut)?;
    let size = read_footer_length(trailer).map_err(|_| cut())?;
    let start = body.len().checked_sub(size).ok_or_else(|| damaged("its footer is too long"))?;
    Ok(&body[start..])
}

#[cold]
fn not_arrow(file: &[u8]) -> Error {
    let content = Content::of(file);
    let found = match describe_foreign(file) {
        _ if file.starts_with(&[0xFF; 4]) && content == Content::Unknown => {
            "an Arrow stream, which lacks the footer of a file".to_owned()
        }
        Some(found) if content != Content::Json => found.to_owned(),
        _ if matches!(content, Content::Message { .. }) => {
            "bare messages, which do not say what they are; read them with loads_many".to_owned()
        }
        _ => content.to_string(),
    };
    error!(Format, "expected a batch file, found {found}")
}

impl Chunk {
    /// The chunk of `block`, which must lie within `room`. Its first row has the number `first`.
    fn new(
        file: &[u8],
        block: Block,
        room: Range<usize>,
        first: usize,
        entry: Option<Entry>,
    ) -> Result<Self> {
        let place = || {
            let start = usize::try_from(block.offset()).ok()?;
            let header = usize::try_from(block.metaDataLength()).ok().filter(|&size| size >= 8)?;
            let size = header.checked_add(block.bodyLength().try_into().ok()?)?;
            let bytes = start..start.checked_add(size)?;
            (room.start <= bytes.start && bytes.end <= room.end).then_some(bytes)
        };
        let bytes = place().ok_or_else(|| damaged("a record batch is out of place"))?;
        let (rows, size) = match entry {
            Some(entry) => (entry.rows, entry.size),
            None => Header::read(&file[bytes.clone()], block).map(|it| (it.rows, it.size))?,
        };
        if size > MAX_DECOMPRESSED.max(bytes.len()) {
            return Err(too_large(size));
        }
        if rows > size / MIN_MESSAGE {
            return Err(damaged(format_args!("{rows} messages cannot fit into {size} bytes")));
        }
        let checksum = entry.map(|entry| entry.checksum);
        Ok(Self { block, bytes, rows: first..first + rows, size, checksum })
    }
}

#[cold]
fn too_large(size: usize) -> Error {
    error!(
        Limit,
        "a record batch may take at most {MAX_DECOMPRESSED} bytes of memory, but one claims {size}"
    )
}

/// What the header of a record batch claims.
pub(super) struct Header {
    pub rows: usize,
    /// The size of all buffers once they are decompressed.
    pub size: usize,
    pub compression: Option<Compression>,
}

impl Header {
    /// Reads the header in `bytes`, which are those of `block`. Fails if the record batch would
    /// decompress to more than [`MAX_DECOMPRESSED`].
    pub fn read(bytes: &[u8], block: Block) -> Result<Self> {
        let (header, body) = bytes.split_at(block.metaDataLength() as usize);
        let header = header.strip_prefix(&[0xFF; 4]).unwrap_or(header);
        let batch = root_as_message(&header[4..]).map_err(damaged)?.header_as_record_batch();
        let batch = batch.ok_or_else(|| damaged("a block holds no record batch"))?;
        let compression = batch.compression().map(|given| {
            let mut known = [Compression::Zstd, Compression::Lz4].into_iter();
            let found = known.find(|compression| compression.codec() == given.codec());
            found.ok_or_else(|| damaged("a record batch has an unknown compression"))
        });
        let compression = compression.transpose()?;

        let size_of = |buffer: &arrow_ipc::Buffer| {
            let stored = body.get(buffer.offset().try_into().ok()?..)?;
            let stored = stored.get(..buffer.length().try_into().ok()?)?;
            // A compressed buffer starts with its full size, or with -1 if it was left as it is.
            match compression.and(stored.first_chunk()).copied().map(i64::from_le_bytes) {
                None | Some(-1) => Some(stored.len()),
                Some(size) => size.try_into().ok(),
            }
        };
        let sizes = batch.buffers().into_iter().flatten().map(size_of);
        let size =
            sizes.into_iter().try_fold(0, |sum: usize, size| Some(sum.saturating_add(size?)));
        let size = size.ok_or_else(|| damaged("a buffer lies outside its record batch"))?;
        if compression.is_some() && size > MAX_DECOMPRESSED {
            return Err(too_large(size));
        }
        let rows = usize::try_from(batch.length()).ok().filter(|_| {
            let first = batch.nodes().and_then(|nodes| nodes.iter().next());
            first.is_some_and(|node| {
                node.length() == batch.length() && (0..=node.length()).contains(&node.null_count())
            })
        });
        let rows = rows.ok_or_else(|| damaged("a record batch miscounts its rows"))?;
        Ok(Self { rows, size, compression })
    }
}
