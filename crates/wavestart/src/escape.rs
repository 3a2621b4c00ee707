//! Keeps users' names as text wherever they are shown.

use std::borrow::Cow;

/// Whether a terminal or an editor would act on the character instead of showing it.
pub fn is_active(character: char) -> bool {
    // Past the controls: line and paragraph separators, and the marks that reorder text.
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Whether eight bytes are all printable ASCII.
fn is_plain(word: &[u8; 8]) -> bool {
    const ONES: u64 = u64::MAX / 255;
    // A byte's top bit ends up set if it is below a space or above a tilde.
    let word = u64::from_ne_bytes(*word);
    (word.wrapping_sub(0x20 * ONES) | word.wrapping_add(ONES) | word) & (0x80 * ONES) == 0
}

/// Whether any character [is active](is_active).
pub fn holds_active(text: &str) -> bool {
    let active_at = |at: usize| {
        text[text.floor_char_boundary(at)..text.ceil_char_boundary(at + 8)].contains(is_active)
    };
    let bytes = text.as_bytes();
    let Some(last) = bytes.last_chunk() else {
        return !bytes.iter().all(|byte| matches!(byte, b' '..=b'~')) && active_at(0);
    };
    let words = bytes.as_chunks().0;
    if words.iter().fold(is_plain(last), |all, word| all & is_plain(word)) {
        return false;
    }
    let mut odd = (0..words.len()).filter(|index| !is_plain(&words[*index]));
    odd.any(|index| active_at(8 * index)) || active_at(bytes.len() - 8)
}

/// One line that does nothing but show: control characters become escapes such as `\u{1b}`.
#[inline(always)]
pub fn printable(text: &str) -> Cow<'_, str> {
    if holds_active(text) { escaped(text).into() } else { text.into() }
}

#[cold]
fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len() + 8);
    for character in text.chars() {
        if is_active(character) {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// A JSON string, in ASCII.
pub(crate) fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for unit in text.encode_utf16() {
        match u8::try_from(unit).map(char::from) {
            Ok(special @ ('"' | '\\')) => quoted.extend(['\\', special]),
            Ok('\n') => quoted.push_str("\\n"),
            Ok(plain @ ' '..='~') => quoted.push(plain),
            _ => quoted.push_str(&format!("\\u{unit:04x}")),
        }
    }
    quoted + "\""
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_become_escapes_and_letters_stay() {
        assert_eq!(printable("a\x1b[2J\n\u{9b}\u{202e}é"), r"a\u{1b}[2J\n\u{9b}\u{202e}é");
    }

    #[test]
    fn every_character_is_judged_at_every_place() {
        for character in ('\0'..='\u{ff}').chain('\u{2020}'..='\u{2030}') {
            for (before, after) in (0..18).flat_map(|before| [(before, 0), (before, 9)]) {
                let text = format!("{}{character}{}", " ".repeat(before), "~".repeat(after));
                assert_eq!(holds_active(&text), is_active(character), "{text:?}");
            }
        }
    }

    #[test]
    fn quoted_text_is_json() {
        let text = "a\"\\\n\t\0é🌊";
        assert!(quoted(text).is_ascii());
        assert_eq!(serde_json::from_str::<String>(&quoted(text)).unwrap(), text);
    }
}
