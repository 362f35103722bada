//! The n-grams that a text holds, and how often. Memory follows their number, not 27ⁿ.

use crate::{Control, Result, corpus::SYMBOLS, math::parallel::in_parallel};

pub(crate) const SYMBOL_BITS: usize = 5;
/// A text is counted in pieces this long, a few at a time.
const PIECE: usize = 1 << 19;
const PIECES_AT_A_TIME: usize = 16;
/// Up to this order, a table of every possible n-gram is small, and quicker than a sort.
const MAX_TALLIED_ORDER: usize = 4;

/// N-grams in rising order, with their counts. The newest symbol is in the lowest bits.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Counts {
    pub grams: Vec<u64>,
    pub counts: Vec<u32>,
}

impl Counts {
    pub(crate) async fn of_text(text: &[u8], order: usize, control: &dyn Control) -> Result<Self> {
        let count = |start: usize| {
            let piece = &text[start..text.len().min(start + PIECE + order - 1)];
            let grams = piece.iter().scan(0, |gram: &mut u64, &symbol| {
                *gram = last_symbols(*gram << SYMBOL_BITS | u64::from(symbol), order);
                Some(*gram)
            });
            Self::of_grams(grams.skip(order - 1), order)
        };
        let (starts, mut rounds) = (Vec::from_iter((0..text.len()).step_by(PIECE)), Vec::new());
        for starts in starts.chunks(PIECES_AT_A_TIME) {
            control.progress("counting", starts[0] as f64 / text.len() as f64);
            control.pause().await?;
            rounds.push(Self::sum(in_parallel(starts.iter().copied(), count)));
        }
        Ok(Self::sum(rounds))
    }

    /// The n-grams one symbol shorter than these of `order`. Each counts `weight` of the count of
    /// every n-gram that it ends. One that only begins an n-gram is there too, with a count of 0.
    pub(crate) fn shortened(&self, order: usize, weight: fn(u32) -> u32) -> Self {
        if order == 1 {
            let total = self.counts.iter().map(|&count| (0, weight(count)));
            return Self::of_sorted(total);
        }
        let beginning_with = |start: u64, symbols: usize| {
            let place = |start| {
                self.grams.partition_point(|gram| gram >> (SYMBOL_BITS * (order - symbols)) < start)
            };
            place(start)..place(start + 1)
        };
        let pieces = in_parallel(0..SYMBOLS as u64, |symbol| {
            // The n-grams that share their first symbol stay sorted without it.
            let ends = (0..SYMBOLS as u64).map(|first| {
                let end = |place| {
                    (last_symbols(self.grams[place], order - 1), weight(self.counts[place]))
                };
                Self::of_sorted(beginning_with(first << SYMBOL_BITS | symbol, 2).map(end))
            });
            let beginnings =
                self.grams[beginning_with(symbol, 1)].iter().map(|gram| (gram >> SYMBOL_BITS, 0));
            Self::sum(ends.collect()).plus(&Self::of_sorted(beginnings))
        });
        let length = pieces.iter().map(|piece| piece.grams.len()).sum();
        let mut all = Self::with_capacity(length);
        pieces.into_iter().for_each(|piece| all.extend(&piece, 0));
        all
    }

    fn of_grams(grams: impl Iterator<Item = u64>, order: usize) -> Self {
        if order <= MAX_TALLIED_ORDER {
            let mut tally = vec![0; 1 << (SYMBOL_BITS * order)];
            grams.for_each(|gram| tally[gram as usize] += 1);
            return Self::of_sorted((0..).zip(tally).filter(|&(_, count)| count > 0));
        }
        let mut grams: Vec<u64> = grams.collect();
        grams.sort_unstable();
        Self::of_sorted(grams.into_iter().map(|gram| (gram, 1)))
    }

    fn of_sorted(entries: impl Iterator<Item = (u64, u32)>) -> Self {
        let mut all = Self::default();
        for (gram, count) in entries {
            match (all.grams.last(), all.counts.last_mut()) {
                (Some(&last), Some(total)) if last == gram => *total += count,
                _ => all.push(gram, count),
            }
        }
        all
    }

    /// Merges in pairs, so that each entry is copied only a few times.
    fn sum(mut parts: Vec<Self>) -> Self {
        while parts.len() > 1 {
            let mut rest = parts.into_iter();
            let pairs = std::iter::from_fn(|| Some((rest.next()?, rest.next())));
            parts = in_parallel(pairs, |(a, b)| b.into_iter().fold(a, |a, b| a.plus(&b)));
        }
        parts.pop().unwrap_or_default()
    }

    fn plus(&self, other: &Self) -> Self {
        let mut sum = Self::with_capacity(self.grams.len() + other.grams.len());
        let (mut i, mut j) = (0, 0);
        while let (Some(&a), Some(&b)) = (self.grams.get(i), other.grams.get(j)) {
            let (from_a, from_b) = (a <= b, b <= a);
            sum.push(
                a.min(b),
                u32::from(from_a) * self.counts[i] + u32::from(from_b) * other.counts[j],
            );
            (i, j) = (i + usize::from(from_a), j + usize::from(from_b));
        }
        sum.extend(self, i);
        sum.extend(other, j);
        sum
    }

    fn with_capacity(length: usize) -> Self {
        Self { grams: Vec::with_capacity(length), counts: Vec::with_capacity(length) }
    }

    /// Adds another's entries from the place `first` on.
    fn extend(&mut self, other: &Self, first: usize) {
        self.grams.extend(&other.grams[first..]);
        self.counts.extend(&other.counts[first..]);
    }

    fn push(&mut self, gram: u64, count: u32) {
        self.grams.push(gram);
        self.counts.push(count);
    }
}

pub(super) fn last_symbols(gram: u64, symbols: usize) -> u64 {
    gram & ((1 << (SYMBOL_BITS * symbols)) - 1)
}
