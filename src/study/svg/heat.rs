//! A heat map over two settings, with its colour bar.

use super::{
    canvas::{Anchor, Canvas, MARGIN, Point, WIDTH},
    lettering::{Lines, NORMAL, SMALL, widest},
    marks::{STAR, Symbol, TICK, hover, is_starred, star_key},
    palette::heat,
    scale::{Scale, thinned},
};
use crate::study::{Dimension, Gap, Plot, PlotRow, ticks};

const HEIGHT: f64 = 210.0;
const BAR_WIDTH: f64 = 11.0;
/// The bar is so many bands. A gradient would need an id, which two figures in a page could share.
const BANDS: u32 = 70;

/// Draws from `top` down, and gives where it ends.
pub(super) fn draw(canvas: &mut Canvas, plot: &Plot, [x, y]: [&Dimension; 2], top: f64) -> f64 {
    let (top, ink) = (top + SMALL / 2.0, canvas.palette.ink);
    let bottom = top + HEIGHT;
    let scale = Scale::new(plot.range().unwrap_or_default(), 7, [bottom, top]);
    let right = match plot.range() {
        Some(_) => colour_bar(canvas, &scale, &plot.axis) - 10.0,
        None => WIDTH - MARGIN,
    };

    let height = HEIGHT / y.levels.len().max(1) as f64;
    let y_ticks = y.levels.iter().enumerate().map(|(level, words)| {
        (bottom - height * (level as f64 + 0.5), Lines::wrapped(words, SMALL, 0.22 * WIDTH))
    });
    // Lines of text have their spacing in their height.
    let y_ticks = thinned(y_ticks.collect(), |text| text.height() - SMALL * 0.7);
    let label = Lines::wrapped(&y.label, NORMAL, HEIGHT);
    let left =
        MARGIN + label.height() + 5.0 + widest(y_ticks.iter().map(|tick| &tick.1)) + TICK + 2.0;
    canvas.text([MARGIN + label.height() / 2.0, top + HEIGHT / 2.0], Anchor::Upward, ink, &label);
    canvas.side_ticks(left, Anchor::End, &y_ticks);

    let width = (right - left) / x.levels.len().max(1) as f64;
    let value = |row: &PlotRow| {
        let star = if is_starred(row) { STAR } else { "" };
        Some(Lines::small(&(ticks::finer(row.estimate.centre?, &scale.values) + star)))
    };
    let fits = |text: &Lines| text.width() + 2.0 <= width && text.height() <= height;
    let has_room = plot.rows.iter().filter_map(value).all(|text| fits(&text));
    for row in &plot.rows {
        let [column, level] = row.place.map(|place| place as f64);
        let corner = [left + width * column, bottom - height * (level + 1.0)];
        let text = match &row.gap {
            Some(Gap { words, .. }) => [SMALL, 9.0]
                .map(|size| Lines::wrapped(words, size, width.max(6.0 * size)))
                .into_iter()
                .find(fits),
            None if has_room => value(row),
            None => is_starred(row).then(|| Lines::small(STAR)),
        };
        let share = row.estimate.centre.map(|centre| scale.share(centre));
        canvas.group("cell", Some(&hover(row)), |canvas| {
            tile(canvas, corner, [width, height], share, text)
        });
    }

    let room = if x.numbers.is_empty() { (width - 7.0).max(4.0 * SMALL) } else { f64::INFINITY };
    let x_ticks = x.levels.iter().enumerate().map(|(level, words)| {
        (left + width * (level as f64 + 0.5), Lines::wrapped(words, SMALL, room))
    });
    let below = canvas.bottom_axis(
        [left, right],
        bottom,
        &thinned(x_ticks.collect(), Lines::width),
        &x.label,
    );
    canvas.key(&key(plot), ink, below + 6.0)
}

/// `share` is its place on the colour bar, if it has a number.
fn tile(
    canvas: &mut Canvas,
    [x, y]: Point,
    [width, height]: Point,
    share: Option<f64>,
    text: Option<Lines>,
) {
    let middle = [x + width / 2.0, y + height / 2.0];
    let seam = (width.min(height) / 20.0).min(0.5);
    let (corner, size) = ([x + seam, y + seam], [width - 2.0 * seam, height - 2.0 * seam]);
    let ink = match share.map(heat) {
        Some((colour, ink)) => {
            canvas.rectangle(corner, size, &colour);
            ink
        }
        None => {
            canvas.hatching(corner, size);
            if let Some(text) = &text {
                let plate = [text.width(), text.height()];
                canvas.rectangle(
                    [0, 1].map(|axis| middle[axis] - plate[axis] / 2.0),
                    plate,
                    canvas.palette.shade,
                );
            }
            canvas.palette.ink
        }
    };
    text.iter().for_each(|text| canvas.text(middle, Anchor::Middle, ink, text));
}

/// Draws it at the right edge, and gives where its left side is.
fn colour_bar(canvas: &mut Canvas, scale: &Scale, label: &str) -> f64 {
    let (label, ticks, top) = (Lines::wrapped(label, NORMAL, HEIGHT), scale.ticks(), scale.ends[1]);
    let label_left = WIDTH - MARGIN - label.height();
    let right = label_left - 3.0 - widest(ticks.iter().map(|tick| &tick.1)) - TICK - 2.0;
    canvas.group("colour-bar", None, |canvas| {
        // Each band lies over the one before, so that no seam shows between them.
        for band in 0..BANDS {
            let [below, middle] =
                [0.0, 0.5].map(|part| (f64::from(band) + part) / f64::from(BANDS));
            let reach = (2.0 / f64::from(BANDS)).min(1.0 - below);
            let corner = [right - BAR_WIDTH, top + HEIGHT * (1.0 - below - reach)];
            canvas.rectangle(corner, [BAR_WIDTH, HEIGHT * reach], &heat(middle).0);
        }
        canvas.side_ticks(right, Anchor::Start, &ticks);
        let at = [label_left + label.height() / 2.0, top + HEIGHT / 2.0];
        canvas.text(at, Anchor::Upward, canvas.palette.ink, &label);
    });
    right - BAR_WIDTH
}

fn key(plot: &Plot) -> Vec<(Symbol, String)> {
    let mut kinds = Vec::from_iter(plot.rows.iter().filter_map(|row| Some(row.gap.as_ref()?.kind)));
    kinds.sort();
    let mut reasons = Vec::from_iter(kinds.iter().map(|kind| kind.words()));
    reasons.dedup();
    let gaps = (!reasons.is_empty()).then(|| (Symbol::Hatching, reasons.join(", or ")));
    let statistic = (Symbol::Heading, format!("Each tile: {}", plot.statistic));
    [statistic].into_iter().chain(gaps).chain(star_key(plot)).collect()
}
