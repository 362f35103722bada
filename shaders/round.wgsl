// Turns the history into fixed-point samples, [sample][variable], with the one-hot targets after
// the features. Padding becomes zeros. An invocation writes four variables of one sample.

struct Shape { features: u32, targets: u32, groups: u32, history_steps: u32 }

@group(0) @binding(0) var<uniform> shape: Shape;
@group(0) @binding(1) var<storage> steps_begun: u32;
@group(0) @binding(2) var<storage> text: Tape;
@group(0) @binding(3) var<storage> offsets: array<i32>;
@group(0) @binding(4) var<storage> history: array<f32>;
@group(0) @binding(5) var<storage, read_write> samples: array<vec4i>;

fn value(variable: u32, sample: u32, place: u32) -> f32 {
    if variable < shape.features {
        return history[(sample / 16u * shape.features + variable) * 16u + sample % 16u];
    }
    let target_index = variable - shape.features;
    if target_index >= shape.targets { return 0.0; }
    let source = u32(i32(text.warm_up + place) + offsets[target_index / SYMBOLS]);
    return f32(symbol_in(text.words[source / 4u], source) == target_index % SYMBOLS);
}

@compute @workgroup_size(4, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let quads = (shape.features + shape.targets + 3u) / 4u;
    if id.x >= quads { return; }
    let sample = id.y;
    let segments = shape.groups * 16u;
    let first_step = (steps_begun - 1u - text.warm_up) / shape.history_steps * shape.history_steps;
    let own_step = first_step + sample / segments;
    let segment = sample % segments;

    var values = vec4f();
    if own_step < text.length && segment * text.length + own_step < text.samples {
        for (var i = 0u; i < 4u; i++) {
            values[i] = value(id.x * 4u + i, sample, segment * text.stride + own_step);
        }
    }
    samples[sample * quads + id.x] = vec4i(round(values * FIXED_SCALE));
}
