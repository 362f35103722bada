//! Makes a frame of a table that is held in memory.

use std::io::Read;

use super::{
    array::{self, Array},
    npy,
};
use crate::{
    Error, Result,
    io::table::{
        cell::Cell,
        column::{Column, Run},
        dates::Moment,
        frame::Frame,
        held::{Cells, Held, Npy},
        loading::Loading,
        selection::may_hold_labels,
    },
    wording::quoted,
};

pub(in crate::io::table) async fn load(held: &Held<'_>, loading: &Loading<'_>) -> Result<Frame> {
    match held {
        Held::Array(array, channels) => array::as_given(open(*array)?, channels, loading).await,
        Held::Conditions(arrays, channels) => one_after_another(arrays, channels, loading).await,
        Held::Columns(columns) => side_by_side(columns, loading).await,
    }
}

fn open(Npy { header, data }: Npy<'_>) -> Result<Array<'_>> {
    Ok(npy::single(header.chain(data))?.arrays.remove(0))
}

/// With one more column, which names each row's condition.
async fn one_after_another(
    arrays: &[(&str, Npy<'_>)],
    channels: &[String],
    loading: &Loading<'_>,
) -> Result<Frame> {
    let mut loading = Loading::new(loading.settings, loading.control);
    loading.keeps_all = true;
    let (mut whole, mut labels) = (Frame::default(), Vec::new());
    for &(name, array) in arrays {
        let blame =
            |error: Error| error.within(format_args!("in the condition {}, ", quoted(name)));
        let load = async { array::as_given(open(array)?, channels, &loading).await };
        let (own, first_row) = (load.await.map_err(blame)?, whole.rows());
        if own.rows() == 0 {
            return Err(blame(Error::Input("the array is empty".into())));
        }
        Run::extend(&mut labels, first_row, name.as_bytes());
        if first_row == 0 {
            whole = own;
            continue;
        }
        let [own_width, width] = [&own, &whole].map(|frame| frame.columns.len());
        if own_width != width {
            let first = quoted(arrays[0].0);
            let fault = format!("there are {own_width} channels, and {first} has {width}");
            return Err(blame(Error::Input(fault)));
        }
        whole.breaks.extend([0].iter().chain(&own.breaks).map(|row| first_row + row));
        for (column, more) in whole.columns.iter_mut().zip(own.columns) {
            loading.after(more.rows).await?;
            column.append(more);
        }
    }
    (whole.condition, whole.is_condition_added) = (Some(whole.columns.len()), true);
    whole.add("condition", Column::of_labels(labels, whole.rows()));
    Ok(whole)
}

async fn side_by_side(columns: &[(&str, Cells<'_>)], loading: &Loading<'_>) -> Result<Frame> {
    let mut frame = loading.frame(&Vec::from_iter(columns.iter().map(|own| own.0.to_owned())))?;
    for (place, (column, &(name, cells))) in frame.columns.iter_mut().zip(columns).enumerate() {
        match cells {
            Cells::Numbers(array) => {
                for number in open(array)?.numbers {
                    column.push_number(number?);
                    loading.after(1).await?;
                }
            }
            Cells::Texts(texts) => {
                column.verbatim = may_hold_labels(loading.settings, place, name).then(Vec::new);
                for text in texts {
                    column.push_field(Cell::parse(text, '.'), text.as_bytes(), Moment::parse);
                    loading.after(8).await?;
                }
                column.settle_dates();
            }
        }
    }
    let is_even = frame.columns.iter().all(|column| column.rows == frame.columns[0].rows);
    is_even.then_some(frame).ok_or(Error::Input("its columns differ in length".into()))
}
