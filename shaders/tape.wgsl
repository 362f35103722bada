// Reads the segments' texts or signals.

@group(0) @binding(1) var<uniform> now: Round;
@group(0) @binding(2) var<storage> segments: array<array<Segment, 4>>;
// A number in each word, or four symbols.
@group(0) @binding(3) var<storage> tape: array<u32>;

// A segment that has ended stays at its last step.
fn place(segment: Segment, step: i32) -> i32 {
    return segment.origin + min(step, segment.length - 1) * segment.width;
}

fn places_at(quad: u32, slot: u32) -> vec4i {
    let own = segments[quad];
    let step = now.first_step + i32(slot);
    return vec4(place(own[0], step), place(own[1], step), place(own[2], step), place(own[3], step));
}

// 1 for each segment that has not ended.
fn mask_at(quad: u32, slot: u32) -> vec4f {
    let own = segments[quad];
    let lengths = vec4(own[0].length, own[1].length, own[2].length, own[3].length);
    return vec4f(vec4(now.first_step + i32(slot)) < lengths);
}

fn words(at: vec4u) -> vec4u {
    return vec4(tape[at.x], tape[at.y], tape[at.z], tape[at.w]);
}

fn symbols(places: vec4i) -> vec4u {
    let at = vec4u(places);
    return (words(at >> vec4(2u)) >> ((at & vec4(3u)) * 8u)) & vec4(0xffu);
}
