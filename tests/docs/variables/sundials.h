#include <sinter/sundials.h>

extern sinter_context *ctx;
extern SUNContext sunctx;
extern sunindextype length;
extern const sunrealtype *start;
extern void *cvode;
int right_hand_side(sunrealtype t, N_Vector y, N_Vector ydot, void *user);
