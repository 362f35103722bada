// The quadratic channel's pairwise products.

struct Shape { units: u32, pairs: u32 }

@group(0) @binding(0) var<uniform> shape: Shape;
@group(0) @binding(1) var<storage> pairs: array<vec2u>;
@group(0) @binding(2) var<storage> state: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> products: array<vec4f>;

@compute @workgroup_size(4, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.y >= shape.pairs { return; }
    let pair = pairs[id.y];
    products[at(id.z, shape.pairs, id.y, id.x)] =
        state[at(id.z, shape.units, pair.x, id.x)] * state[at(id.z, shape.units, pair.y, id.x)];
}
