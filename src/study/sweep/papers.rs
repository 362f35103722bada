//! The studies that ship with the program, and whether a text is the papers'.

use sha2::{Digest, Sha256};

use crate::corpus::{Corpus, TEXT8_SHA256, spell};

/// Each study's name and file.
pub(crate) const PAPERS: [(&str, &str); 7] = [
    ("phi-gains", include_str!("../../../studies/phi-gains.toml")),
    ("fragmentation", include_str!("../../../studies/fragmentation.toml")),
    ("transformer", include_str!("../../../studies/transformer.toml")),
    ("riiu", include_str!("../../../studies/riiu.toml")),
    ("phi-anatomy", include_str!("../../../studies/phi-anatomy.toml")),
    ("adaptation", include_str!("../../../studies/adaptation.toml")),
    ("calibration", include_str!("../../../studies/calibration.toml")),
];

/// Of the 2,000,000 training and then the 500,000 validation characters that the papers read.
const SLICES_SHA256: &str = "46b95eb75bfaca310ddb447b4d8750e968834f1b428d03ce424d2a7dd55a6558";

/// How a text falls short of being the papers', if it does.
pub(crate) fn text_caveat(corpus: &Corpus) -> Option<&'static str> {
    let text = corpus.splits([2_000_000, 500_000, 0]);
    let hash = hex::encode(Sha256::digest(spell(text.train) + &spell(text.valid)));
    (corpus.hash() != TEXT8_SHA256).then_some(if hash == SLICES_SHA256 {
        "The training and validation text are the papers'. The test text is not known to be, so \
         test figures are not comparable with theirs."
    } else {
        "Not comparable with the paper: this text is not text8."
    })
}
