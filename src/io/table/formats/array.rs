//! Arrays of numbers, whoever saved them: which is read, and which of its axes is time.

use indexmap::IndexSet;

use super::choice;
use crate::{
    Error, Result,
    io::table::{
        frame::{Frame, some_of},
        loading::{Loading, check_size, check_width},
        selection::is_called,
    },
    memory,
    settings::Layout,
    wording::quoted,
};

const RATE_NAMES: [&str; 7] =
    ["fs", "sr", "srate", "sfreq", "fsample", "samplerate", "samplingrate"];

pub(super) type Numbers<'a> = Box<dyn Iterator<Item = Result<f64>> + 'a>;

pub(super) struct Array<'a> {
    /// Empty if the file holds nothing else.
    pub name: String,
    pub shape: Vec<usize>,
    /// Whether the first axis varies fastest, as in Fortran and MATLAB.
    pub is_column_major: bool,
    pub numbers: Numbers<'a>,
}

/// What a file holds that is of use.
#[derive(Default)]
pub(super) struct Contents<'a> {
    pub arrays: Vec<Array<'a>>,
    /// Lists of texts, which may name the channels.
    pub texts: Vec<Vec<String>>,
    /// Whether trials often come last in such files, as they do in MATLAB's.
    pub has_trials_last: bool,
}

impl Array<'_> {
    fn size(&self) -> u64 {
        self.shape.iter().fold(1, |size, &length| size.saturating_mul(length as u64))
    }

    /// Its axes that are longer than 1.
    fn lengths(&self) -> Vec<usize> {
        self.shape.iter().copied().filter(|&length| length != 1).collect()
    }
}

pub(super) async fn load(contents: Contents<'_>, loading: &Loading<'_>) -> Result<Frame> {
    let Contents { arrays, texts, has_trials_last } = contents;
    let (scalars, mut arrays): (Vec<_>, Vec<_>) =
        arrays.into_iter().partition(|array| array.size() <= 1);
    let most = arrays.iter().map(Array::size).max().unwrap_or(0);
    let is_vectors = arrays.iter().all(|array| array.size() < most || array.lengths().len() == 1);
    let mut frame = if is_vectors && arrays.len() > 1 && loading.settings.dataset.is_empty() {
        side_by_side(arrays, most, loading).await?
    } else {
        let sizes = Vec::from_iter(arrays.iter().map(|array| (&*array.name, array.size())));
        let (chosen, note) = choice::choose("array", &sizes, loading.settings)?;
        let array = arrays.swap_remove(chosen);
        drop(arrays);
        let (axes, guess) = Axes::of(&array, has_trials_last, loading.settings.layout)?;
        let mut frame = by_axes(array, axes, &texts, loading).await?;
        frame.notes.extend(note.into_iter().chain(guess));
        frame
    };
    let is_rate =
        |array: &Array| is_called(array.name.rsplit('.').next().unwrap_or(""), &RATE_NAMES);
    if let Some(mut array) = scalars.into_iter().find(is_rate)
        && let Some(Ok(rate @ 1e-9..1e12)) = array.numbers.next()
    {
        frame.step = Some(rate.recip());
        frame
            .notes
            .push(format!("Took {} as the rate: {rate} samples a second.", quoted(&array.name)));
    }
    Ok(frame)
}

/// With no axis guessed. There may be no `names`.
pub(super) async fn as_given(
    array: Array<'_>,
    names: &[String],
    loading: &Loading<'_>,
) -> Result<Frame> {
    let layout = match loading.settings.layout {
        Layout::Auto if array.shape.len() > 2 => Layout::TrialsChannelsTime,
        Layout::Auto => Layout::TimeChannels,
        given => given,
    };
    let (axes, _) = Axes::of(&array, false, layout)?;
    if !names.is_empty() && !are_names(names, axes.channels.length) {
        return Err(Error::Input(format!(
            "its shape is {:?}, so as {} it needs {} different names for its channels, and {} were given",
            array.shape,
            layout.label().to_lowercase(),
            axes.channels.length,
            IndexSet::<_>::from_iter(names).len()
        )));
    }
    by_axes(array, axes, &[names.to_vec()], loading).await
}

fn are_names(texts: &[String], channels: usize) -> bool {
    texts.len() == channels && IndexSet::<_>::from_iter(texts).len() == channels
}

/// Each array of the greatest `length` is a column.
async fn side_by_side(arrays: Vec<Array<'_>>, length: u64, loading: &Loading<'_>) -> Result<Frame> {
    let (arrays, others): (Vec<_>, Vec<_>) =
        arrays.into_iter().partition(|array| array.size() == length);
    let mut frame =
        loading.frame(&Vec::from_iter(arrays.iter().map(|array| array.name.clone())))?;
    for (array, column) in arrays.into_iter().zip(&mut frame.columns) {
        for number in array.numbers {
            column.push_number(number?);
            loading.after(1).await?;
        }
    }
    let names = some_of(others.iter().map(|array| quoted(&array.name)));
    frame
        .notes
        .extend((!others.is_empty()).then(|| format!("Left out the shorter arrays: {names}.")));
    Ok(frame)
}

/// An axis's length, and how far apart its neighbours are stored.
#[derive(Clone, Copy)]
struct Axis {
    length: usize,
    stride: usize,
}

#[derive(Clone, Copy)]
struct Axes {
    trials: Axis,
    channels: Axis,
    time: Axis,
}

impl Axes {
    /// With a note if they are a guess that could be wrong.
    fn of(array: &Array, has_trials_last: bool, given: Layout) -> Result<(Self, Option<String>)> {
        let is_guessed = given == Layout::Auto;
        let is_as_given = !is_guessed && array.shape.len() == given.name().split('-').count();
        let mut lengths = if is_as_given { array.shape.clone() } else { array.lengths() };
        lengths.resize(lengths.len().max(2), 1);
        let layout = if is_guessed { guess(&lengths, has_trials_last)? } else { given };
        let names = Vec::from_iter(layout.name().split('-'));
        if names.len() != lengths.len() {
            let (shape, count) = (&array.shape, names.len());
            return Err(Error::Input(format!(
                "its shape is {shape:?}, but the layout has {count} axes"
            )));
        }
        let axis = |name| match names.iter().position(|own| *own == name) {
            Some(place) => {
                let faster =
                    if array.is_column_major { &lengths[..place] } else { &lengths[place + 1..] };
                let stride =
                    faster.iter().fold(1, |stride: usize, &length| stride.saturating_mul(length));
                Axis { length: lengths[place], stride }
            }
            None => Axis { length: 1, stride: usize::MAX },
        };
        let counted = Vec::from_iter(lengths.iter().zip(&names).map(|(length, name)| {
            format!("{length} {}", if *name == "time" { "samples" } else { name })
        }));
        let note = format!(
            "The array was taken as {}. The setting layout overrules that.",
            counted.join(" × ")
        );
        let axes = Self { trials: axis("trials"), channels: axis("channels"), time: axis("time") };
        Ok((axes, (is_guessed && layout != Layout::TimeChannels).then_some(note)))
    }
}

/// Time is the longest axis, and the others are as MNE, Keras and EEGLAB have them.
fn guess(lengths: &[usize], has_trials_last: bool) -> Result<Layout> {
    match *lengths {
        [first, second] if second > first => Ok(Layout::ChannelsTime),
        [_, _] => Ok(Layout::TimeChannels),
        [first, second, third] if third > first.max(second) => Ok(Layout::TrialsChannelsTime),
        [first, second, third] if second > first.max(third) => Ok(if has_trials_last {
            Layout::ChannelsTimeTrials
        } else {
            Layout::TrialsTimeChannels
        }),
        [_, _, _] => Err(Error::Input(format!(
            "its shape is {lengths:?}, which does not show which axis is time. If the axes are trials, \
             channels and time, set layout to trials-channels-time, and otherwise to their own order"
        ))),
        _ => Err(Error::Input(format!(
            "its shape is {lengths:?}, and it may have three axes at most: trials, channels and time"
        ))),
    }
}

async fn by_axes(
    array: Array<'_>,
    axes: Axes,
    texts: &[Vec<String>],
    loading: &Loading<'_>,
) -> Result<Frame> {
    let Axes { trials, channels, time } = axes;
    check_width(channels.length)?;
    // No number takes less than a byte, so a larger shape is a damaged header's.
    check_size(array.size(), "")?;
    memory::check(4.0 * array.size() as f64, "reading it", "measure a part of it")?;
    let names = texts.iter().find(|list| are_names(list, channels.length)).cloned();
    let mut frame =
        loading.frame(&names.unwrap_or_else(|| vec![String::new(); channels.length]))?;
    let is_interleaved = trials.length > 1 && trials.stride < time.stride;
    if is_interleaved {
        frame.columns.iter_mut().for_each(|column| column.is_passed_over = false);
    }

    let (size, mut channel, mut left) = (array.size() as usize, 0, channels.stride);
    for number in array.numbers.take(size) {
        frame.columns[channel].push_number(number?);
        left -= 1;
        if left == 0 {
            (channel, left) = ((channel + 1) % channels.length, channels.stride);
        }
        loading.after(1).await?;
    }
    let rows = trials.length * time.length;
    if frame.columns.iter().any(|column| column.rows != rows) {
        return Err(Error::Input(format!(
            "it has fewer numbers than its shape, {:?}, needs",
            array.shape
        )));
    }
    for column in frame.columns.iter_mut().filter(|_| is_interleaved) {
        let stored = std::mem::take(column);
        let place = |row: usize| row % time.length * trials.length + row / time.length;
        (0..rows).for_each(|row| column.push_number(stored.values.get(place(row))));
        loading.after(rows).await?;
    }
    frame.breaks = (1..trials.length).map(|trial| trial * time.length).collect();
    Ok(frame)
}
