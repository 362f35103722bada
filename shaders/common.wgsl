// Put before every kernel, after the constants that it shares with the Rust code.
//
// A vec4 holds one value for each of four segments, a "quad". A matrix is laid out [quad][row].
// The history is a ring of such matrices, with [h; 1] for one step in each of its slots.

// One round of the ring. Steps count from the end of the warm-up.
struct Round { first_step: i32, warm_up: i32, slots: u32, quads: u32, units: u32 }

// Its step 0 lies at `origin` on the tape, in symbols or in numbers, and a step is `width` of those.
struct Segment { origin: i32, width: i32, length: i32 }

// A quad's first segment is its longest.
fn has_ended(now: Round, slot: u32, first: Segment) -> bool {
    return now.first_step + i32(slot) >= first.length;
}

fn state_at(now: Round, slot: u32, quad: u32) -> u32 {
    return (slot * now.quads + quad) * (now.units + 1u);
}

fn state_before(now: Round, slot: u32, quad: u32) -> u32 {
    return state_at(now, select(slot, now.slots, slot == 0u) - 1u, quad);
}

fn outer(values: vec4f, weights: vec4f) -> mat4x4f {
    return mat4x4f(values * weights.x, values * weights.y, values * weights.z, values * weights.w);
}
