// Adds a round's products to the moments. A workgroup sums one TILE × TILE tile over RUN samples.
//
// The sums are exact, as on the CPU, yet made in f32. A 12-bit value is split into 64 high + low.
// Each half's product with another value is at most 2¹⁶, so 256 of them fit f32's 24 bits.

struct Shape { first_quad: u32, quads: u32, targets: u32 }
// Counts of 2¹⁶ and of 1. Integers add up to the same in any order.
struct Sums { high: array<atomic<i32>, TILE * TILE>, low: array<atomic<u32>, TILE * TILE> }

@group(0) @binding(0) var<uniform> shape: Shape;
@group(0) @binding(4) var<storage> history: array<vec4f>;
@group(0) @binding(5) var<storage> offsets: array<i32>;
// Each tile's first row and column.
@group(0) @binding(6) var<storage> corners: array<vec2u>;
@group(0) @binding(7) var<storage, read_write> sums: array<Sums>;

// SIDE samples at a time. Entry x holds the variables x + i SIDE.
var<workgroup> highs: array<array<vec4f, SIDE>, SIDE>;
var<workgroup> lows: array<array<vec4f, SIDE>, SIDE>;
var<workgroup> columns: array<array<vec4f, SIDE>, SIDE>;

// The features come first, and then the one-hot targets.
fn variable(index: u32, slot: u32, quad: u32) -> vec4f {
    if index <= now.units { return history[state_at(now, slot, quad) + index]; }
    let goal = index - now.units - 1u;
    if goal >= shape.targets { return vec4f(); }
    return vec4f(symbols(places_at(quad, slot) + offsets[goal / SYMBOLS]) == vec4(goal % SYMBOLS));
}

fn keep(is_row: bool, sample: u32, x: u32, values: vec4f) {
    if is_row {
        let high = round(values / 64.0);
        highs[sample][x] = high;
        lows[sample][x] = values - 64.0 * high;
    } else {
        columns[sample][x] = values;
    }
}

fn add(tile: u32, at: u32, sum: i32) {
    atomicAdd(&sums[tile].high[at], sum >> 16u);
    atomicAdd(&sums[tile].low[at], u32(sum & 0xffff));
}

fn add_row(tile: u32, at: u32, high: vec4f, low: vec4f) {
    let sum = 64 * vec4i(high) + vec4i(low);
    add(tile, at, sum.x);
    add(tile, at + SIDE, sum.y);
    add(tile, at + 2u * SIDE, sum.z);
    add(tile, at + 3u * SIDE, sum.w);
}

fn add_square(tile: u32, at: u32, high: mat4x4f, low: mat4x4f) {
    add_row(tile, at, high[0], low[0]);
    add_row(tile, at + SIDE * TILE, high[1], low[1]);
    add_row(tile, at + 2u * SIDE * TILE, high[2], low[2]);
    add_row(tile, at + 3u * SIDE * TILE, high[3], low[3]);
}

const HALF = SIDE / 2u;

@compute @workgroup_size(HALF * SIDE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    // Each invocation fetches four variables of one quad, for the rows or for the columns.
    let is_row = thread < TILE;
    let index = select(corners[group.x].y, corners[group.x].x, is_row) + thread % SIDE;
    let fetched = thread / SIDE % 4u;
    // And it sums two squares of 4 × 4.
    let x = thread % HALF;
    let y = thread / HALF;
    var left_high = mat4x4f();
    var left_low = mat4x4f();
    var right_high = mat4x4f();
    var right_low = mat4x4f();

    let end = min((group.y + 1u) * RUN / 4u, now.slots * shape.quads);
    for (var first = group.y * RUN / 4u; first < end; first += SIDE / 4u) {
        let slot = first / shape.quads;
        let quad = shape.first_quad + first % shape.quads + fetched;
        let scale = mask_at(quad, slot) * FIXED_SCALE;
        let samples = transpose(mat4x4f(
            round(variable(index, slot, quad) * scale),
            round(variable(index + SIDE, slot, quad) * scale),
            round(variable(index + 2u * SIDE, slot, quad) * scale),
            round(variable(index + 3u * SIDE, slot, quad) * scale),
        ));
        keep(is_row, 4u * fetched, thread % SIDE, samples[0]);
        keep(is_row, 4u * fetched + 1u, thread % SIDE, samples[1]);
        keep(is_row, 4u * fetched + 2u, thread % SIDE, samples[2]);
        keep(is_row, 4u * fetched + 3u, thread % SIDE, samples[3]);
        workgroupBarrier();
        for (var sample = 0u; sample < SIDE; sample++) {
            let high = highs[sample][y];
            let low = lows[sample][y];
            let left = columns[sample][x];
            let right = columns[sample][x + HALF];
            left_high += outer(left, high);
            left_low += outer(left, low);
            right_high += outer(right, high);
            right_low += outer(right, low);
        }
        workgroupBarrier();
    }
    add_square(group.x, y * TILE + x, left_high, left_low);
    add_square(group.x, y * TILE + x + HALF, right_high, right_low);
}
