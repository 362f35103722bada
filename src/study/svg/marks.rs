//! What the kinds of plot draw alike: estimates, axes and keys.

use super::{
    canvas::{Anchor, Canvas, MARGIN, Point, WIDTH},
    lettering::{Lines, NORMAL, SMALL},
    palette::MAX_LINES,
    scale::{Scale, Tick},
};
use crate::study::{Estimate, Plot, PlotRow};

/// Beside its marker, each line has its own dashes, so that it can be followed in grey.
const DASHES: [Option<&str>; 4] = [None, Some("6 3"), Some("1.5 2.5"), Some("7 2.5 1.5 2.5")];
pub(super) const TICK: f64 = 4.0;
/// Marks an estimate that is a number though some of its seeds are not.
pub(super) const STAR: &str = "*";

/// What a key explains.
#[derive(Clone, Copy)]
pub(super) enum Symbol {
    /// Nothing: its words head those that follow.
    Heading,
    Line(usize),
    Seed,
    Interval,
    Arrow,
    Paper,
    Hatching,
}

impl Canvas {
    pub(super) fn colour(&self, line: usize) -> &'static str {
        self.palette.lines[line % MAX_LINES]
    }

    pub(super) fn curve(&mut self, points: &[Point], line: usize) {
        self.dashed(points, self.colour(line), 1.5, DASHES[line % DASHES.len()]);
    }

    /// Four shapes, solid and then hollow.
    pub(super) fn marker(&mut self, at @ [x, y]: Point, line: usize) {
        let colour = self.colour(line);
        let fill = if line < 4 { colour } else { self.palette.ground };
        let corners: &[Point] = match line % 4 {
            0 => return self.circle(at, 2.8, fill, colour),
            1 => &[[-2.5, -2.5], [2.5, -2.5], [2.5, 2.5], [-2.5, 2.5]],
            2 => &[[0.0, -3.4], [3.1, 2.1], [-3.1, 2.1]],
            _ => &[[0.0, 3.4], [3.1, -2.1], [-3.1, -2.1]],
        };
        self.polygon(
            &Vec::from_iter(corners.iter().map(|[dx, dy]| [x + dx, y + dy])),
            fill,
            colour,
        );
    }

    pub(super) fn paper(&mut self, [x, y]: Point, colour: &str) {
        let corners = [[x, y - 6.5], [x + 6.5, y], [x, y + 6.5], [x - 6.5, y]];
        self.group("paper", None, |canvas| canvas.polygon(&corners, "none", colour));
    }

    /// `at` gives a point from a place along the scale and a distance across it.
    pub(super) fn interval(
        &mut self,
        row: &PlotRow,
        scale: &Scale,
        at: impl Fn(f64, f64) -> Point,
        colour: &str,
    ) {
        let Some(ends) = interval(row) else { return };
        let outward = (scale.ends[1] - scale.ends[0]).signum();
        self.group("interval", None, |canvas| {
            canvas.line(&ends.map(|end| at(scale.place(end), 0.0)), colour, 1.1);
            for (end, outward) in ends.into_iter().zip([-outward, outward]) {
                let place = scale.place(end);
                let back = place - if scale.holds(end) { 0.0 } else { 5.0 * outward };
                canvas.line(&[at(back, -3.0), at(place, 0.0), at(back, 3.0)], colour, 1.1);
            }
        });
    }

    /// A tile that has no number.
    pub(super) fn hatching(&mut self, [x, y]: Point, size @ [width, height]: Point) {
        self.rectangle([x, y], size, self.palette.shade);
        for step in 1..((width + height) / 6.0).ceil() as usize {
            let along = 6.0 * step as f64;
            let from = [x + along.min(width), y + (along - width).max(0.0)];
            let to = [x + (along - height).max(0.0), y + along.min(height)];
            self.line(&[from, to], self.palette.muted, 0.4);
        }
    }

    /// The ticks under an axis at `y`, and its label. It gives where they end.
    pub(super) fn bottom_axis(
        &mut self,
        [left, right]: [f64; 2],
        y: f64,
        ticks: &[Tick],
        label: &str,
    ) -> f64 {
        let (ink, middle) = (self.palette.ink, f64::midpoint(left, right));
        let mut height = 0.0_f64;
        for (x, text) in ticks {
            self.line(&[[*x, y], [*x, y + TICK]], ink, 0.8);
            self.text([*x, y + TICK + 2.0 + text.height() / 2.0], Anchor::Middle, ink, text);
            height = height.max(text.height());
        }
        let label = Lines::wrapped(label, NORMAL, 2.0 * (middle.min(WIDTH - middle) - MARGIN));
        let top = y + TICK + height + 5.0;
        self.text([middle, top + label.height() / 2.0], Anchor::Middle, ink, &label);
        top + label.height()
    }

    /// The ticks beside an axis at `x`: to its left with the anchor `End`, and else to its right.
    pub(super) fn side_ticks(&mut self, x: f64, anchor: Anchor, ticks: &[Tick]) {
        let (ink, outward) = (self.palette.ink, if anchor == Anchor::End { -1.0 } else { 1.0 });
        for (y, text) in ticks {
            self.line(&[[x, *y], [x + outward * TICK, *y]], ink, 0.8);
            self.text([x + outward * (TICK + 2.0), *y], anchor, ink, text);
        }
    }

    /// Symbols and their words, in as many rows as they need from `top`. It gives where they end.
    pub(super) fn key(&mut self, entries: &[(Symbol, String)], colour: &str, top: f64) -> f64 {
        let (mut x, mut y, mut bottom) = (MARGIN, top, top);
        self.group("legend", None, |canvas| {
            for (symbol, words) in entries {
                let indent = match symbol {
                    Symbol::Heading => 0.0,
                    Symbol::Line(_) => 32.0,
                    Symbol::Seed => 9.0,
                    _ => 18.0,
                };
                let text = Lines::wrapped(words, SMALL, WIDTH - 2.0 * MARGIN - indent);
                if x + indent + text.width() > WIDTH - MARGIN {
                    (x, y) = (MARGIN, bottom);
                }
                canvas.symbol(*symbol, [x, y + 8.0], colour);
                let ink = canvas.palette.ink;
                canvas.text([x + indent, y + 1.4 + text.height() / 2.0], Anchor::Start, ink, &text);
                x += indent + text.width() + 8.0;
                bottom = bottom.max(y + text.height() + 3.0);
            }
        });
        bottom
    }

    /// From its left end.
    fn symbol(&mut self, symbol: Symbol, [x, y]: Point, colour: &str) {
        match symbol {
            Symbol::Heading => {}
            Symbol::Line(line) => {
                self.curve(&[[x, y], [x + 28.0, y]], line);
                self.marker([x + 14.0, y], line);
            }
            Symbol::Seed => self.seed([x + 2.5, y], 2.2, colour),
            Symbol::Interval => {
                self.line(&[[x, y], [x + 14.0, y]], colour, 1.1);
                for end in [x, x + 14.0] {
                    self.line(&[[end, y - 3.0], [end, y + 3.0]], colour, 1.1);
                }
                self.circle([x + 7.0, y], 2.4, colour, colour);
            }
            Symbol::Arrow => {
                self.line(&[[x, y], [x + 14.0, y]], colour, 1.1);
                self.line(&[[x + 9.0, y - 3.0], [x + 14.0, y], [x + 9.0, y + 3.0]], colour, 1.1);
            }
            Symbol::Paper => self.paper([x + 7.0, y], self.palette.ink),
            Symbol::Hatching => self.hatching([x, y - 6.0], [14.0, 12.0]),
        }
    }
}

/// The key to whichever of seeds, intervals and the paper's values a plot has.
pub(super) fn estimates_key(plot: &Plot, scale: &Scale) -> Vec<(Symbol, String)> {
    let has_seeds = plot.rows.iter().any(|row| seeds(row).next().is_some());
    let ends = Vec::from_iter(plot.rows.iter().filter_map(interval).flatten());
    let (symbol, centre) = match ends.is_empty() {
        true => (Symbol::Heading, format!("Markers: {}, with no interval", plot.statistic)),
        false => (Symbol::Interval, format!("{}, with a 95 % interval", plot.statistic)),
    };
    let entries = [
        (has_seeds, Symbol::Seed, "a seed".into()),
        (has_seeds || !ends.is_empty(), symbol, centre),
        (ends.iter().any(|&end| !scale.holds(end)), Symbol::Arrow, "the interval goes on".into()),
        (plot.rows.iter().any(|row| row.paper.is_some()), Symbol::Paper, "the paper".into()),
    ];
    entries.into_iter().filter(|entry| entry.0).map(|(_, symbol, words)| (symbol, words)).collect()
}

pub(super) fn is_starred(row: &PlotRow) -> bool {
    row.estimate.centre.is_some() && row.estimate.values.contains(&None)
}

pub(super) fn star_key(plot: &Plot) -> Option<(Symbol, String)> {
    let words = format!("{STAR} some seeds are infinite, only bounded or undefined");
    plot.rows.iter().any(is_starred).then_some((Symbol::Heading, words))
}

/// The seeds that have numbers. A lone seed is the centre, and is not drawn twice.
pub(super) fn seeds(row: &PlotRow) -> impl Iterator<Item = f64> {
    let values = &row.estimate.values;
    values.iter().flatten().copied().filter(|_| values.len() > 1)
}

pub(super) fn hover(row: &PlotRow) -> String {
    format!("{}: {}", row.label, row.value_in_words())
}

/// An end that is not a number is open.
fn interval(row: &PlotRow) -> Option<[f64; 2]> {
    let Estimate { low, centre, high, .. } = row.estimate;
    (low != high || row.is_unbounded && centre.is_some())
        .then_some([low.unwrap_or(f64::NEG_INFINITY), high.unwrap_or(f64::INFINITY)])
}
