//! A tape cut into segments that run side by side, each warmed up on what comes before it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::tape::{Span, Tape};
use crate::math::{
    random::Stream,
    simd::{LANES, Lanes},
    statistics::argsort,
};

/// Segments are about this many times as long as their warm-up.
const LENGTH_TO_WARM_UP: usize = 10;

/// How a stretch of a tape is cut. It depends on the stretch and the warm-up alone, so the same
/// states are seen whatever the threads or the back end.
#[derive(Debug, Clone)]
pub(crate) struct Segmentation<'a> {
    tape: Tape<'a>,
    /// The longest first, so that those which have ended are always the last of their group.
    segments: Vec<Span>,
    warm_up: usize,
    length: usize,
}

impl<'a> Segmentation<'a> {
    /// How many steps a reservoir takes before its states are used.
    pub(crate) fn warm_up_for(leak: f64) -> usize {
        ((25.0 / leak).ceil() as usize).max(200)
    }

    /// Every position in `range` that counts, once.
    pub(crate) fn new(tape: impl Into<Tape<'a>>, range: Range<usize>, warm_up: usize) -> Self {
        let tape = tape.into();
        let (spans, count) = (tape.spans(range.clone()), tape.count(range));
        let groups = count.div_ceil(LANES * LENGTH_TO_WARM_UP * warm_up.max(200));
        // An even number shares out better among cores.
        let groups = if groups > 1 { groups.next_multiple_of(2) } else { 1 };
        let length = count.div_ceil(LANES * groups).max(1);
        let pieces = |Span { positions, trial }: Span| {
            let end = positions.end;
            positions
                .step_by(length)
                .map(move |start| Span { positions: start..end.min(start + length), trial })
        };
        Self::of(tape, spans.into_iter().flat_map(pieces).collect(), warm_up)
    }

    /// Equally long segments that give each lane about `steps` steps of its own stretch of `range`.
    /// They stand unevenly, lest they keep step with a rhythm. Some position must count.
    pub(crate) fn spread(
        tape: Tape<'a>,
        range: Range<usize>,
        warm_up: usize,
        steps: usize,
    ) -> Self {
        let (spans, steps) =
            (tape.spans(range.clone()), steps.min(tape.count(range).div_ceil(LANES)));
        // Short trials take several groups.
        let length = spans
            .iter()
            .map(|span| span.positions.len())
            .max()
            .expect("some position counts")
            .min(steps);
        let groups = steps.div_ceil(length);
        let room = |span: &Span| (span.positions.len() + 1).saturating_sub(length);
        let (starts, mut stream) =
            (spans.iter().map(room).sum::<usize>() as f64, Stream::new(0, "spread"));
        let segment = |index: usize| {
            let slot = (index % LANES * groups + index / LANES) as f64 + stream.unit() / 2.0;
            let mut place = (starts * slot / (LANES * groups) as f64) as usize;
            let is_home =
                |span: &&Span| place.checked_sub(room(span)).map(|rest| place = rest).is_none();
            let Span { positions, trial } =
                spans.iter().find(is_home).expect("it is under their sum");
            Span {
                positions: positions.start + place..positions.start + place + length,
                trial: *trial,
            }
        };
        Self::of(tape, (0..LANES * groups).map(segment).collect(), warm_up)
    }

    /// These segments, which must be in the trials that they name. Those of one length keep their order.
    pub(crate) fn of(tape: Tape<'a>, segments: Vec<Span>, warm_up: usize) -> Self {
        let order =
            argsort(&Vec::from_iter(segments.iter().map(|span| -(span.positions.len() as f64))));
        let segments = Vec::from_iter(order.into_iter().map(|place| segments[place].clone()));
        Self {
            tape,
            length: segments.first().map_or(1, |span| span.positions.len()),
            segments,
            warm_up,
        }
    }

    /// One group's warm-ups alone: in each lane, that of the segment which `place` names.
    pub(super) fn picked(self, place: impl Fn(usize) -> usize) -> Self {
        let pick = |lane| {
            let Span { positions, trial } = &self.segments[place(lane) % self.segments.len()];
            Span { positions: positions.start..positions.start + 1, trial: *trial }
        };
        Self::of(self.tape, (0..LANES).map(pick).collect(), self.warm_up)
    }

    /// How many segments there are.
    pub(crate) fn count(&self) -> usize {
        self.segments.len()
    }

    /// How many positions count.
    pub(crate) fn samples(&self) -> usize {
        self.segments.iter().map(|span| span.positions.len()).sum()
    }

    /// The steps that the longest segment takes, with its warm-up.
    pub(crate) fn steps(&self) -> usize {
        self.warm_up + self.length
    }

    /// The segments in order, at most `groups` × 16 at a time.
    pub(crate) fn batches(self, groups: usize) -> impl Iterator<Item = Segments> + use<'a> {
        let size = groups * LANES;
        (0..self.segments.len()).step_by(size).map(move |first| {
            self.copy(&self.segments[first..self.segments.len().min(first + size)])
        })
    }

    /// All of them at once. There must be some.
    pub(crate) fn whole(&self) -> Segments {
        self.copy(&self.segments)
    }

    fn copy(&self, counted: &[Span]) -> Segments {
        // A batch of short trials need not take as many steps as the longest of all.
        let length =
            if let Tape::Text(_) = self.tape { self.length } else { counted[0].positions.len() };
        let warm_up = self.warm_up;
        let last = counted.last().expect("a batch is not empty");
        // The last group is padded with what would come next.
        let padding = (1..)
            .map(|after| last.positions.start + after * length)
            .map(|start| Span { positions: start..start, ..*last });
        let segments = Vec::from_iter(
            counted.iter().cloned().chain(padding).take(counted.len().next_multiple_of(LANES)),
        );
        let (stride, contents) = match self.tape {
            Tape::Text(text) => {
                let stride = warm_up + length + 1;
                let mut symbols = Vec::with_capacity(segments.len() * stride);
                for (done, span) in (1..).zip(&segments) {
                    let mut from =
                        (span.positions.start + text.len() - warm_up % text.len()) % text.len();
                    while symbols.len() < done * stride {
                        symbols.extend(text[from..].iter().take(done * stride - symbols.len()));
                        from = 0;
                    }
                }
                (stride, Contents::Symbols(symbols))
            }
            Tape::Signal { signal, ahead } => {
                let (stride, width) = (warm_up + length + ahead, signal.width);
                let mut values = vec![0.0; segments.len() * stride * width];
                for (Span { positions, trial }, copy) in
                    counted.iter().zip(values.chunks_mut(stride * width))
                {
                    let first =
                        positions.start.saturating_sub(warm_up).max(signal.trials[*trial].start);
                    let rows = &signal.values[first * width..(positions.end + ahead) * width];
                    copy[(first + warm_up - positions.start) * width..][..rows.len()]
                        .copy_from_slice(rows);
                }
                (stride, Contents::Numbers { values, width })
            }
        };
        Segments {
            contents,
            warm_up,
            length,
            stride,
            positions: segments.into_iter().map(|span| span.positions).collect(),
        }
    }
}

/// Segments in groups of 16. Step 0 is a segment's first position after its warm-up.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Segments {
    pub(super) contents: Contents,
    pub(super) warm_up: usize,
    pub(super) length: usize,
    /// How many rows or symbols each segment has: its warm-up, its steps, and its last targets.
    pub(super) stride: usize,
    /// Where on the tape each segment counts. The rest of it is padding.
    positions: Vec<Range<usize>>,
}

/// One segment after another.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) enum Contents {
    Symbols(Vec<u8>),
    Numbers { values: Vec<f32>, width: usize },
}

impl Segments {
    pub(crate) fn groups(&self) -> usize {
        self.positions.len() / LANES
    }

    /// Steps in each segment, after its warm-up.
    pub(crate) fn length(&self) -> usize {
        self.length
    }

    /// How many positions count.
    pub(crate) fn samples(&self) -> usize {
        self.lengths().sum()
    }

    /// How many count in each segment.
    pub(super) fn lengths(&self) -> impl Iterator<Item = usize> {
        self.positions.iter().map(Range::len)
    }

    /// The steps that each segment takes, from the start of its warm-up.
    pub(crate) fn steps(&self) -> Range<isize> {
        -(self.warm_up as isize)..self.length as isize
    }

    /// Where on the tape a segment is at `step`.
    pub(crate) fn position(&self, group: usize, lane: usize, step: usize) -> usize {
        self.positions[group * LANES + lane].start + step
    }

    /// The symbol that each segment of a group reads at `step`, which is negative in the warm-up.
    pub(crate) fn symbols_at(&self, group: usize, step: isize) -> [u8; LANES] {
        let Contents::Symbols(symbols) = &self.contents else {
            unreachable!("a signal has no symbols")
        };
        self.places(group, step).map(|place| symbols[place])
    }

    /// Likewise, one column of a signal.
    pub(crate) fn numbers_at(&self, group: usize, step: isize, column: usize) -> Lanes {
        let Contents::Numbers { values, width } = &self.contents else {
            unreachable!("a text has no numbers")
        };
        Lanes(self.places(group, step).map(|place| values[place * width + column]))
    }

    /// How many of a group's segments count at `step`. They come first, and the rest is padding.
    pub(crate) fn filled(&self, group: usize, step: usize) -> usize {
        self.positions[group * LANES..][..LANES].partition_point(|positions| positions.len() > step)
    }

    /// 1 for each segment whose state at `step` counts, and 0 for padding.
    pub(crate) fn mask(&self, group: usize, step: usize) -> Lanes {
        let filled = self.filled(group, step);
        Lanes(std::array::from_fn(|lane| f32::from(lane < filled)))
    }

    fn places(&self, group: usize, step: isize) -> [usize; LANES] {
        let first = (group * LANES * self.stride + self.warm_up).strict_add_signed(step);
        std::array::from_fn(|lane| first + lane * self.stride)
    }
}
