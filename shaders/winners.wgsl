// For each run of 27 scores, the index of the first largest.

struct Shape { runs: u32 }

@group(0) @binding(0) var<uniform> shape: Shape;
@group(0) @binding(1) var<storage> scores: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> winners: array<vec4f>;

@compute @workgroup_size(TILE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= shape.runs { return; }
    var best = scores[id.x * SYMBOLS];
    var winner = vec4f();
    for (var symbol = 1u; symbol < SYMBOLS; symbol++) {
        let score = scores[id.x * SYMBOLS + symbol];
        winner = select(winner, vec4f(f32(symbol)), score > best);
        best = max(best, score);
    }
    winners[id.x] = winner;
}
