//! The settings of every experiment that reads a corpus.

use super::Setting;

const MAX_CHARACTERS: u32 = 1_000_000_000;

settings! {
    /// Which text, and how much of it.
    pub struct TextSettings {
        /// The text: sample, text8, a file (- is standard input), or a folder that holds train.txt,
        /// valid.txt and test.txt.
        corpus: String = "sample".into() => Setting::input("Text", "corpus-hash");
        /// Refuse a corpus whose hash does not begin like this. Results, and links to your own text,
        /// carry it so that they are never replayed on another text by mistake.
        corpus_hash: String = String::new() => Setting::text("Text hash");
        /// Train on at most this many characters.
        train_chars: u32 = 300_000 => Setting::whole("Training characters", 100..=MAX_CHARACTERS);
        /// Validate on at most this many characters.
        valid_chars: u32 = 200_000
            => Setting::whole("Validation characters", 100..=MAX_CHARACTERS);
        /// Test on at most this many characters. With 0 there is no test figure.
        test_chars: u32 = 200_000 => Setting::whole("Test characters", 0..=MAX_CHARACTERS);
    }
}

impl TextSettings {
    /// The most characters to take from the training, validation and test splits.
    pub fn budget(&self) -> [usize; 3] {
        [self.train_chars, self.valid_chars, self.test_chars].map(|count| count as usize)
    }
}
