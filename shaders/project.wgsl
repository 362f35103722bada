// output = matrix · state, for some quads in some slots of the history, slot after slot.

struct Shape { rows: u32, columns: u32, first_quad: u32, quads: u32, first_slot: u32, slots: u32 }

@group(0) @binding(0) var<uniform> shape: Shape;
@group(0) @binding(1) var<uniform> now: Round;
@group(0) @binding(2) var<storage> history: array<vec4f>;
@group(0) @binding(3) var<storage> matrix: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> output: array<vec4f>;

fn operand(index: u32) -> vec4f {
    return history[index];
}

fn store(quad: u32, row: u32, sum: vec4f) {
    if row < shape.rows { output[quad * shape.rows + row] = sum; }
}

@compute @workgroup_size(SIDE, SIDE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) own: vec3u) {
    let quad = group.y * SIDE + own.y;
    let slot = quad / shape.quads;
    let first = state_at(now, shape.first_slot + slot, shape.first_quad + quad % shape.quads);
    let sums = product(group.x, own.xy, first, slot < shape.slots);
    if slot >= shape.slots { return; }
    let row = group.x * TILE + own.x;
    store(quad, row, sums[0]);
    store(quad, row + SIDE, sums[1]);
    store(quad, row + 2u * SIDE, sums[2]);
    store(quad, row + 3u * SIDE, sums[3]);
}
