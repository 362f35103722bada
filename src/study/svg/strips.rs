//! A strip for each cell, with its seeds as dots along one axis.

use super::{
    canvas::{Anchor, Canvas, MARGIN, WIDTH},
    lettering::{Lines, SMALL, widest},
    marks::{estimates_key, gap_words, hover, seeds},
    scale::{Scale, fit},
};
use crate::study::{Plot, PlotRow};

const LEAST_HEIGHT: f64 = 21.0;
/// Between the strips and the words on either side.
const GUTTER: f64 = 12.0;

/// Draws from `top` down, and gives where it ends.
pub(super) fn draw(canvas: &mut Canvas, plot: &Plot, top: f64) -> f64 {
    let each = |words: fn(&PlotRow) -> String, room: f64| {
        Vec::from_iter(plot.rows.iter().map(|row| Lines::wrapped(&words(row), SMALL, room)))
    };
    let (labels, remarks) =
        (each(|row| row.label.clone(), 0.37 * WIDTH), each(remark, 0.21 * WIDTH));
    let range = plot.range();
    let scale_with = |steps| {
        let mut scale = Scale::new(range.unwrap_or_default(), steps, [0.0, 1.0]);
        let overhang = widest(scale.ticks().iter().map(|tick| &tick.1)) / 2.0;
        let [left, right] =
            [&labels, &remarks].map(|texts| MARGIN + overhang.max(widest(texts) + GUTTER));
        scale.ends = [left, WIDTH - right];
        scale
    };
    let scale = (3..=6)
        .rev()
        .map(scale_with)
        .find(|scale| fit(&scale.ticks()))
        .unwrap_or_else(|| scale_with(2));
    let ticks = if range.is_some() { scale.ticks() } else { Vec::new() };

    let height = |(label, remark): (&Lines, &Lines)| {
        LEAST_HEIGHT.max(label.height().max(remark.height()) + 5.0)
    };
    let bottom = top + labels.iter().zip(&remarks).map(height).sum::<f64>() + 2.0;
    let (palette, colour, [left, right]) = (canvas.palette, canvas.colour(0), scale.ends);
    ticks.iter().for_each(|&(x, _)| canvas.line(&[[x, top], [x, bottom]], palette.grid, 0.8));

    let mut above = top;
    for (row, texts @ (label, remark)) in plot.rows.iter().zip(labels.iter().zip(&remarks)) {
        let y = above + height(texts) / 2.0;
        canvas.group("cell", Some(&hover(row)), |canvas| {
            canvas.rectangle([0.0, above], [WIDTH, height(texts)], "none");
            canvas.line(&[[left, y], [right, y]], palette.grid, 0.8);
            canvas.text([left - GUTTER + 3.0, y], Anchor::End, palette.ink, label);
            canvas.text([right + GUTTER - 3.0, y], Anchor::Start, palette.muted, remark);
            // Off the line, so that seeds of one value hide neither each other nor the interval.
            for (value, lift) in
                seeds(row).zip([-5.0, 5.0, -3.5, 3.5, -6.5, 6.5].into_iter().cycle())
            {
                canvas.seed([scale.place(value), y + lift], 2.0, colour);
            }
            canvas.interval(&row.estimate, &scale, |x, across| [x, y + across], colour);
            row.estimate
                .centre
                .iter()
                .for_each(|&centre| canvas.marker([scale.place(centre), y], 0));
            row.paper.iter().for_each(|&paper| canvas.paper([scale.place(paper), y], palette.ink));
        });
        above += height(texts);
    }
    canvas.line(&[[left, bottom], [right, bottom]], palette.ink, 0.8);
    let below = canvas.bottom_axis(scale.ends, bottom, &ticks, &plot.axis);
    canvas.key(&estimates_key(plot, &scale), colour, below + 6.0)
}

/// What a strip cannot show as dots.
fn remark(row: &PlotRow) -> String {
    match gap_words(row) {
        Some(words) if row.estimate.values.iter().all(Option::is_none) && row.gap.is_some() => {
            words.into()
        }
        _ => row.estimate.unplotted.clone(),
    }
}
