//! How much room a text takes. No font is at hand, so widths are those of a wide one.

/// The size of axis labels and titles.
pub(super) const NORMAL: f64 = 12.5;
/// The size of ticks, keys and values.
pub(super) const SMALL: f64 = 11.0;
/// From one line to the next, in sizes.
const LEADING: f64 = 1.2;

/// A text, broken into lines.
pub(super) struct Lines {
    lines: Vec<String>,
    pub size: f64,
}

impl Lines {
    /// On one small line, however long.
    pub(super) fn small(text: &str) -> Self {
        Self::wrapped(text, SMALL, f64::INFINITY)
    }

    /// Broken after a comma if that will do, and else at a space. Only a word too long for a line is cut.
    pub(super) fn wrapped(text: &str, size: f64, room: f64) -> Self {
        let (mut lines, mut used) = (Vec::<String>::new(), 0.0);
        let pieces = text.split_inclusive(", ").map(str::trim).flat_map(|phrase| {
            if ems(phrase) * size <= room {
                vec![phrase]
            } else {
                phrase.split_whitespace().collect()
            }
        });
        for word in pieces.filter(|piece| !piece.is_empty()) {
            match lines.last_mut() {
                Some(line) if used + (ems(" ") + ems(word)) * size <= room => {
                    line.push(' ');
                    used += ems(" ") * size;
                }
                _ => {
                    lines.push(String::new());
                    used = 0.0;
                }
            }
            for letter in word.chars() {
                if used > 0.0 && used + em(letter) * size > room + 0.01 {
                    lines.push(String::new());
                    used = 0.0;
                }
                lines.last_mut().expect("a line was begun").push(letter);
                used += em(letter) * size;
            }
        }
        Self { lines, size }
    }

    pub(super) fn width(&self) -> f64 {
        self.lines.iter().map(|line| ems(line) * self.size).fold(0.0, f64::max)
    }

    pub(super) fn height(&self) -> f64 {
        self.lines.len() as f64 * LEADING * self.size
    }

    /// Each line, and how far below the text's middle it stands.
    pub(super) fn baselines(&self) -> impl Iterator<Item = (&str, f64)> {
        let first = (LEADING / 2.0 + 0.35) * self.size - self.height() / 2.0;
        let place = move |index| first + index as f64 * LEADING * self.size;
        self.lines.iter().enumerate().map(move |(index, line)| (&**line, place(index)))
    }
}

pub(super) fn widest<'a>(texts: impl IntoIterator<Item = &'a Lines>) -> f64 {
    texts.into_iter().map(Lines::width).fold(0.0, f64::max)
}

fn ems(text: &str) -> f64 {
    text.chars().map(em).sum()
}

fn em(letter: char) -> f64 {
    match letter {
        ' ' | 'i' | 'j' | 'l' | 'I' | '.' | ',' | ':' | ';' | '\'' => 0.3,
        'f' | 'r' | 't' | '-' | '(' | ')' | '²' | '³' | '¹' | '⁰'..='⁻' => 0.39,
        'm' | 'w' | 'M' | 'W' | '%' | '×' | '−' | '=' | '∞' => 0.88,
        // East Asian scripts and emoji.
        '\u{2e80}'.. => 1.1,
        _ if letter.is_uppercase() => 0.72,
        _ => 0.6,
    }
}
