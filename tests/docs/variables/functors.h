extern sinter_context *ctx;
extern sinter_tensor square, x, force, velocity;
extern double dt, limit, result[3];
