//! Escapes and quotes text from a file, so that it is safe to print on a terminal.

/// Escapes the characters of `text` that could move a terminal's cursor or reorder a line, or that
/// XML does not allow.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        let reorders = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || reorders || matches!(character, '\u{fffe}' | '\u{ffff}') {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}

/// A quoted excerpt of `text`, short enough for a message.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(72) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
