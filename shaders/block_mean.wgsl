// The mean of the blocks' states, for mean-field coupling.

struct Shape { units: u32, width: u32 }

@group(0) @binding(0) var<uniform> shape: Shape;
@group(0) @binding(1) var<storage> state: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> mean: array<vec4f>;

@compute @workgroup_size(4, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.y >= shape.width { return; }
    var sum = vec4f();
    for (var unit = id.y; unit < shape.units; unit += shape.width) {
        sum += state[at(id.z, shape.units, unit, id.x)];
    }
    mean[at(id.z, shape.width, id.y, id.x)] = sum / f32(shape.units / shape.width);
}
