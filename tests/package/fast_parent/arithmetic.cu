// Each operation that fast math changes.
__global__ void arithmetic(float *x) {
    x[0] = x[1] / x[2];
    x[3] = sqrtf(x[4]);
    x[5] = x[6] * x[7] + x[8];
}
