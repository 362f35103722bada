// The attention channel's mix of remembered values. A workgroup serves one group of segments, with
// a row of invocations for each slot of the window.

struct Shape { scale: f32 }

@group(0) @binding(0) var<uniform> shape: Shape;
@group(0) @binding(1) var<storage> steps_begun: u32;
// The newest state's query, key and value.
@group(0) @binding(2) var<storage> newest: array<vec4f>;
// A ring of keys and values.
@group(0) @binding(3) var<storage, read_write> memory: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> mixed: array<vec4f>;

var<workgroup> scores: array<array<vec4f, 4>, WINDOW>;

fn remembered(id: vec3u, slot: u32, row: u32) -> u32 {
    return at(id.z * WINDOW + slot, 2u * WIDTH, row, id.x);
}

@compute @workgroup_size(4, WINDOW)
fn main(@builtin(global_invocation_id) id: vec3u) {
    for (var row = id.y; row < 2u * WIDTH; row += WINDOW) {
        memory[remembered(id, (steps_begun - 1u) % WINDOW, row)] =
            newest[at(id.z, 3u * WIDTH, WIDTH + row, id.x)];
    }
    storageBarrier();

    var score = vec4f();
    for (var row = 0u; row < WIDTH; row++) {
        score += newest[at(id.z, 3u * WIDTH, row, id.x)] * memory[remembered(id, id.y, row)];
    }
    scores[id.y][id.x] = score * shape.scale;
    workgroupBarrier();

    let filled = min(steps_begun, WINDOW);
    var top = scores[0][id.x];
    for (var slot = 1u; slot < filled; slot++) {
        top = max(top, scores[slot][id.x]);
    }
    for (var row = id.y; row < WIDTH; row += WINDOW) {
        var total = vec4f();
        var sum = vec4f();
        for (var slot = 0u; slot < filled; slot++) {
            let share = exp(scores[slot][id.x] - top);
            total += share;
            sum += share * memory[remembered(id, slot, WIDTH + row)];
        }
        mixed[at(id.z, WIDTH, row, id.x)] = sum / total;
    }
}
