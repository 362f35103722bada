//! Makes a series of a frame: its full rows, oldest first, broken where trials, conditions or gaps say.

use super::{
    clock::Timeline,
    faults,
    frame::Frame,
    holes::Holes,
    labels::Labels,
    roles::Casting,
    series::{Series, Stretch},
    values::Values,
};
use crate::{
    Control, Error, Result,
    math::parallel::in_stage,
    settings::{Gaps, ReadingSettings, Switch},
    wording::grouped,
};

pub(super) async fn series(
    mut frame: Frame,
    settings: &ReadingSettings,
    control: &dyn Control,
) -> Result<Series> {
    frame.damage.take().map_or(Ok(()), Err)?;
    let casting = Casting::new(&frame, settings)?;
    let roles = &casting.roles;
    let mut notes = [frame.notes.clone(), casting.notes(&frame)].concat();
    if roles.variables.is_empty() {
        let why = String::from_iter(notes.iter().map(|note| format!(" {note}")));
        return Err(Error::Input(format!(
            "no column holds a signal.{why} The setting columns makes any column a variable"
        )));
    }

    let [trials, conditions] =
        [roles.trial, roles.condition].map(|column| Some(Labels::new(&frame, column?)));
    let holes = Holes::new(&frame, &casting, [&trials, &conditions]);
    let timeline = roles.time.map_or_else(Timeline::default, |column| {
        let mut timeline =
            Timeline::new(&frame.columns[column], &casting.breaks, settings.detect == Switch::Off);
        timeline.jumps.retain(|&row| row > holes.span.start && row < holes.span.end);
        timeline
    });

    let mut found = frame.faults.clone();
    found.extend(roles.count_fault());
    found.extend(faults::texts(&frame, &roles.variables));
    found.extend(trials.as_ref().and_then(|labels| labels.fault_as_trials(&frame)));
    found.extend(conditions.as_ref().and_then(|labels| labels.fault_as_conditions(&frame)));
    let order = faults::order(&frame, &casting, &timeline, &holes.span);
    if settings.gaps == Gaps::Refuse {
        found.extend(
            holes.first.map(|first| faults::gaps(&frame, first, holes.count(), &holes.columns)),
        );
        let time = roles.time.filter(|_| order.is_none());
        found.extend(time.and_then(|column| faults::jumps(&frame, column, &timeline)));
    }
    found.extend(order);
    if found.is_empty() && holes.span.is_empty() {
        found.push(
            "no row has a value in every column. The setting exclude leaves columns out".into(),
        );
    }
    faults::refuse(&found)?;

    notes.extend(holes.notes(&frame, &timeline));
    notes.extend(timeline_notes(&timeline));
    let mut pieces = holes.pieces([&casting.breaks[..], &timeline.jumps].concat());
    if timeline.is_newest_first {
        pieces.reverse();
    }
    let step = timeline.step.or(frame.step);
    let mut series = Series { step, notes, ..Series::new(casting.roles) };
    for piece in &pieces {
        let name = conditions.as_ref().map(|labels| labels.at(piece.start).text());
        let known = series.conditions.iter().position(|known| Some(known) == name.as_ref());
        let condition = known.unwrap_or(series.conditions.len());
        series.conditions.extend(name.filter(|_| known.is_none()));
        let start = series.stretches.last().map_or(0, |stretch| stretch.rows.end);
        series.stretches.push(Stretch { rows: start..start + piece.len(), condition });
    }
    let take = |&place: &usize| std::mem::take(&mut frame.columns[place].values);
    let columns = Vec::from_iter(series.roles.variables.iter().map(take));
    drop(frame);
    let in_order = |own: Values| own.into_pieces(&pieces, timeline.is_newest_first);
    series.columns = in_stage(control, "putting the rows in order", columns, in_order).await?;
    Ok(series)
}

fn timeline_notes(timeline: &Timeline) -> impl Iterator<Item = String> {
    let uneven = format!(
        "The clock is uneven in {} rows but loses no time, so the rows were taken as {} apart.",
        grouped(timeline.uneven),
        timeline.step.unwrap_or(0.0) as f32
    );
    let notes = [
        (
            timeline.is_newest_first,
            "The newest row is first, so the rows were read from the last.".into(),
        ),
        (
            timeline.is_working_days,
            "The dates skip weekends and holidays, so each row was taken as one day.".into(),
        ),
        (timeline.uneven > 0, uneven),
    ];
    notes.into_iter().filter_map(|(applies, note)| applies.then_some(note))
}
