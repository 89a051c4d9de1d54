// The algorithms of kernels.rs, with no checks. Each launch has exactly as many items as it needs.
#pragma OPENCL FP_CONTRACT OFF

#define IN(type) global const type *restrict
#define OUT(type) global type *restrict

kernel void saxpy(OUT(float) y, IN(float) x, float a) {
    size_t i = get_global_id(0);
    y[i] += a * x[i];
}

kernel void stencil(OUT(float) y, IN(float) x, int n) {
    int column = get_global_id(0), row = get_global_id(1), i = row * n + column;
    bool is_inside = column > 0 && row > 0 && column + 1 < n && row + 1 < n;
    y[i] = is_inside ? x[i - n] + x[i + n] + x[i - 1] + x[i + 1] - 4 * x[i] : 0;
}

kernel void nbody(OUT(float4) pull, IN(float4) bodies, int n) {
    float4 own = bodies[get_global_id(0)], sum = 0;
    for (int j = 0; j < n; j++) {
        float4 body = bodies[j], gap = body - own;
        float square = gap.x * gap.x + gap.y * gap.y + gap.z * gap.z + 0.01f;
        sum += gap * (body.w / (square * sqrt(square)));
    }
    pull[get_global_id(0)] = sum;
}

kernel void naive_matmul(OUT(float) c, IN(float) a, IN(float) b, int n) {
    int column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}

kernel void sparse(OUT(float) y, IN(uint) starts, IN(uint) columns, IN(float) entries, IN(float) x) {
    size_t row = get_global_id(0);
    float sum = 0;
    for (int k = starts[row], end = starts[row + 1]; k < end; k++) sum += entries[k] * x[columns[k]];
    y[row] = sum;
}

kernel __attribute__((reqd_work_group_size(32, 8, 1)))
void transpose(OUT(float) y, IN(float) x, int n) {
    local float tile[32][33];
    int i = get_local_id(0), j = get_local_id(1), left = 32 * get_group_id(0), top = 32 * get_group_id(1);
    #pragma unroll
    for (int k = 0; k < 32; k += 8) tile[j + k][i] = x[(left + j + k) * n + top + i];
    barrier(CLK_LOCAL_MEM_FENCE);
    #pragma unroll
    for (int k = 0; k < 32; k += 8) y[(top + j + k) * n + left + i] = tile[i][j + k];
}

kernel void mandelbrot(OUT(uint) out, int n, float step) {
    int column = get_global_id(0), row = get_global_id(1);
    float cx = column * step - 2, cy = row * step - 1.5f, x = cx, y = cy;
    uint steps = 0;
    for (; steps < 256 && x * x + y * y <= 4; steps++) {
        float next = x * x - y * y + cx;
        y = 2 * x * y + cy, x = next;
    }
    out[row * n + column] = steps;
}

kernel void hash(OUT(uint) digest) {
    uint w[16] = {get_global_id(0), 0x80000000, [15] = 32};
    uint a = 0x67452301, b = 0xefcdab89, c = 0x98badcfe, d = 0x10325476, e = 0xc3d2e1f0;
    #pragma unroll
    for (int t = 0; t < 80; t++) {
        if (t >= 16) w[t & 15] = rotate(w[(t - 3) & 15] ^ w[(t - 8) & 15] ^ w[(t - 14) & 15] ^ w[t & 15], 1u);
        uint mixed = t < 20   ? bitselect(d, c, b) + 0x5a827999
                     : t < 40 ? (b ^ c ^ d) + 0x6ed9eba1
                     : t < 60 ? bitselect(b, c, b ^ d) + 0x8f1bbcdc
                              : (b ^ c ^ d) + 0xca62c1d6;
        uint next = rotate(a, 5u) + mixed + e + w[t & 15];
        e = d, d = c, c = rotate(b, 30u), b = a, a = next;
    }
    digest[get_global_id(0)] = a + 0x67452301;
}
