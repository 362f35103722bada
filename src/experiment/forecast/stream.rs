//! A model's own loop: it reads a series row by row, and perhaps goes on unaided.

use ndarray::{Array1, Array2, ArrayView1};

use super::Forecaster;
use crate::{
    Control, Error, Result,
    math::simd::{LANES, Lanes},
    memory,
    reservoir::cpu::State,
    table::Series,
};

/// A reservoir on its way through a series. Each trial is one stream from h = 0.
struct Stream<'a> {
    model: &'a Forecaster,
    state: State<'a>,
    /// Standardized, row by row.
    values: Vec<f32>,
    starts: Vec<usize>,
}

impl<'a> Stream<'a> {
    fn new(model: &'a Forecaster, series: &Series) -> Result<Self> {
        Ok(Self {
            model,
            state: State::new(&model.network.weights),
            values: model.columns.standardized(series, &model.columns.places_in(series)?),
            starts: series.unbroken().map(|trial| trial.start).collect(),
        })
    }

    /// Rows must be read in order.
    fn read(&mut self, row: usize) {
        if self.starts.binary_search(&row).is_ok() {
            self.state = State::new(&self.model.network.weights);
        }
        let values = &self.values[row * self.model.columns.names.len()..];
        self.state.feed(|input| Lanes([values[input]; LANES]));
    }

    /// What the readout says of each target now, in that target's own unit.
    fn outputs(&self) -> Vec<f64> {
        let (outputs, columns) =
            (self.model.readout.apply(self.state.features()), &self.model.columns);
        let restored = |(place, &column)| columns.restored(column, outputs[(0, place)]);
        columns.targets.iter().enumerate().map(restored).collect()
    }
}

impl Forecaster {
    /// The reservoir's state after each row. Each trial is one stream from h = 0, which is what a
    /// reader's own loop over the saved weights gives.
    pub fn states(
        &self,
        series: &Series,
    ) -> Result<impl ExactSizeIterator<Item = Array1<f32>> + use<'_>> {
        let mut stream = Stream::new(self, series)?;
        Ok((0..series.rows()).map(move |row| {
            stream.read(row);
            stream.state.h().iter().map(|lanes| lanes.0[0]).collect()
        }))
    }

    /// The same as one array, with a row for each row of the series.
    pub fn all_states(&self, series: &Series, control: &dyn Control) -> Result<Array2<f32>> {
        let shape = (series.rows(), self.network.weights.units());
        memory::check(
            8.0 * shape.0 as f64 * shape.1 as f64,
            "keeping its states",
            "give fewer rows",
        )?;
        let mut states = Array2::zeros(shape);
        for (mut own, state) in states.rows_mut().into_iter().zip(self.states(series)?) {
            control.check()?;
            own.assign(&state);
        }
        Ok(states)
    }

    /// What it says of each target after each row, which is of the row that lies its horizon ahead.
    pub fn predict(&self, series: &Series, control: &dyn Control) -> Result<Array2<f64>> {
        let mut stream = Stream::new(self, series)?;
        let mut outputs = Array2::zeros((series.rows(), self.columns.targets.len()));
        for (row, mut own) in outputs.rows_mut().into_iter().enumerate() {
            control.check()?;
            stream.read(row);
            own.assign(&ArrayView1::from(&stream.outputs()));
        }
        Ok(outputs)
    }

    /// Reads a series, and then goes on for some steps with each output as its next input. A target
    /// that is no input stands for the input in its own place.
    pub fn generate(
        &self,
        series: &Series,
        steps: usize,
        control: &dyn Control,
    ) -> Result<Array2<f64>> {
        let (columns, targets) = (&self.columns, self.columns.targets.len());
        let in_order = (targets == columns.inputs).then(|| Vec::from_iter(0..targets));
        let Some(feedback) = columns.feedback().or(in_order).filter(|_| self.horizon <= 1) else {
            return Err(Error::Input(format!(
                "to be fed its own forecasts, a model needs a target for each input and a horizon of \
                 at most 1. This has inputs: {}, targets: {targets}, horizon: {}",
                columns.inputs, self.horizon
            )));
        };
        memory::check(16.0 * steps as f64 * targets as f64, "that run", "take fewer steps")?;
        let mut stream = Stream::new(self, series)?;
        (0..series.rows()).try_for_each(|row| control.check().map(|()| stream.read(row)))?;
        let mut generated = Array2::zeros((steps, targets));
        for mut own in generated.rows_mut() {
            control.check()?;
            let outputs = stream.outputs();
            stream
                .state
                .feed(|input| Lanes([columns.standard(input, outputs[feedback[input]]); LANES]));
            own.assign(&ArrayView1::from(&outputs));
        }
        Ok(generated)
    }
}
