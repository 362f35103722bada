// Ends a step: adds the input, updates h, and files [h; 1] in the history for the consumers.

struct Shape { units: u32, groups: u32, history_steps: u32, inputs: u32, leak: f32 }

@group(0) @binding(0) var<uniform> shape: Shape;
@group(0) @binding(1) var<storage> steps_begun: u32;
@group(0) @binding(2) var<storage> tape: Tape;
@group(0) @binding(3) var<storage> input: array<f32>;
@group(0) @binding(4) var<storage> drive: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> state: array<vec4f>;
@group(0) @binding(6) var<storage, read_write> history: array<vec4f>;

fn quartic(x: vec4f, c: array<f32, 5>) -> vec4f {
    return (((c[0] * x + c[1]) * x + c[2]) * x + c[3]) * x + c[4];
}

// The built-in tanh is NaN for large arguments on some devices, and coarse for small ones.
fn fitted_tanh(argument: vec4f) -> vec4f {
    let x = clamp(argument, vec4f(-TANH_LIMIT), vec4f(TANH_LIMIT));
    return x * quartic(x * x, TANH_NUMERATOR) / quartic(x * x, TANH_DENOMINATOR);
}

// W_in u + b.
fn input_term(unit: u32, segment: u32) -> f32 {
    let place = segment * tape.stride + steps_begun - 1u;
    if tape.width == 0u {
        return input[unit * INPUT_STRIDE + symbol_in(tape.words[place / 4u], place)];
    }
    let row = unit * (shape.inputs + 1u);
    var sum = input[row + shape.inputs];
    for (var column = 0u; column < shape.inputs; column++) {
        sum += input[row + column] * bitcast<f32>(tape.words[place * tape.width + column]);
    }
    return sum;
}

@compute @workgroup_size(4, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let unit = id.y;
    if unit > shape.units { return; }
    var feature = vec4f(1.0);
    if unit < shape.units {
        let index = at(id.z, shape.units, unit, id.x);
        let first = id.z * 16u + id.x * 4u;
        let inputs = vec4f(
            input_term(unit, first),
            input_term(unit, first + 1u),
            input_term(unit, first + 2u),
            input_term(unit, first + 3u),
        );
        feature = (1.0 - shape.leak) * state[index] + shape.leak * fitted_tanh(drive[index] + inputs);
        state[index] = feature;
    }
    if steps_begun > tape.warm_up {
        let slot = (steps_begun - 1u - tape.warm_up) % shape.history_steps;
        history[at(slot * shape.groups + id.z, shape.units + 1u, unit, id.x)] = feature;
    }
}
