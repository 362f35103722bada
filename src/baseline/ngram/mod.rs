//! N-gram models, smoothed by add-α or by interpolated Kneser-Ney.
//!
//! The counts are a trie, one level for each length. A context's followers lie side by side on the
//! next level, so a bit mask finds any of them without a search.

mod counts;

use std::hint::select_unpredictable;

use counts::last_symbols;
pub(crate) use counts::{Counts, SYMBOL_BITS};

use fearless_simd::dispatch;

use crate::{Control, Result, corpus::SYMBOLS, math::parallel::in_stage, settings::Smoothing};

/// The values of α that validation chooses among.
pub(crate) const ALPHAS: [f64; 5] = [0.005, 0.02, 0.1, 0.5, 1.0];
/// Characters scored in one piece of work.
const PIECE: usize = 1 << 13;
/// The place of an n-gram that was never seen.
const UNSEEN: u32 = u32::MAX;

#[derive(Debug, Clone)]
pub(crate) struct Ngram {
    smoothing: Smoothing,
    /// α, or Kneser-Ney's discount.
    pub strength: f64,
    /// Level k has the contexts of k symbols.
    levels: Vec<Level>,
}

#[derive(Debug, Clone)]
struct Level {
    contexts: Vec<Context>,
    /// Of each context's followers. Below Kneser-Ney's top level, a count is of the different symbols
    /// that came before.
    counts: Vec<u32>,
}

#[derive(Debug, Clone, Copy, Default)]
struct Context {
    /// A bit for each symbol that followed.
    followers: u32,
    /// Where the followers start, among this level's counts and the next level's contexts.
    first: u32,
    total: u32,
    /// How many followers have a count above 0.
    counted: u32,
}

/// What a model remembers of a text: its last symbols, as many as a context has.
#[derive(Debug, Clone, Default)]
pub(crate) struct History(Vec<u8>);

impl Ngram {
    /// A model of the n-grams of `order` in `top`.
    pub(crate) fn new(top: Counts, order: usize, smoothing: Smoothing, strength: f64) -> Self {
        let weight: fn(u32) -> u32 = match smoothing {
            Smoothing::AddAlpha => |count| count,
            Smoothing::KneserNey => |_| 1,
        };
        let (mut levels, mut grams) = (Vec::new(), top);
        for length in (1..=order).rev() {
            let shorter = grams.shortened(length, weight);
            levels.push(Level::new(&shorter.grams, std::mem::take(&mut grams)));
            grams = shorter;
        }
        levels.reverse();
        Self { smoothing, strength, levels }
    }

    /// About how many bytes a model takes that grows from these counts. A level has at most as many
    /// contexts as there are n-grams, and in English the number of contexts stops growing fast at 6.
    pub(crate) fn peak_bytes(top: &Counts, order: usize) -> f64 {
        let full_levels = 1.0 + order.saturating_sub(6) as f64 / 2.0;
        top.grams.len() as f64 * (24.0 + full_levels * (size_of::<Context>() + 4) as f64)
    }

    pub(crate) fn order(&self) -> usize {
        self.levels.len()
    }

    /// How many different n-grams of the full order were seen.
    pub(crate) fn grams(&self) -> usize {
        self.levels[self.order() - 1].counts.len()
    }

    /// The counts that the model was made from.
    pub(crate) fn counts(&self) -> Counts {
        let mut grams = vec![0];
        for level in &self.levels {
            let extended = grams.iter().zip(&level.contexts).flat_map(|(gram, context)| {
                let symbols =
                    (0..SYMBOLS as u64).filter(|symbol| context.followers >> symbol & 1 == 1);
                symbols.map(move |symbol| gram << SYMBOL_BITS | symbol)
            });
            grams = extended.collect();
        }
        Counts { grams, counts: self.levels[self.order() - 1].counts.clone() }
    }

    pub(crate) fn read(&self, History(last): &mut History, symbol: u8) {
        last.push(symbol);
        last.drain(..last.len().saturating_sub(self.order() - 1));
    }

    /// With less than a full context, the model of the order that fits is used.
    pub(crate) fn probability(&self, History(last): &History, symbol: u8) -> f64 {
        self.probabilities(&[last, &[symbol][..]].concat(), last.len(), [self.strength])[0][0]
    }

    /// Bits per character from the first full context on, at each of several strengths. The text is
    /// at least as long as the order.
    pub(crate) async fn bpc<const N: usize>(
        &self,
        text: &[u8],
        strengths: [f64; N],
        control: &dyn Control,
    ) -> Result<[f64; N]> {
        let lead = self.order() - 1;
        let pieces = in_stage(control, "scoring", (lead..text.len()).step_by(PIECE), |start| {
            let piece = &text[start - lead..text.len().min(start + PIECE)];
            let (mut bits, mut products) = ([0.0; N], [1.0; N]);
            for shares in dispatch!(fearless_simd::Level::new(), _ => self.probabilities(piece, lead, strengths))
            {
                for ((bits, product), share) in bits.iter_mut().zip(&mut products).zip(shares) {
                    // A logarithm costs more than all the rest, so one is taken only near underflow.
                    *product *= share;
                    if *product < 1e-100 {
                        *bits -= libm::log2(std::mem::replace(product, 1.0));
                    }
                }
            }
            std::array::from_fn::<f64, N, _>(|i| bits[i] - libm::log2(products[i]))
        });
        let (pieces, scored) = (pieces.await?, (text.len() - lead) as f64);
        Ok(std::array::from_fn(|i| pieces.iter().map(|bits| bits[i]).sum::<f64>() / scored))
    }

    /// Of each symbol after the first `lead`, given that many before it. The text goes through one
    /// level at a time and takes no branch, so that many of its look-ups wait for memory at once.
    #[inline(always)]
    fn probabilities<const N: usize>(
        &self,
        text: &[u8],
        lead: usize,
        strengths: [f64; N],
    ) -> Vec<[f64; N]> {
        let mut shares = vec![[1.0 / SYMBOLS as f64; N]; text.len() - lead];
        // For each start in the text, the place of the context that begins there.
        let mut places = vec![0; text.len()];
        for (length, level) in self.levels[..=lead].iter().enumerate() {
            let contexts = look_up(&level.contexts, &places[..text.len() - length]);
            for ((place, context), &symbol) in places.iter_mut().zip(&contexts).zip(&text[length..])
            {
                *place = context.follower(symbol);
            }
            if self.smoothing == Smoothing::AddAlpha && length < lead {
                continue;
            }
            let scored = lead - length..contexts.len();
            let seen = contexts[scored.clone()].iter().zip(look_up(&level.counts, &places[scored]));
            for (shares, (context, count)) in shares.iter_mut().zip(seen) {
                let [count, total, counted] =
                    [count, context.total, context.counted].map(f64::from);
                for (share, strength) in shares.iter_mut().zip(strengths) {
                    *share = match self.smoothing {
                        Smoothing::AddAlpha => {
                            (count + strength) / (total + SYMBOLS as f64 * strength)
                        }
                        Smoothing::KneserNey => {
                            let mixed = (count - strength).max(0.0) + strength * counted * *share;
                            [*share, mixed * total.recip()][usize::from(context.total > 0)]
                        }
                    };
                }
            }
        }
        shares
    }
}

/// The entries at some places, and zeros for any that is [`UNSEEN`].
#[inline(always)]
fn look_up<T: Copy + Default>(entries: &[T], places: &[u32]) -> Vec<T> {
    let zeros = T::default();
    let entry = |&place: &u32| {
        let own = &entries[select_unpredictable(place == UNSEEN, 0, place as usize)];
        *select_unpredictable(place == UNSEEN, &zeros, own)
    };
    places.iter().map(entry).collect()
}

impl Level {
    /// Every one of the `followers` begins with one of the `contexts`.
    fn new(contexts: &[u64], followers: Counts) -> Self {
        let mut next = 0;
        let context = |&gram: &u64| {
            let mut context = Context { first: next as u32, ..Context::default() };
            while followers.grams.get(next).is_some_and(|follower| follower >> SYMBOL_BITS == gram)
            {
                context.followers |= 1 << last_symbols(followers.grams[next], 1);
                context.total += followers.counts[next];
                context.counted += u32::from(followers.counts[next] > 0);
                next += 1;
            }
            context
        };
        Self { contexts: contexts.iter().map(context).collect(), counts: followers.counts }
    }
}

impl Context {
    /// Its place with this symbol after it.
    #[inline(always)]
    fn follower(self, symbol: u8) -> u32 {
        let bit = 1 << symbol;
        let place = self.first + (self.followers & (bit - 1)).count_ones();
        select_unpredictable(self.followers & bit != 0, place, UNSEEN)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    use super::*;
    use crate::{Unattended, control::at_once, settings::NgramSettings};

    fn occurrences(text: &[u8], gram: &[u8]) -> f64 {
        text.windows(gram.len()).filter(|window| *window == gram).count() as f64
    }

    /// The textbook formulas, counted afresh for each question.
    fn plain(train: &[u8], gram: &[u8], order: usize, smoothing: Smoothing) -> f64 {
        let Some((_, context)) = gram.split_last() else { return 1.0 / 27.0 };
        let count = |gram: &[u8]| match gram.len() == order {
            true => occurrences(train, gram),
            false => {
                let longer = train.windows(gram.len() + 1).filter(|window| &window[1..] == gram);
                longer.collect::<HashSet<_>>().len() as f64
            }
        };
        let counts: Vec<f64> = (0..27).map(|next| count(&[context, &[next]].concat())).collect();
        let (total, own) = (counts.iter().sum::<f64>(), count(gram));
        if smoothing == Smoothing::AddAlpha {
            return (own + 0.3) / (total + 27.0 * 0.3);
        }
        let shorter = plain(train, &gram[1..], order, smoothing);
        let spared = 0.3 * counts.iter().filter(|&&count| count > 0.0).count() as f64;
        if total == 0.0 { shorter } else { ((own - 0.3).max(0.0) + spared * shorter) / total }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Default::default() })]

        #[test]
        fn matches_the_textbook_and_sums_to_one(
            train in vec(prop_oneof![4 => 0..2u8, 1 => 25..27u8], 12..200),
            valid in vec(prop_oneof![8 => 0..2u8, 1 => 24..27u8], 12..30),
            order in 1..=NgramSettings::MAX_ORDER as usize,
        ) {
            for smoothing in [Smoothing::AddAlpha, Smoothing::KneserNey] {
                let counts = at_once(Counts::of_text(&train, order, &Unattended))?;
                let model = Ngram::new(counts.clone(), order, smoothing, 0.3);
                prop_assert_eq!(model.counts(), counts);
                let grams = valid.windows(order);
                let bits: f64 = grams.clone().map(|gram| -plain(&train, gram, order, smoothing).log2()).sum();
                prop_assert!((at_once(model.bpc(&valid, [0.3], &Unattended))?[0] - bits / grams.len() as f64).abs() < 1e-12);

                let mut history = History::default();
                for &symbol in &valid {
                    let total: f64 = (0..27).map(|next| model.probability(&history, next)).sum();
                    prop_assert!((total - 1.0).abs() < 1e-12);
                    model.read(&mut history, symbol);
                }
            }
        }
    }

    #[test]
    fn pieces_of_a_long_text_join_without_a_seam() {
        let text: Vec<u8> = (0..8_400_000u32).map(|i| (i % 7) as u8).collect();
        let counts = at_once(Counts::of_text(&text, 3, &Unattended)).unwrap();
        assert_eq!(counts.counts, [&[1_200_000; 5][..], &[1_199_999; 2]].concat());
        let model = Ngram::new(counts, 3, Smoothing::AddAlpha, 1e6);
        let expected = -(2_199_999.71f64 / 28_199_999.71).log2();
        assert!(
            (at_once(model.bpc(&text[..100_000], [1e6], &Unattended)).unwrap()[0] - expected).abs()
                < 1e-8
        );
    }
}
