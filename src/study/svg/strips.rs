//! A strip for each cell, with its seeds as dots along one axis.

use super::{
    canvas::{Anchor, Canvas, MARGIN, WIDTH},
    lettering::{Lines, SMALL, widest},
    marks::{estimates_key, hover, seeds},
    scale::{Scale, fit},
};
use crate::study::{Gap, GapKind, Plot, PlotRow};

/// A few strips spread out to fill about this height.
const HEIGHT: f64 = 180.0;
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

    let least = (HEIGHT / plot.rows.len() as f64).clamp(22.0, 36.0);
    let height =
        |(label, remark): (&Lines, &Lines)| least.max(label.height().max(remark.height()) + 5.0);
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
                seeds(row).zip([-0.2, 0.2, -0.14, 0.14, -0.26, 0.26].into_iter().cycle())
            {
                canvas.seed([scale.place(value), y + lift * least], 2.0, colour);
            }
            canvas.interval(row, &scale, |x, across| [x, y + across], colour);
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
    let has_no_dots = row.estimate.values.iter().all(Option::is_none);
    match &row.gap {
        // For the other kinds, the counts of seeds say more.
        Some(Gap { kind: GapKind::Above | GapKind::Below | GapKind::NoResult, words })
            if has_no_dots =>
        {
            words.clone()
        }
        _ => row.estimate.unplotted.clone(),
    }
}
