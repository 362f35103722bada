//! The 27 symbols, and how any text is brought to them.

use crate::io::unicode::decompose;

/// Space is 0, and a to z are 1 to 26.
pub(crate) const SYMBOLS: usize = 27;

const DIGITS: [&str; 10] =
    ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];

pub(crate) fn letter(symbol: u8) -> u8 {
    if symbol == 0 { b' ' } else { b'a' + symbol - 1 }
}

/// Symbols as text.
pub fn spell(symbols: &[u8]) -> String {
    symbols.iter().map(|&symbol| char::from(letter(symbol))).collect()
}

/// A text in text8's form: lower case, accents folded, digits spelled out, and one space for any
/// run of other characters.
#[derive(Debug, Default)]
pub(crate) struct Cleaned {
    pub symbols: Vec<u8>,
    /// Letters that were lost because they belong to another script.
    pub foreign_letters: usize,
    /// Whether a space is owed before the next letter.
    gap: bool,
}

impl Cleaned {
    pub(crate) fn new(text: &str) -> Self {
        let mut cleaned = Self { symbols: Vec::with_capacity(text.len()), ..Self::default() };
        for line in text.split_inclusive('\n') {
            if line.is_ascii() {
                line.bytes().for_each(|byte| cleaned.read(byte.into()));
            } else {
                // Signs go first, or ™ would turn into letters.
                let line = line.replace(|c: char| !c.is_alphanumeric() && !is_accent(c), " ");
                decompose(&line).chars().for_each(|character| cleaned.read(character));
            }
        }
        // A slice of text8 may start or stop on a space, and must come through unchanged. In any
        // other text, such a space is an accident of saving.
        let body = text.trim_matches(['\r', '\n']);
        let is_bare = |c: char| c == ' ' || c.is_alphabetic() || is_accent(c);
        if body.trim() != body && !body.contains("  ") && body.chars().all(is_bare) {
            if body.starts_with(' ') {
                cleaned.symbols.insert(0, 0);
            }
            if body.ends_with(' ') {
                cleaned.end_word();
            }
        }
        cleaned
    }

    /// Ends the text with a space, unless it has one.
    pub(crate) fn end_word(&mut self) {
        if self.symbols.last().is_some_and(|&symbol| symbol != 0) {
            self.symbols.push(0);
        }
    }

    #[inline]
    fn read(&mut self, character: char) {
        match character {
            'a'..='z' | 'A'..='Z' => self.write(&[character.to_ascii_lowercase() as u8]),
            '0'..='9' => {
                self.gap = true;
                self.write(DIGITS[character as usize - '0' as usize].as_bytes());
                self.gap = true;
            }
            _ if character.is_ascii() => self.gap = true,
            _ if is_accent(character) => {}
            _ => match plain_spelling(character) {
                Some(letters) => self.write(letters.as_bytes()),
                None => {
                    self.foreign_letters += usize::from(character.is_alphabetic());
                    self.gap = true;
                }
            },
        }
    }

    #[inline]
    fn write(&mut self, letters: &[u8]) {
        if std::mem::take(&mut self.gap) {
            self.end_word();
        }
        self.symbols.extend(letters.iter().map(|letter| letter - b'a' + 1));
    }
}

fn is_accent(character: char) -> bool {
    ('\u{300}'..='\u{36f}').contains(&character)
}

/// Latin letters that Unicode does not split into a base and an accent.
fn plain_spelling(character: char) -> Option<&'static str> {
    Some(match character {
        'ß' | 'ẞ' => "ss",
        'æ' | 'Æ' => "ae",
        'œ' | 'Œ' => "oe",
        'ø' | 'Ø' => "o",
        'đ' | 'Đ' | 'ð' | 'Ð' => "d",
        'þ' | 'Þ' => "th",
        'ł' | 'Ł' => "l",
        'ı' => "i",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn text_is_cleaned_as_text8_was() {
        let cleaned = |text| spell(&Cleaned::new(text).symbols);
        assert_eq!(
            cleaned("“Ça coûte 20€,” said\r\nStraße™ Æsop’s ﬁn.\n"),
            "ca coute two zero said strasse aesop s fin"
        );
        assert_eq!(cleaned(" already clean "), " already clean ");
        assert_eq!(cleaned(" two lines \nof prose \n"), "two lines of prose");
    }

    proptest! {
            #![proptest_config(seeded(300))]

            #[test]
            fn cleaning_twice_changes_nothing(text in "(\\PC|[ a-z0-9\n]){0,60}") {
                let once = spell(&Cleaned::new(&text).symbols);
                prop_assert!(!once.contains("  "));
                let twice = spell(&Cleaned::new(&once).symbols);
                prop_assert!(twice == once || once == " ", "{once:?} became {twice:?}");
            }
    }
}
