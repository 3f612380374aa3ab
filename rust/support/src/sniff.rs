//! Tells the kind of a file from its first bytes.

use crate::Kind;
use crate::limits::MAX_SIZE;

/// The kind of tt-mlir file that the identifier in `bytes` names.
pub fn binary_kind(bytes: &[u8]) -> Option<Kind> {
    Kind::from_identifier(bytes.get(8..12)?)
}

/// The length of a `.tensorbin` header, if `bytes` start with a possible one.
pub fn tensor_header_length(bytes: &[u8]) -> Option<usize> {
    let length = usize::try_from(u64::from_le_bytes(*bytes.first_chunk()?)).ok()?;
    ((16..=MAX_SIZE).contains(&length) && length % 8 == 0).then_some(length)
}

/// Whether `bytes` start as the `.bin` files that ttnn wrote before `.tensorbin` do.
pub fn is_early_tensor_file(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0xFF; 8])
}

/// Whether `bytes` start as one of ttnn's tensor files does. There is no magic number to go by.
pub fn is_tensor_file(bytes: &[u8]) -> bool {
    let root = bytes.get(8..).and_then(<[u8]>::first_chunk).copied().map(u32::from_le_bytes);
    let has_header = match (tensor_header_length(bytes), root) {
        (Some(length), Some(root)) => (root as usize) < length,
        _ => false,
    };
    (has_header && describe_foreign(bytes).is_none()) || is_early_tensor_file(bytes)
}

/// What a file of none of our kinds seems to be, to follow "found" in a message.
pub fn describe_foreign(bytes: &[u8]) -> Option<&'static str> {
    let start = &bytes[..bytes.len().min(512)];
    let text = start.strip_prefix(b"\xef\xbb\xbf").unwrap_or(start).trim_ascii_start();
    let is_text = !start.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace());
    let mentions = |word: &str| memchr::memmem::find(text, word.as_bytes()).is_some();
    Some(match text {
        _ if bytes.is_empty() => "an empty file",
        _ if text.starts_with(b"version https://git-lfs") => {
            "a Git LFS pointer; run `git lfs pull` to get the real file"
        }
        [b'{', ..] if is_text => "JSON text; `ttflat build` turns that into a binary",
        _ if is_text && ["module ", "func.func", "#loc", "#tt"].into_iter().any(mentions) => {
            "MLIR text, which the compiler has yet to turn into a binary"
        }
        _ if is_text => "text",
        _ if start.starts_with(b"\x93NUMPY") => "a NumPy array",
        _ if start.starts_with(b"PK\x03\x04") => "a zip archive",
        _ if start.starts_with(b"\x1f\x8b\x08") => "a gzip archive",
        _ if start.get(8..10) == Some(b"{\"") => "a safetensors checkpoint",
        _ => return None,
    })
}
