extern sinter_context *ctx;
extern sinter_csr_arrays a;
extern sinter_tensor b, x;
