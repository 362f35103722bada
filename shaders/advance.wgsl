// One step, for a reservoir that has feedback or does not fit a workgroup's memory.

@group(0) @binding(8) var<storage> matrix: array<vec4f>;
@group(0) @binding(9) var<storage> feedback: array<vec4f>;

fn operand(index: u32) -> vec4f {
    return feedback[index];
}

fn previous(quad: u32, unit: u32) -> vec4f {
    return history[state_before(now, shape.slot, quad) + unit];
}

fn advance(quad: u32, unit: u32, places: vec4i, fed_back: vec4f) {
    if unit >= now.units { return; }
    history[state_at(now, shape.slot, quad) + unit] = next_state(quad, unit, places, fed_back);
}

@compute @workgroup_size(SIDE, SIDE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) own: vec3u) {
    let quad = group.y * SIDE + own.y;
    let live = quad < now.quads && !has_ended(now, shape.slot, segments[quad][0]);
    let sums = product(group.x, own.xy, quad * shape.columns, live);
    if !live { return; }
    let places = places_at(quad, shape.slot);
    let unit = group.x * TILE + own.x;
    advance(quad, unit, places, sums[0]);
    advance(quad, unit + SIDE, places, sums[1]);
    advance(quad, unit + 2u * SIDE, places, sums[2]);
    advance(quad, unit + 3u * SIDE, places, sums[3]);
    if unit == 0u { history[state_at(now, shape.slot, quad) + now.units] = vec4(1.0); }
}
