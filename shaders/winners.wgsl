// For each run of 27 scores, the index of the first largest.

struct Shape { runs: u32 }

@group(0) @binding(0) var<uniform> shape: Shape;
@group(0) @binding(1) var<storage> scores: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> winners: array<vec4f>;

@compute @workgroup_size(4, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.y >= shape.runs { return; }
    let run = id.z * shape.runs + id.y;
    var best = scores[at(run, SYMBOLS, 0u, id.x)];
    var winner = vec4f();
    for (var symbol = 1u; symbol < SYMBOLS; symbol++) {
        let score = scores[at(run, SYMBOLS, symbol, id.x)];
        winner = select(winner, vec4f(f32(symbol)), score > best);
        best = max(best, score);
    }
    winners[at(id.z, shape.runs, id.y, id.x)] = winner;
}
