extern sinter_context *ctx;
extern sinter_tensor x, row_sums;
