//! Tells the kind of a file from its first bytes.

use std::fmt;
use std::path::Path;

use crate::limits::MAX_SIZE;

/// The first bytes of an Arrow IPC file.
pub const ARROW_MAGIC: &[u8] = b"ARROW1\0\0";

/// The key of the format's version in the metadata of a batch file. It sorts after the file's other
/// keys, which makes Arrow store it before them, within the first [`SNIFFED_BYTES`].
pub const BATCH_VERSION_KEY: &str = "ttflat.version";

/// The content that the file identifier in `bytes` names, if that is one of tt-mlir's.
pub fn by_identifier(bytes: &[u8]) -> Option<Content> {
    match bytes.get(8..12)? {
        b"TTNN" => Some(Content::Ttnn),
        b"TTM0" | b"TTB0" => Some(Content::Ttm),
        b"TTSY" => Some(Content::Ttsys),
        _ => None,
    }
}

/// The length of a `.tensorbin` header, if `bytes` start with a plausible length.
pub fn tensor_header_length(bytes: &[u8]) -> Option<usize> {
    let length = usize::try_from(u64::from_le_bytes(*bytes.first_chunk()?)).ok()?;
    ((16..=MAX_SIZE).contains(&length) && length % 8 == 0).then_some(length)
}

/// Whether `bytes` start like a `.bin` tensor file, which ttnn wrote before `.tensorbin`.
pub fn is_early_tensor_file(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0xFF; 8])
}

/// Whether `bytes` start like a tensor file of ttnn. The format has no magic number to go by.
pub fn is_tensor_file(bytes: &[u8]) -> bool {
    let root = bytes.get(8..).and_then(<[u8]>::first_chunk).copied().map(u32::from_le_bytes);
    let has_header = match (tensor_header_length(bytes), root) {
        (Some(length), Some(root)) => (root as usize) < length,
        _ => false,
    };
    (has_header && describe_foreign(bytes).is_none()) || is_early_tensor_file(bytes)
}

/// Describes a file that ttflat does not read, in words that can follow "found" in an error.
pub fn describe_foreign(bytes: &[u8]) -> Option<&'static str> {
    if bytes.is_empty() {
        return Some("an empty file");
    }
    if let Some(text) = leading_text(bytes) {
        return Some(describe_text(text));
    }
    foreign_binary(bytes).map(|content| match content {
        Content::Batch => "a batch file, which `ttflat.open_batch` opens",
        other => other.description(),
    })
}

fn describe_text(text: &[u8]) -> &'static str {
    let mentions = |word: &str| memchr::memmem::find(text, word.as_bytes()).is_some();
    if text.starts_with(b"version https://git-lfs") {
        "a Git LFS pointer; run `git lfs pull` to get the real file"
    } else if text.starts_with(b"{") {
        "JSON text; `ttflat build` turns that into a binary"
    } else if ["module ", "func.func", "#loc", "#tt"].into_iter().any(mentions) {
        "MLIR text, which the compiler has yet to turn into a binary"
    } else {
        "text"
    }
}

/// The start of a text file, after any byte order mark and spaces. `None` if `bytes` are not text.
fn leading_text(bytes: &[u8]) -> Option<&[u8]> {
    let start = &bytes[..bytes.len().min(SNIFFED_BYTES)];
    if start.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()) {
        return None;
    }
    Some(start.strip_prefix(b"\xef\xbb\xbf").unwrap_or(start).trim_ascii_start())
}

fn foreign_binary(bytes: &[u8]) -> Option<Content> {
    const MAGIC_NUMBERS: [(&[u8], Content); 6] = [
        (b"PAR1", Content::Parquet),
        (b"\x93NUMPY", Content::Npy),
        (b"PK\x03\x04", Content::Zip),
        (b"\x1f\x8b\x08", Content::Gzip),
        (b"GGUF", Content::Gguf),
        (b"\x7fELF", Content::Library),
    ];
    if bytes.starts_with(ARROW_MAGIC) {
        let start = &bytes[..bytes.len().min(SNIFFED_BYTES)];
        let is_batch = memchr::memmem::find(start, BATCH_VERSION_KEY.as_bytes()).is_some();
        return Some(if is_batch { Content::Batch } else { Content::Arrow });
    }
    for (magic, content) in MAGIC_NUMBERS {
        if bytes.starts_with(magic) {
            return Some(content);
        }
    }
    // A safetensors file starts with the 64-bit length of a JSON object.
    let is_safetensors =
        matches!(bytes.get(4..10), Some([0, 0, 0, 0, b'{', b'"' | b'}' | b' ' | b'\n']));
    is_safetensors.then_some(Content::Safetensors)
}

/// The content of `bytes`, if they start like a FlatBuffer that is plain or follows a length.
fn message(bytes: &[u8]) -> Option<Content> {
    let start = &bytes[..bytes.len().min(SNIFFED_BYTES)];
    // A length can pass for a root offset, so the reading with a length is tried first.
    let buffer = [start.get(4..)?, start].into_iter().find(|buffer| starts_with_root(buffer))?;
    let is_printable = |bytes: &[u8; 4]| bytes.iter().all(|byte| matches!(byte, b' '..=b'~'));
    Some(Content::Message { identifier: bytes_at(buffer, 4).filter(is_printable) })
}

/// Whether `buffer` starts with the offset of a table. Only the parts that are in `buffer` count.
fn starts_with_root(buffer: &[u8]) -> bool {
    // Offsets point forwards, so a builder puts only a vtable and padding in front of the root.
    const MAX_ROOT: usize = 1 << 16;
    let Some(root) = bytes_at(buffer, 0).map(u32::from_le_bytes) else { return false };
    let root = root as usize;
    if !(4..MAX_ROOT).contains(&root) || !root.is_multiple_of(4) {
        return false;
    }
    let Some(back) = bytes_at(buffer, root).map(i32::from_le_bytes) else {
        return buffer.len() >= SNIFFED_BYTES - 4;
    };
    let Ok(vtable) = usize::try_from(root as i64 - i64::from(back)) else { return false };
    let has_sizes = match bytes_at(buffer, vtable) {
        Some([a, b, c, d]) => {
            let (own_size, table_size) = (u16::from_le_bytes([a, b]), u16::from_le_bytes([c, d]));
            own_size >= 4 && own_size.is_multiple_of(2) && table_size >= 4
        }
        None => buffer.len() >= SNIFFED_BYTES - 4,
    };
    vtable >= 4 && vtable.is_multiple_of(2) && has_sizes
}

fn bytes_at(bytes: &[u8], position: usize) -> Option<[u8; 4]> {
    bytes.get(position..)?.first_chunk().copied()
}

/// How many leading bytes are enough to tell a file's [`Content`].
pub const SNIFFED_BYTES: usize = 512;

/// What a file holds, as far as its first bytes tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Content {
    /// A TTNN program.
    Ttnn,
    /// A TTMetal program.
    Ttm,
    /// A system descriptor.
    Ttsys,
    /// One of ttnn's tensor files.
    Tensor,
    /// One or more messages of any other FlatBuffers schema, in any framing.
    Message {
        /// The first message's file identifier, if it seems to have one.
        identifier: Option<[u8; 4]>,
    },
    /// A batch file: an Arrow IPC file of messages, which says what they are.
    Batch,
    /// Any other Arrow IPC file.
    Arrow,
    /// A Parquet file.
    Parquet,
    /// A safetensors checkpoint.
    Safetensors,
    /// A GGUF checkpoint.
    Gguf,
    /// A NumPy array.
    Npy,
    /// A zip archive, as `.npz` files and PyTorch's checkpoints are.
    Zip,
    /// A gzip archive.
    Gzip,
    /// An ELF library or executable.
    Library,
    /// JSON text.
    Json,
    /// A Graphviz graph.
    Dot,
    /// An SVG picture.
    Svg,
    /// A FlatBuffers schema that ttflat exported.
    Schema,
    /// Any other text.
    Text,
    /// Anything else.
    Unknown,
}

impl Content {
    /// Guesses the content of a file from its first `bytes`.
    pub fn of(bytes: &[u8]) -> Self {
        if let Some(text) = leading_text(bytes) {
            return Self::of_text(text);
        }
        if let Some(content) = by_identifier(bytes) {
            return content;
        }
        if is_tensor_file(bytes) {
            // The padding after a plain buffer's root offset can make it look like a 64-bit length.
            // A tensor file then goes on with its header's root offset, which is never zero.
            let is_padding = bytes_at(bytes, 8) == Some([0; 4]);
            return message(bytes).filter(|_| is_padding).unwrap_or(Self::Tensor);
        }
        foreign_binary(bytes).or_else(|| message(bytes)).unwrap_or(Self::Unknown)
    }

    fn of_text(text: &[u8]) -> Self {
        let mut marks = text.iter().filter(|byte| !byte.is_ascii_whitespace());
        match (marks.next(), marks.next()) {
            (Some(b'{'), _) | (Some(b'['), Some(b'{' | b'"' | b']')) => Self::Json,
            _ if text.starts_with(b"digraph") => Self::Dot,
            _ if text.starts_with(b"// Revision ") => Self::Schema,
            (Some(b'<'), _) if memchr::memmem::find(text, b"<svg").is_some() => Self::Svg,
            _ => Self::Text,
        }
    }

    /// Guesses the content of a file from the suffix of `path`, in any letter case.
    pub fn by_name(path: &Path) -> Option<Self> {
        Self::by_suffix(path.extension()?.to_str()?)
    }

    /// What a file with this suffix, given without its dot, usually holds.
    pub fn by_suffix(suffix: &str) -> Option<Self> {
        Some(match suffix.to_ascii_lowercase().as_str() {
            "ttnn" => Self::Ttnn,
            "ttm" | "ttb" => Self::Ttm,
            "ttsys" => Self::Ttsys,
            "tensorbin" => Self::Tensor,
            "safetensors" => Self::Safetensors,
            "arrow" | "feather" | "ipc" => Self::Arrow,
            "parquet" => Self::Parquet,
            "gguf" => Self::Gguf,
            "npy" => Self::Npy,
            "npz" | "zip" => Self::Zip,
            "gz" => Self::Gzip,
            "so" => Self::Library,
            "json" | "jsonl" => Self::Json,
            "dot" | "gv" => Self::Dot,
            "svg" => Self::Svg,
            "fbs" => Self::Schema,
            "txt" | "toml" | "mlir" | "cpp" | "py" | "sh" | "ipynb" => Self::Text,
            _ => return None,
        })
    }

    /// Whether this is text of some sort.
    pub fn is_text(self) -> bool {
        matches!(self, Self::Json | Self::Dot | Self::Svg | Self::Schema | Self::Text)
    }

    fn description(self) -> &'static str {
        match self {
            Self::Ttnn => "a .ttnn program",
            Self::Ttm => "a .ttm program",
            Self::Ttsys => "a system descriptor",
            Self::Tensor => "a tensor file",
            Self::Message { .. } => "a FlatBuffer",
            Self::Safetensors => "a safetensors checkpoint",
            Self::Batch => "a batch file",
            Self::Arrow => "an Arrow table",
            Self::Parquet => "a Parquet file",
            Self::Gguf => "a GGUF checkpoint",
            Self::Npy => "a NumPy array",
            Self::Zip => "a zip archive",
            Self::Gzip => "a gzip archive",
            Self::Library => "a library or executable",
            Self::Json => "JSON text",
            Self::Dot => "a DOT graph",
            Self::Svg => "an SVG picture",
            Self::Schema => "a schema",
            Self::Text => "text",
            Self::Unknown => "data of an unknown kind",
        }
    }
}

impl fmt::Display for Content {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.description())?;
        if let Self::Message { identifier: Some(identifier) } = self {
            write!(f, " with the identifier \"{}\"", identifier.escape_ascii())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_bytes_tell_the_content() {
        let cases: [(&[u8], Content); 10] = [
            (b"\x40\0\0\0\x10\0\0\0TTNN", Content::Ttnn),
            (b"\x40\0\0\0\0\0\0\0\x10\0\0\0", Content::Tensor),
            (b"\x40\0\0\0\0\0\0\0{\"a\":", Content::Safetensors),
            (b"\x93NUMPY\x01\0", Content::Npy),
            (b"\xef\xbb\xbf\r\n{ a: 1 }", Content::Json),
            (b"[[rule]]\n", Content::Text),
            (b"A note: TTNN is at bytes 8 to 12", Content::Text),
            (b"digraph {", Content::Dot),
            (b"<?xml version='1.0'?><svg>", Content::Svg),
            (b"\0\0\0", Content::Unknown),
        ];
        for (bytes, expected) in cases {
            assert_eq!(Content::of(bytes), expected, "{}", bytes.escape_ascii());
        }
    }

    #[test]
    fn a_message_is_known_in_any_framing() {
        const TABLE: &[u8] = b"\x04\0\x04\0\x04\0\0\0";
        let cases: [(&[u8], Option<[u8; 4]>); 5] = [
            (b"\x08\0\0\0", None),
            (b"\x0c\0\0\0JOB1", Some(*b"JOB1")),
            (b"\x10\0\0\0\x0c\0\0\0JOB1", Some(*b"JOB1")),
            (b"\0\0\0\x0c\x08\0\0\0", None),
            (b"\x10\0\0\0\0\0\0\0\0\0\0\0", None),
        ];
        for (start, identifier) in cases {
            assert_eq!(Content::of(&[start, TABLE].concat()), Content::Message { identifier });
        }
        assert_eq!(Content::of(b"\x08\0\0\0\x04\0\x04\0\x40\0\0\0"), Content::Unknown);
    }
}
