// output = matrix · input, or output += matrix · input. An invocation does one panel of 8 rows.

struct Shape { rows: u32, columns: u32, input_rows: u32, adds: u32 }

@group(0) @binding(0) var<uniform> shape: Shape;
@group(0) @binding(1) var<storage> panels: array<array<vec4f, 2>>;
@group(0) @binding(2) var<storage> input: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> output: array<vec4f>;

fn outer(values: vec4f, weights: vec4f) -> mat4x4f {
    return mat4x4f(values * weights.x, values * weights.y, values * weights.z, values * weights.w);
}

fn store(id: vec3u, offset: u32, sum: vec4f) {
    let row = id.y * 8u + offset;
    if row >= shape.rows { return; }
    let index = at(id.z, shape.rows, row, id.x);
    output[index] = select(sum, output[index] + sum, shape.adds != 0u);
}

@compute @workgroup_size(4, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.y * 8u >= shape.rows { return; }
    var upper = mat4x4f();
    var lower = mat4x4f();
    for (var column = 0u; column < shape.columns; column++) {
        let values = input[at(id.z, shape.input_rows, column, id.x)];
        let weights = panels[id.y * shape.columns + column];
        upper += outer(values, weights[0]);
        lower += outer(values, weights[1]);
    }
    for (var row = 0u; row < 4u; row++) {
        store(id, row, upper[row]);
        store(id, row + 4u, lower[row]);
    }
}
