// One unit's step. The kernel supplies `previous`, which reads the state at `before` in the history.

struct Shape { leak: f32, inputs: u32, slot: u32, columns: u32 }
struct Wire { source: u32, strength: f32 }

@group(0) @binding(0) var<uniform> shape: Shape;
// [symbol][unit], or [input][unit] with the biases last.
@group(0) @binding(4) var<storage> input: array<f32>;
// The wires into SIDE units are interleaved, so that neighbouring invocations read neighbours.
@group(0) @binding(5) var<storage> starts: array<u32>;
@group(0) @binding(6) var<storage> wires: array<Wire>;
@group(0) @binding(7) var<storage, read_write> history: array<vec4f>;

fn quartic(x: vec4f, c: array<f32, 5>) -> vec4f {
    return (((c[0] * x + c[1]) * x + c[2]) * x + c[3]) * x + c[4];
}

// The built-in tanh is NaN for large arguments on some devices, and coarse for small ones.
fn fitted_tanh(argument: vec4f) -> vec4f {
    let x = clamp(argument, vec4f(-TANH_LIMIT), vec4f(TANH_LIMIT));
    return x * quartic(x * x, TANH_NUMERATOR) / quartic(x * x, TANH_DENOMINATOR);
}

// Each segment's symbol, or the place of its numbers.
fn read_at(quad: u32, slot: u32) -> vec4u {
    let places = places_at(quad, slot);
    return select(vec4u(places), symbols(places), shape.inputs == 0u);
}

// W_in u + b.
fn input_term(unit: u32, read: vec4u) -> vec4f {
    if shape.inputs == 0u {
        let at = read * now.units + unit;
        return vec4(input[at.x], input[at.y], input[at.z], input[at.w]);
    }
    var sum = vec4(input[shape.inputs * now.units + unit]);
    for (var column = 0u; column < shape.inputs; column++) {
        sum += input[column * now.units + unit] * bitcast<vec4f>(words(read + column));
    }
    return sum;
}

fn next_state(before: u32, unit: u32, read: vec4u, fed_back: vec4f) -> vec4f {
    var drive = input_term(unit, read);
    let end = starts[unit / SIDE + 1u];
    for (var k = starts[unit / SIDE] + unit % SIDE; k < end; k += SIDE) {
        let wire = wires[k];
        drive += wire.strength * previous(before, wire.source);
    }
    return (1.0 - shape.leak) * previous(before, unit) + shape.leak * fitted_tanh(drive + fed_back);
}
