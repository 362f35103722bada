//! Lines with intervals along a numeric setting.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    canvas::{Anchor, Canvas, MARGIN, Point, WIDTH},
    lettering::{Lines, NORMAL, SMALL, widest},
    marks::{STAR, Symbol, TICK, estimates_key, hover, is_starred, seeds, star_key},
    scale::{Scale, SettingScale},
};
use crate::study::{Dimension, GapKind, Plot, PlotRow};

const HEIGHT: f64 = 190.0;
/// Between the outermost marks and the frame.
const INSET: f64 = 8.0;
const LANE_HEIGHT: f64 = 19.0;

/// A shaded band off the axis, for the cells that have no number for one sort of reason.
struct Lane {
    label: Lines,
    /// Its middle.
    y: f64,
}

/// Where everything goes.
struct Frame {
    sides: [f64; 2],
    bottom: f64,
    x: SettingScale,
    y: Scale,
    lanes: BTreeMap<GapKind, Lane>,
    /// At each level, the lines that have a cell there.
    present: BTreeMap<usize, BTreeSet<usize>>,
    /// The least distance between two levels, for each line.
    room: f64,
}

/// Draws from `top` down, and gives where it ends.
pub(super) fn draw(
    canvas: &mut Canvas,
    plot: &Plot,
    (x, is_log): (&Dimension, bool),
    by: &Dimension,
    top: f64,
) -> f64 {
    let label = Lines::wrapped(&plot.axis, NORMAL, HEIGHT + 2.0 * INSET);
    let frame = Frame::new(plot, (x, is_log), by.levels.len(), label.height(), top);
    let middle = f64::midpoint(frame.y.ends[0], frame.y.ends[1]);
    canvas.text(
        [MARGIN + label.height() / 2.0, middle],
        Anchor::Upward,
        canvas.palette.ink,
        &label,
    );
    frame.draw(canvas, plot.range().is_some());

    let mut rows =
        Vec::from_iter(plot.rows.iter().filter(|row| row.place[0] < frame.x.places.len()));
    rows.sort_by_key(|row| (row.place[1], row.place[0]));
    // A line stops at each cell that has no number, and at a break in the axis.
    let are_joined = |a: &&PlotRow, b: &&PlotRow| {
        let is_across_break = frame.x.break_at.is_some() && a.place[0] == 0;
        a.place[1] == b.place[1]
            && a.estimate.centre.and(b.estimate.centre).is_some()
            && !is_across_break
    };
    for run in rows.chunk_by(are_joined).filter(|run| run.len() > 1) {
        let points = Vec::from_iter(run.iter().map(|row| frame.centre(row)));
        canvas.group("curve", None, |canvas| canvas.curve(&points, run[0].place[1]));
    }
    for row in rows {
        canvas.group("cell", Some(&hover(row)), |canvas| frame.draw_cell(canvas, row));
    }

    let label = if is_log { format!("{} (log scale)", x.label) } else { x.label.clone() };
    let mut below = canvas.bottom_axis(frame.sides, frame.bottom, &frame.x.ticks, &label) + 6.0;
    let colour = if by.levels.len() > 1 { canvas.palette.muted } else { canvas.colour(0) };
    if by.levels.iter().any(|name| !name.is_empty()) {
        let heading = (!by.label.is_empty()).then(|| (Symbol::Heading, format!("{}:", by.label)));
        let names =
            by.levels.iter().enumerate().map(|(line, name)| (Symbol::Line(line), name.clone()));
        below = canvas.key(&Vec::from_iter(heading.into_iter().chain(names)), colour, below);
    }
    let mut key = estimates_key(plot, &frame.y);
    key.extend(star_key(plot));
    canvas.key(&key, colour, below)
}

impl Frame {
    fn new(
        plot: &Plot,
        (x, is_log): (&Dimension, bool),
        lines: usize,
        label_width: f64,
        top: f64,
    ) -> Self {
        let mut lanes = lanes(plot);
        let mut y = top;
        let mut stack = |lanes: &mut BTreeMap<GapKind, Lane>, is_above: bool, room: f64| {
            for (_, lane) in
                lanes.iter_mut().filter(|(kind, _)| (**kind <= GapKind::Above) == is_above)
            {
                let height = LANE_HEIGHT.max(lane.label.height());
                lane.y = y + height / 2.0;
                y += height + 2.0;
            }
            y += room;
            y
        };
        let foot = stack(&mut lanes, true, HEIGHT + 2.0 * INSET) - INSET;
        let bottom = stack(&mut lanes, false, 0.0);
        let y = Scale::new(plot.range().unwrap_or_default(), 7, [foot, foot - HEIGHT]);

        let beside = (label_width + 5.0 + widest(y.ticks().iter().map(|tick| &tick.1)))
            .max(widest(lanes.values().map(|lane| &lane.label)));
        let sides = [MARGIN + beside + TICK + 2.0, WIDTH - MARGIN];
        let overhang =
            widest(&Vec::from_iter(x.levels.iter().map(|level| Lines::small(level)))) / 2.0;
        let inset = (INSET + 2.0 + 3.5 * lines as f64).max(overhang);
        let x = SettingScale::new(x, is_log, [sides[0] + inset, sides[1] - inset]);
        let nearest = x.places.array_windows().map(|[a, b]| b - a).fold(WIDTH, f64::min);
        let mut present = BTreeMap::<_, BTreeSet<_>>::new();
        for &PlotRow { place: [level, line], .. } in &plot.rows {
            present.entry(level).or_default().insert(line);
        }
        Self { sides, bottom, x, y, lanes, present, room: nearest / lines as f64 }
    }

    fn draw(&self, canvas: &mut Canvas, has_numbers: bool) {
        let (palette, [left, right], bottom) = (canvas.palette, self.sides, self.bottom);
        for Lane { label, y } in self.lanes.values() {
            canvas.group("lane", None, |canvas| {
                canvas.rectangle(
                    [left, y - LANE_HEIGHT / 2.0],
                    [right - left, LANE_HEIGHT],
                    palette.shade,
                );
                canvas.text([left - TICK - 2.0, *y], Anchor::End, palette.ink, label);
            });
        }
        let ticks = if has_numbers { self.y.ticks() } else { Vec::new() };
        ticks.iter().for_each(|&(y, _)| canvas.line(&[[left, y], [right, y]], palette.grid, 0.8));
        canvas.side_ticks(left, Anchor::End, &ticks);
        canvas.line(&[[left, self.y.ends[1]], [left, self.y.ends[0] + INSET]], palette.ink, 0.8);
        canvas.line(&[[left, bottom], [right, bottom]], palette.ink, 0.8);
        if let Some(x) = self.x.break_at {
            canvas.rectangle([x - 2.0, bottom - 1.0], [4.0, 2.0], palette.ground);
            for x in [x - 2.0, x + 2.0] {
                canvas.line(&[[x - 2.0, bottom + 4.0], [x + 2.0, bottom - 4.0]], palette.ink, 0.8);
            }
        }
    }

    /// The cells of one level stand a little apart, so that none hides another.
    fn centre(&self, row: &PlotRow) -> Point {
        let (y, step) = match row.estimate.centre {
            Some(centre) => (self.y.place(centre), (0.4 * self.room).min(6.0)),
            None => (self.lanes[&gap_kind(row)].y, (0.8 * self.room).min(7.5)),
        };
        let [level, line] = row.place;
        let present = &self.present[&level];
        let rank = present.range(..line).count() as f64 - (present.len() - 1) as f64 / 2.0;
        [self.x.places[level] + step * rank, y]
    }

    fn draw_cell(&self, canvas: &mut Canvas, row: &PlotRow) {
        let (centre @ [x, y], line) = (self.centre(row), row.place[1]);
        let colour = canvas.colour(line);
        canvas.rectangle([x - 5.0, y - 9.0], [10.0, 18.0], "none");
        seeds(row).for_each(|value| canvas.seed([x, self.y.place(value)], 1.7, colour));
        canvas.interval(row, &self.y, |y, across| [x + across, y], colour);
        row.paper.iter().for_each(|&paper| canvas.paper([x, self.y.place(paper)], colour));
        canvas.marker(centre, line);
        if is_starred(row) {
            canvas.text(
                [x + 2.0, y - 3.0],
                Anchor::Start,
                colour,
                &Lines::wrapped(STAR, 1.5 * SMALL, WIDTH),
            );
        }
    }
}

/// A lane has its cells' own words if they all have the same.
fn lanes(plot: &Plot) -> BTreeMap<GapKind, Lane> {
    let mut words = BTreeMap::new();
    for row in plot.rows.iter().filter(|row| row.estimate.centre.is_none()) {
        let kind = gap_kind(row);
        let own = row.gap.as_ref().map_or(kind.words(), |gap| &gap.words);
        let shared = words.entry(kind).or_insert(own);
        *shared = if *shared == own { own } else { kind.words() };
    }
    let lane = |words| Lane { label: Lines::wrapped(words, SMALL, 0.2 * WIDTH), y: 0.0 };
    words.into_iter().map(|(kind, words)| (kind, lane(words))).collect()
}

fn gap_kind(row: &PlotRow) -> GapKind {
    row.gap.as_ref().map_or(GapKind::Undefined, |gap| gap.kind)
}
