// One step, for a reservoir that has feedback or does not fit a workgroup's memory.

@group(0) @binding(8) var<storage> matrix: array<vec4f>;
@group(0) @binding(9) var<storage> feedback: array<vec4f>;

fn operand(index: u32) -> vec4f {
    return feedback[index];
}

fn previous(before: u32, unit: u32) -> vec4f {
    return history[before + unit];
}

fn advance(before: u32, after: u32, unit: u32, read: vec4u, fed_back: vec4f) {
    if unit < now.units { history[after + unit] = next_state(before, unit, read, fed_back); }
}

@compute @workgroup_size(SIDE, SIDE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) own: vec3u) {
    let quad = group.y * SIDE + own.y;
    let live = quad < now.quads && !has_ended(now, shape.slot, segments[quad][0]);
    let sums = product(group.x, own.xy, quad * shape.columns, live);
    if !live { return; }
    let before = state_before(now, shape.slot, quad);
    let after = state_at(now, shape.slot, quad);
    let read = read_at(quad, shape.slot);
    let unit = group.x * TILE + own.x;
    advance(before, after, unit, read, sums[0]);
    advance(before, after, unit + SIDE, read, sums[1]);
    advance(before, after, unit + 2u * SIDE, read, sums[2]);
    advance(before, after, unit + 3u * SIDE, read, sums[3]);
    if unit == 0u { history[after + now.units] = vec4(1.0); }
}
