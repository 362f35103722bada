// A workgroup multiplies TILE rows of `matrix` with SIDE quads of the kernel's `operand`, taking
// SIDE columns at a time into its memory. Invocation (x, y) gets rows x + i SIDE of quad y.

var<workgroup> weights: array<array<vec4f, SIDE>, SIDE>;
// The padding keeps two quads' columns in different banks.
var<workgroup> values: array<array<vec4f, SIDE + 1u>, SIDE>;

// The quad's values begin at `first`. Unless it is `live`, the invocation only fetches weights.
fn product(tile: u32, own: vec2u, first: u32, live: bool) -> mat4x4f {
    let slabs = (shape.columns + SIDE - 1u) / SIDE;
    var sums = mat4x4f();
    var weight = vec4f();
    var value = vec4f();
    // A slab is fetched while the one before it is multiplied.
    for (var slab = 0u; slab <= slabs; slab++) {
        weights[own.y][own.x] = weight;
        values[own.y][own.x] = value;
        workgroupBarrier();
        let column = slab * SIDE + own.x;
        value = vec4f();
        if live && column < shape.columns { value = operand(first + column); }
        if slab < slabs { weight = matrix[((tile * slabs + slab) * SIDE + own.y) * SIDE + own.x]; }
        if live && slab > 0u {
            for (var k = 0u; k < SIDE; k += 4u) {
                sums += outer(values[own.y][k], weights[k][own.x]);
                sums += outer(values[own.y][k + 1u], weights[k + 1u][own.x]);
                sums += outer(values[own.y][k + 2u], weights[k + 2u][own.x]);
                sums += outer(values[own.y][k + 3u], weights[k + 3u][own.x]);
            }
        }
        workgroupBarrier();
    }
    return sums;
}
