// Adds a round's softmax losses to each segment's own sums, in the order of its steps. An invocation
// serves one quad at one sharpness.

struct Shape { first_quad: u32, quads: u32, rungs: u32 }
struct Loss { nats: vec4f, slope: vec4f }

@group(0) @binding(0) var<uniform> shape: Shape;
@group(0) @binding(4) var<storage> scores: array<vec4f>;
@group(0) @binding(5) var<storage> sharpnesses: array<f32>;
@group(0) @binding(6) var<storage, read_write> losses: array<Loss>;

@compute @workgroup_size(TILE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let quad = id.x / shape.rungs;
    if quad >= shape.quads { return; }
    let sharpness = sharpnesses[id.x % shape.rungs];
    var sums = losses[id.x];
    for (var slot = 0u; slot < now.slots; slot++) {
        let first = (slot * shape.quads + quad) * SYMBOLS;
        let next = symbols(places_at(shape.first_quad + quad, slot) + 1);
        var top = scores[first];
        for (var symbol = 1u; symbol < SYMBOLS; symbol++) { top = max(top, scores[first + symbol]); }
        var total = vec4f();
        var weighted = vec4f();
        var miss = vec4f();
        for (var symbol = 0u; symbol < SYMBOLS; symbol++) {
            let logit = (scores[first + symbol] - top) * sharpness;
            let odds = exp(logit);
            total += odds;
            weighted += odds * logit;
            miss = select(miss, -logit, next == vec4(symbol));
        }
        let mask = mask_at(shape.first_quad + quad, slot);
        sums.nats += mask * (miss + log(total));
        sums.slope += mask * (miss + weighted / total);
    }
    losses[id.x] = sums;
}
