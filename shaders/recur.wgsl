// Starts a step: drive = W h, less W's low-rank part.
//
// It also advances the clock, which it alone does not read. Every step is then the same list of
// dispatches, with nothing to upload between them.

struct Shape { units: u32 }

@group(0) @binding(0) var<uniform> shape: Shape;
@group(0) @binding(1) var<storage> starts: array<u32>;
@group(0) @binding(2) var<storage> sources: array<u32>;
@group(0) @binding(3) var<storage> strengths: array<f32>;
@group(0) @binding(4) var<storage> state: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> drive: array<vec4f>;
@group(0) @binding(6) var<storage, read_write> steps_begun: u32;

@compute @workgroup_size(4, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if all(id == vec3u()) { steps_begun += 1u; }
    if id.y >= shape.units { return; }
    var sum = vec4f();
    for (var k = starts[id.y]; k < starts[id.y + 1u]; k++) {
        sum += strengths[k] * state[at(id.z, shape.units, sources[k], id.x)];
    }
    drive[at(id.z, shape.units, id.y, id.x)] = sum;
}
