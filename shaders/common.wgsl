// Put before every kernel, after the constants that it shares with the Rust code.
//
// A matrix holds a value for each row (a unit, say) in each segment. It is laid out as on the CPU:
// [group of 16 segments][row][segment]. An invocation handles four segments, a "quad", so its id is
// (quad, row, group).

fn at(group: u32, rows: u32, row: u32, quad: u32) -> u32 {
    return (group * rows + row) * 4u + quad;
}

// The text, as `Segments` describes it.
struct Text {
    warm_up: u32,
    length: u32,
    characters: u32,
    // Four symbols to a word.
    words: array<u32>,
}

fn symbol_in(word: u32, position: u32) -> u32 {
    return (word >> (position % 4u * 8u)) & 0xffu;
}
