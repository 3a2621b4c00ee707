//! Keeps users' names as text wherever they are shown.

use std::borrow::Cow;

/// Whether a terminal or an editor would act on the character instead of showing it.
pub fn is_active(character: char) -> bool {
    // Past the controls: line and paragraph separators, and the marks that reorder text.
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// One line that does nothing but show: control characters become escapes such as `\u{1b}`.
pub fn printable(text: &str) -> Cow<'_, str> {
    let plain = text.bytes().fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~'));
    if plain || !text.contains(is_active) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len() + 8);
    for character in text.chars() {
        if is_active(character) {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped.into()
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
    fn quoted_text_is_json() {
        let text = "a\"\\\n\t\0é🌊";
        assert!(quoted(text).is_ascii());
        assert_eq!(serde_json::from_str::<String>(&quoted(text)).unwrap(), text);
    }
}
