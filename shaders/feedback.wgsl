// What a step feeds back through a dense matrix: the blocks' mean state, the attention channel's
// mix, and the quadratic channel's products. Any of them may be 0 wide. A workgroup serves one quad.

struct Shape { slot: u32, means: u32, mixes: u32, products: u32 }

@group(0) @binding(0) var<uniform> shape: Shape;
@group(0) @binding(1) var<uniform> now: Round;
@group(0) @binding(2) var<storage> segments: array<array<Segment, 4>>;
@group(0) @binding(3) var<storage> history: array<vec4f>;
@group(0) @binding(4) var<storage> pairs: array<vec2u>;
// The newest state's query, key and value.
@group(0) @binding(5) var<storage> newest: array<vec4f>;
// For each quad, a ring of keys as [row][past], and one of values as [past][row].
@group(0) @binding(6) var<storage, read_write> memory: array<vec4f>;
@group(0) @binding(7) var<storage, read_write> feedback: array<vec4f>;

const SCORE_SCALE = 1.0 / sqrt(f32(WIDTH));

// Each sum is shared among several invocations.
var<workgroup> parts: array<vec4f, THREADS>;
var<workgroup> scores: array<vec4f, WINDOW>;
var<workgroup> shares: array<vec4f, WINDOW>;

fn joined(first: u32, stride: u32) -> vec4f {
    var sum = vec4f();
    for (var part = first; part < THREADS; part += stride) { sum += parts[part]; }
    return sum;
}

fn attend(quad: u32, thread: u32, output: u32) {
    let taken = u32(now.warm_up + now.first_step + i32(shape.slot));
    let filled = min(taken + 1u, WINDOW);
    let query = quad * 3u * WIDTH;
    let keys = quad * 2u * WIDTH * WINDOW;
    let values = keys + WIDTH * WINDOW;
    if thread < WIDTH {
        memory[keys + thread * WINDOW + taken % WINDOW] = newest[query + WIDTH + thread];
        memory[values + taken % WINDOW * WIDTH + thread] = newest[query + 2u * WIDTH + thread];
    }
    storageBarrier();

    var score = vec4f();
    let key = keys + thread % WINDOW;
    for (var row = thread / WINDOW; row < WIDTH; row += THREADS / WINDOW) {
        score += newest[query + row] * memory[key + row * WINDOW];
    }
    parts[thread] = score;
    workgroupBarrier();
    if thread < WINDOW { scores[thread] = joined(thread, WINDOW) * SCORE_SCALE; }
    workgroupBarrier();
    if thread < filled {
        var top = scores[0];
        for (var past = 1u; past < filled; past++) { top = max(top, scores[past]); }
        shares[thread] = exp(scores[thread] - top);
    }
    workgroupBarrier();

    var mixed = vec4f();
    let value = values + thread % WIDTH;
    for (var past = thread / WIDTH; past < filled; past += THREADS / WIDTH) {
        mixed += shares[past] * memory[value + past * WIDTH];
    }
    parts[thread] = mixed;
    workgroupBarrier();
    if thread < WIDTH {
        var total = vec4f();
        for (var past = 0u; past < filled; past++) { total += shares[past]; }
        feedback[output + thread] = joined(thread, WIDTH) / total;
    }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    if has_ended(now, shape.slot, segments[group.x][0]) { return; }
    let state = state_before(now, shape.slot, group.x);
    let output = group.x * (shape.means + shape.mixes + shape.products);
    if shape.mixes > 0u { attend(group.x, thread, output + shape.means); }
    for (var row = thread; row < shape.means; row += THREADS) {
        var sum = vec4f();
        for (var unit = row; unit < now.units; unit += shape.means) { sum += history[state + unit]; }
        feedback[output + row] = sum / f32(now.units / shape.means);
    }
    for (var row = thread; row < shape.products; row += THREADS) {
        let pair = state + pairs[row];
        feedback[output + shape.means + shape.mixes + row] = history[pair.x] * history[pair.y];
    }
}
