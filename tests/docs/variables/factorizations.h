extern sinter_context *ctx;
extern sinter_csr *matrix;
extern sinter_tensor b, x;
