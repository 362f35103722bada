// A whole round of steps. A workgroup serves one quad, whose state it keeps in its own memory.

var<workgroup> state: array<vec4f, RESIDENT_UNITS>;

fn previous(quad: u32, unit: u32) -> vec4f {
    return state[unit];
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let quad = group.x;
    for (var slot = u32(max(0, -now.warm_up - now.first_step)); slot < now.slots; slot++) {
        if has_ended(now, slot, segments[quad][0]) { return; }
        // Each invocation reads back only what it wrote itself.
        for (var unit = thread; unit < now.units; unit += THREADS) {
            state[unit] = history[state_before(now, slot, quad) + unit];
        }
        let places = places_at(quad, slot);
        let first = state_at(now, slot, quad);
        workgroupBarrier();
        for (var unit = thread; unit < now.units; unit += THREADS) {
            history[first + unit] = next_state(quad, unit, places, vec4f());
        }
        if thread == 0u { history[first + now.units] = vec4(1.0); }
        workgroupBarrier();
    }
}
