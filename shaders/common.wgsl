// Put before every kernel, after the constants that it shares with the Rust code.
//
// A matrix holds a value for each row (a unit, say) in each segment. It is laid out as on the CPU:
// [group of 16 segments][row][segment]. An invocation handles four segments, a "quad", so its id is
// (quad, row, group).

fn at(group: u32, rows: u32, row: u32, quad: u32) -> u32 {
    return (group * rows + row) * 4u + quad;
}

// What is read, as `Segments` describes it.
struct Tape {
    warm_up: u32,
    length: u32,
    stride: u32,
    samples: u32,
    // The numbers in each row of a signal. For a text it is 0.
    width: u32,
    // An f32 in each, or four symbols.
    words: array<u32>,
}

fn symbol_in(word: u32, position: u32) -> u32 {
    return (word >> (position % 4u * 8u)) & 0xffu;
}
