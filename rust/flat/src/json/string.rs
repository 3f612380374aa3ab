//! Writes text as a JSON string of printable ASCII, which is safe in any terminal.

use ttflat_support::{Result, error};

/// Appends `text` in quotes, or fails if it is not UTF-8.
pub(super) fn quote(text: &[u8], out: &mut Vec<u8>) -> Result<()> {
    out.try_reserve(text.len() + 2)?;
    out.push(b'"');
    let mut rest = text;
    loop {
        rest = put_plain_start(rest, out);
        if rest.is_empty() {
            break;
        }
        rest = &rest[put_character(rest, out)?..];
    }
    out.push(b'"');
    Ok(())
}

/// Appends `text` up to the first byte that needs an escape, or up to its last few bytes. Returns
/// the rest.
#[inline(always)]
fn put_plain_start<'t>(mut text: &'t [u8], out: &mut Vec<u8>) -> &'t [u8] {
    while let Some((&block, after)) = text.split_first_chunk()
        && is_plain(block)
    {
        out.extend_from_slice(&block);
        text = after;
    }
    while let Some((&word, after)) = text.split_first_chunk() {
        let plain = plain_len(word);
        out.extend_from_slice(&word);
        if plain < word.len() {
            out.truncate(out.len() - word.len() + plain);
            return &text[plain..];
        }
        text = after;
    }
    text
}

/// Whether no byte needs an escape. It has no early exit, so that it is vectorized.
#[inline(always)]
fn is_plain(block: [u8; 16]) -> bool {
    let needs_escape = |byte| !(b' '..=b'~').contains(&byte) | (byte == b'"') | (byte == b'\\');
    !block.iter().fold(false, |found, &byte| found | needs_escape(byte))
}

/// How many bytes at the start of `word` need no escape.
#[inline(always)]
fn plain_len(word: [u8; 8]) -> usize {
    const ONES: u64 = u64::MAX / 255;
    let word = u64::from_le_bytes(word);
    // Each term sets the top bit of a byte to escape. A carry or borrow can also set that of a later
    // byte, which does no harm.
    let equals = |byte: u8| (word ^ (ONES * u64::from(byte))).wrapping_sub(ONES);
    let control = word.wrapping_sub(ONES * u64::from(b' '));
    let above_tilde = word | word.wrapping_add(ONES);
    let marks = (control | above_tilde | equals(b'"') | equals(b'\\')) & (ONES << 7);
    marks.trailing_zeros() as usize / 8
}

/// Appends the character that `text` starts with, and returns its length there.
#[inline(always)]
fn put_character(text: &[u8], out: &mut Vec<u8>) -> Result<usize> {
    match text[0] {
        byte @ (b'"' | b'\\') => out.extend_from_slice(&[b'\\', byte]),
        byte @ b' '..=b'~' => out.push(byte),
        b'\n' => out.extend_from_slice(b"\\n"),
        b'\t' => out.extend_from_slice(b"\\t"),
        _ => return put_code_units(text, out),
    }
    Ok(1)
}

/// [`put_character`] in the form `\u00e9`.
fn put_code_units(text: &[u8], out: &mut Vec<u8>) -> Result<usize> {
    let mut copy = [0; 4];
    let len = text.len().min(copy.len());
    copy[..len].copy_from_slice(&text[..len]);
    let character = copy[..len].utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
    let character =
        character.ok_or_else(|| error!(Format, "this text changed while it was read"))?;
    for &mut unit in character.encode_utf16(&mut [0; 2]) {
        let digit = |shift: u16| b"0123456789abcdef"[usize::from(unit >> shift & 15)];
        out.extend_from_slice(&[b'\\', b'u', digit(12), digit(8), digit(4), digit(0)]);
    }
    Ok(character.len_utf8())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_plain_as_far_as_its_bytes_are() {
        let stays = |byte: &&u8| (b' '..=b'~').contains(byte) && !b"\"\\".contains(byte);
        for first in 0..=u8::MAX {
            for second in 0..=u8::MAX {
                let word = [b'~', b' ', b'#', first, second, b']', b'!', b'a'];
                let expected = word.iter().take_while(stays).count();
                assert_eq!(plain_len(word), expected, "{word:?}");
                let block = [word, word].concat().try_into().unwrap();
                assert_eq!(is_plain(block), expected == word.len(), "{word:?}");
            }
        }
    }

    #[test]
    fn serde_reads_the_text_back_and_only_utf8_is_taken() {
        let characters = ['a', 'b', ' ', '~', '"', '\\', '\n', '\t', '\0', '\x7f', 'é', '€', '😀'];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let text: String =
                (0..random.usize(..50)).map(|_| random.choice(characters).unwrap()).collect();
            let mut out = Vec::new();
            quote(text.as_bytes(), &mut out).unwrap();
            assert!(out.iter().all(|byte| (b' '..=b'~').contains(byte)));
            assert_eq!(serde_json::from_slice::<String>(&out).unwrap(), text);

            let mut bytes = text.into_bytes();
            bytes.insert(random.usize(..=bytes.len()), random.u8(..));
            assert_eq!(quote(&bytes, &mut out).is_ok(), str::from_utf8(&bytes).is_ok());
        }
    }
}
