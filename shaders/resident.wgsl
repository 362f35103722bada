// A whole round of steps. A workgroup serves one quad, whose state it keeps in its own memory.

const STRIDE = min(ROOM, THREADS);

var<workgroup> state: array<vec4f, ROOM>;

fn previous(before: u32, unit: u32) -> vec4f {
    return state[unit];
}

@compute @workgroup_size(STRIDE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let quad = group.x;
    for (var slot = u32(max(0, -now.warm_up - now.first_step)); slot < now.slots; slot++) {
        if has_ended(now, slot, segments[quad][0]) { return; }
        let before = state_before(now, slot, quad);
        let after = state_at(now, slot, quad);
        // Each invocation reads back only what it wrote itself.
        for (var unit = thread; unit < now.units; unit += STRIDE) {
            state[unit] = history[before + unit];
        }
        let read = read_at(quad, slot);
        workgroupBarrier();
        for (var unit = thread; unit < now.units; unit += STRIDE) {
            history[after + unit] = next_state(before, unit, read, vec4f());
        }
        if thread == 0u { history[after + now.units] = vec4(1.0); }
        workgroupBarrier();
    }
}
