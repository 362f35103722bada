// Adds the samples' products to one stripe of the moments, a 4 × 4 tile to an invocation.
//
// The sums are exact, as on the CPU. An i32 has room for 511 products, so every 256 samples it is
// emptied into a pair that holds the low 16 bits and the rest. That is good for 33 million samples,
// and the largest batch has 26 million: 64 groups of segments 25,000 characters long.

struct Shape { quads: u32, samples: u32, first_row: u32, rows: u32, columns: u32 }
struct Sums { high: array<vec4i, 4>, low: array<vec4i, 4> }

@group(0) @binding(0) var<uniform> shape: Shape;
@group(0) @binding(1) var<storage> samples: array<vec4i>;
@group(0) @binding(2) var<storage, read_write> tiles: array<Sums>;

@compute @workgroup_size(4, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let row = shape.first_row + id.y;
    if id.y >= shape.rows || id.x >= shape.columns || id.x > row { return; }
    var sums = tiles[id.y * shape.columns + id.x];
    for (var first = 0u; first < shape.samples; first += 256u) {
        var part = array<vec4i, 4>();
        for (var sample = first; sample < min(first + 256u, shape.samples); sample++) {
            let left = samples[sample * shape.quads + row];
            let right = samples[sample * shape.quads + id.x];
            part[0] += left.x * right;
            part[1] += left.y * right;
            part[2] += left.z * right;
            part[3] += left.w * right;
        }
        for (var i = 0u; i < 4u; i++) {
            let total = sums.low[i] + part[i];
            sums.high[i] += total >> vec4u(16u);
            sums.low[i] = total & vec4i(0xffff);
        }
    }
    tiles[id.y * shape.columns + id.x] = sums;
}
