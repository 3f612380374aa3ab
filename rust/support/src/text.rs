//! Shows text from a file without letting it act on a terminal.

/// `text` with everything escaped that could move a terminal's cursor or reorder its line.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        let reorders = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || reorders {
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
