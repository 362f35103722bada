//! Which units each unit of a block reads.

use crate::{
    math::random::Stream,
    settings::{NetworkSettings, Topology},
};

/// One source or more for `unit`, all different, in a block of `width` units.
pub(super) fn sources(
    settings: &NetworkSettings,
    width: u32,
    unit: u32,
    stream: &mut Stream,
) -> Vec<u32> {
    let NetworkSettings { fan_in, rewiring, modules, .. } = *settings;
    match settings.topology {
        Topology::Random => stream.distinct(fan_in.min(width), width),
        Topology::Ring => neighbours(fan_in, width, unit),
        Topology::SmallWorld => {
            rewired(neighbours(fan_in, width, unit), rewiring, width, unit, stream)
        }
        Topology::Modular => {
            let modules = modules.min(width);
            let module = unit * modules / width;
            let [first, end] =
                [module, module + 1].map(|module| (module * width).div_ceil(modules));
            let (size, others) = (end - first, width - (end - first));
            let count = fan_in.min(size);
            let far = others.min((0..count).filter(|_| stream.unit() < rewiring).count() as u32);
            let near = stream.distinct(count - far, size).into_iter().map(|place| first + place);
            near.chain(stream.distinct(far, others).into_iter().map(|place| (end + place) % width))
                .collect()
        }
    }
}

/// The nearest units on a ring, first the one before and then the one after.
fn neighbours(count: u32, width: u32, unit: u32) -> Vec<u32> {
    let step = |k: u32| if k.is_multiple_of(2) { width - (k / 2 + 1) } else { k / 2 + 1 };
    (0..count.min(width - 1).max(1)).map(|k| (unit + step(k)) % width).collect()
}

/// Watts and Strogatz's step: each wire, with some chance, comes from anywhere else instead.
fn rewired(
    mut sources: Vec<u32>,
    chance: f64,
    width: u32,
    unit: u32,
    stream: &mut Stream,
) -> Vec<u32> {
    let has_room = sources.len() + 1 < width as usize;
    for place in 0..sources.len() {
        if has_room && stream.unit() < chance {
            let is_new = |source: &u32| *source != unit && !sources.contains(source);
            sources[place] =
                std::iter::repeat_with(|| stream.below(width)).find(is_new).expect("it never ends");
        }
    }
    sources
}
