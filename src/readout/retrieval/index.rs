//! An inverted file: the keys in lists by k-means, searched a few lists at a time by matrix products.

use std::ops::Range;

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use super::states::{KEY_WIDTH, Key, SHELLS, Shells, States};
use crate::{
    Control, Result,
    corpus::SYMBOLS,
    math::{
        dense::Dense,
        parallel::in_parallel,
        simd::{LANES, Lanes},
        statistics::argsort,
    },
};

/// A key is compared with those of its own list and the lists nearest that.
const PROBES: usize = 12;
const ROUNDS: usize = 6;
/// The centres are found from this many keys a list.
const SAMPLE: usize = 40;
const STAGE: &str = "indexing the states";
/// Groups of 16 keys between pauses.
const STRETCH: usize = 512;
/// A probed list gives at most this many keys, or a repetitive text would take quadratic time.
const MAX_LIST_FACTOR: usize = 8;

#[derive(Debug)]
pub(crate) struct Index {
    centres: Points,
    lists: Vec<List>,
    /// Twice the mean squared distance between keys: the outermost shell ends here.
    reach: f32,
}

#[derive(Debug)]
struct List {
    points: Points,
    next: Vec<u8>,
    probes: Vec<usize>,
}

/// Points as a matrix whose product with a query gives the squared distances to them.
#[derive(Debug)]
struct Points {
    /// Distances are taken about this, so that small ones are not lost to rounding.
    origin: Key,
    /// A row [−2p, |p|², 1] for each point p, to meet [q, 1, |q|²].
    matrix: Dense,
}

impl Index {
    pub(crate) async fn new(states: States, control: &dyn Control) -> Result<Self> {
        let States { keys, next, .. } = states;
        let count = keys.len().isqrt();
        let sample = Vec::from_iter(spread(keys.len(), count * SAMPLE).map(|place| keys[place]));
        let mut centres = Vec::from_iter(spread(sample.len(), count).map(|place| sample[place]));
        let origin = mean(sample.iter());
        // The last pass, over every key, takes as long as this many over the sample.
        let rounds = ROUNDS as f64 + keys.len() as f64 / sample.len() as f64;
        for round in 0..ROUNDS {
            control.progress(STAGE, round as f64 / rounds);
            let members = Points::new(origin, centres.iter()).members(&sample, control).await?;
            let filled = members.iter().filter(|members| !members.is_empty());
            centres =
                filled.map(|members| mean(members.iter().map(|&m| &sample[m as usize]))).collect();
        }

        control.progress(STAGE, ROUNDS as f64 / rounds);
        let points = Points::new(origin, centres.iter());
        let members = points.members(&keys, control).await?;
        let lists = in_parallel(centres.iter().zip(members), |(centre, members)| {
            let kept = spread(members.len(), MAX_LIST_FACTOR * count).map(|m| members[m] as usize);
            let distances =
                Vec::from_iter(centres.iter().map(|other| f64::from(distance(centre, other))));
            List {
                points: Points::new(*centre, kept.clone().map(|place| &keys[place])),
                next: kept.map(|place| next[place]).collect(),
                probes: argsort(&distances).into_iter().take(PROBES).collect(),
            }
        });
        let spread: f64 = sample.iter().map(|key| f64::from(distance(key, &origin))).sum();
        let reach = (4.0 * spread / sample.len() as f64) as f32;
        Ok(Self { centres: points, lists, reach: reach.max(1e-20) })
    }

    /// `judge` on the neighbours of every `stride`-th group of keys, given each key's place. The
    /// answers come in an order of the index's own.
    pub(crate) async fn search<T: Send>(
        &self,
        keys: &[Key],
        stride: usize,
        control: &dyn Control,
        judge: impl Fn(usize, &Shells) -> T + Sync,
    ) -> Result<Vec<T>> {
        let members = self.centres.members(keys, control).await?;
        let groups =
            self.lists.iter().zip(&members).flat_map(|(list, members)| {
                members.chunks(LANES).map(move |places| (list, places))
            });
        let mut answers = Vec::new();
        for stretch in Vec::from_iter(groups.step_by(stride)).chunks(STRETCH / 8) {
            control
                .progress("looking up states", (answers.len() * stride) as f64 / keys.len() as f64);
            control.pause().await?;
            let found = in_parallel(stretch, |&(list, places)| {
                let queries = Vec::from_iter(places.iter().map(|&place| keys[place as usize]));
                let shells = self.count(list, &queries);
                Vec::from_iter(
                    places
                        .iter()
                        .zip(&shells)
                        .map(|(&place, shells)| judge(place as usize, shells)),
                )
            });
            answers.extend(found.into_iter().flatten());
        }
        Ok(answers)
    }

    /// The neighbours of one key.
    pub(crate) fn around(&self, key: &Key) -> Shells {
        self.count(&self.lists[self.centres.nearest(&[*key])[0] as usize], &[*key])[0]
    }

    /// For at most 16 keys of one list.
    fn count(&self, home: &List, keys: &[Key]) -> Vec<Shells> {
        let mut shells = vec![[[0; SYMBOLS]; SHELLS]; LANES];
        let mut distances = Vec::new();
        for list in home.probes.iter().map(|&probe| &self.lists[probe]) {
            list.points.distances(keys, &mut distances);
            dispatch!(Level::new(), simd => tally(simd, &distances, &list.next, self.reach, &mut shells));
        }
        shells
    }
}

/// A distance's shell is the exponent of the reach divided by it.
#[inline(always)]
fn tally<S: Simd>(simd: S, distances: &[Lanes], next: &[u8], reach: f32, shells: &mut [Shells]) {
    let (innermost, reach) = (reach / (1 << (SHELLS - 1)) as f32, f32x16::splat(simd, reach));
    for (distance, &symbol) in distances.iter().zip(next) {
        let times = (reach / distance.load(simd).max(innermost)).max(1.0);
        let exponents: [u32; LANES] = ((times.to_bits() >> 23) - 127).into();
        for (shells, exponent) in shells.iter_mut().zip(exponents) {
            shells[exponent as usize][usize::from(symbol)] += 1;
        }
    }
}

impl Points {
    fn new<'a>(origin: Key, points: impl Iterator<Item = &'a Key>) -> Self {
        let points = Vec::from_iter(points);
        let matrix = Dense::from_fn(points.len(), KEY_WIDTH + 2, |row, column| {
            f64::from(match column.checked_sub(KEY_WIDTH) {
                None => -2.0 * (points[row][column] - origin[column]),
                Some(0) => distance(points[row], &origin),
                Some(_) => 1.0,
            })
        });
        Self { origin, matrix }
    }

    /// From each point to at most 16 keys.
    fn distances(&self, keys: &[Key], distances: &mut Vec<Lanes>) {
        let mut queries = [Lanes::ONE; KEY_WIDTH + 2];
        for (lane, key) in keys.iter().enumerate() {
            (0..KEY_WIDTH).for_each(|row| queries[row].0[lane] = key[row] - self.origin[row]);
            queries[KEY_WIDTH + 1].0[lane] = distance(key, &self.origin);
        }
        distances.resize(self.matrix.rows(), Lanes::default());
        dispatch!(Level::new(), simd => self.matrix.apply(simd, &queries, distances));
    }

    /// Each key's nearest point.
    fn nearest(&self, keys: &[Key]) -> Vec<u32> {
        let (mut distances, mut nearest) = (Vec::new(), Vec::with_capacity(keys.len()));
        for keys in keys.chunks(LANES) {
            self.distances(keys, &mut distances);
            let places = dispatch!(Level::new(), simd => least(simd, &distances));
            nearest.extend(places.0[..keys.len()].iter().map(|&place| place as u32));
        }
        nearest
    }

    /// For each point, the places of the keys that are nearest to it.
    async fn members(&self, keys: &[Key], control: &dyn Control) -> Result<Vec<Vec<u32>>> {
        let (mut members, mut places) = (vec![Vec::new(); self.matrix.rows()], 0..);
        for stretch in keys.chunks(STRETCH * LANES) {
            control.pause().await?;
            let nearest =
                in_parallel(stretch.chunks(32 * LANES), |keys| self.nearest(keys)).concat();
            nearest
                .into_iter()
                .zip(&mut places)
                .for_each(|(point, place)| members[point as usize].push(place));
        }
        Ok(members)
    }
}

#[inline(always)]
fn least<S: Simd>(simd: S, values: &[Lanes]) -> Lanes {
    let (mut least, mut place) = (f32x16::splat(simd, f32::MAX), f32x16::splat(simd, 0.0));
    for (row, value) in values.iter().enumerate() {
        let value = value.load(simd);
        place = value.simd_lt(least).select(f32x16::splat(simd, row as f32), place);
        least = least.min(value);
    }
    Lanes(place.into())
}

/// At most `most` places, evenly spread over `length`.
fn spread(length: usize, most: usize) -> impl Iterator<Item = usize> + Clone {
    let places: Range<u64> = 0..most.min(length) as u64;
    places.clone().map(move |place| (place * length as u64 / places.end) as usize)
}

fn mean<'a>(keys: impl ExactSizeIterator<Item = &'a Key>) -> Key {
    let (count, mut sums) = (keys.len() as f64, [0.0; KEY_WIDTH]);
    keys.for_each(|key| {
        sums.iter_mut().zip(key).for_each(|(sum, &value)| *sum += f64::from(value))
    });
    sums.map(|sum| (sum / count) as f32)
}

fn distance(a: &Key, b: &Key) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum()
}
