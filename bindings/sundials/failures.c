/* How a failure gets out of an operation that returns no error.

   NaN in the output reaches every norm that depends on it, on all ranks, so an integrator stops
   with a failure of its own. The cause waits in the family until the caller asks for it. */
#include "bindings/sundials/vector.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

sinter_status fail(sinter_status status, const char *format, ...) {
    char message[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return sinter_fail(status, message);
}

sinter_status attribute(const char *call, sinter_status status) {
    return status == SINTER_OK ? status : fail(status, "%s: %s", call, sinter_last_error());
}

sinter_status check_vector(const char *call, const char *name, N_Vector v) {
    if (is_sinter_vector(v))
        return SINTER_OK;
    return REFUSE("%s: %s is %s", call, name, v ? "not a Sinter vector" : "NULL");
}

static sinter_tensor blank; /* never written */

sinter_tensor *operand(family *kin, N_Vector v) {
    if (!is_sinter_vector(v))
        snprintf(kin->misfit, sizeof kin->misfit, "an operand is not a Sinter vector");
    else if (family_of(v)->ctx != kin->ctx)
        snprintf(kin->misfit, sizeof kin->misfit, "the operands belong to different contexts");
    else if (family_of(v)->local_length != kin->local_length) /* a length of 1 would broadcast */
        snprintf(kin->misfit, sizeof kin->misfit, "the operands have the lengths %lld and %lld",
                 (long long)kin->local_length, (long long)family_of(v)->local_length);
    else
        return &((vector *)v->content)->view;
    return &blank;
}

sinter_tensor *awaited_operand(family *kin, N_Vector v) {
    if (!sinter_context_is_recording(kin->ctx))
        return operand(kin, v);
    snprintf(kin->misfit, sizeof kin->misfit, "it waits for a result, so it cannot be recorded");
    return &blank;
}

int conclude(N_Vector self, const char *call, sinter_status status) {
    if (status == SINTER_OK)
        return FLAG_SUCCESS;
    family *kin = family_of(self);
    fail(status, "%s: %s", call, kin->misfit[0] ? kin->misfit : sinter_last_error());
    kin->misfit[0] = '\0';
    if (kin->failure == SINTER_OK) {
        kin->failure = status;
        snprintf(kin->message, sizeof kin->message, "%s", sinter_last_error());
    }
    const int flag = status == SINTER_INVALID_ARGUMENT ? FLAG_BAD_INPUT
                     : status == SINTER_OUT_OF_MEMORY  ? FLAG_OUT_OF_MEMORY
                                                       : FLAG_SINTER_FAILED;
    call_error_handlers(self->sunctx, call, flag);
    return flag;
}

/* Where a fill fails, so does every later call that reads the vector. */
void poison(int count, N_Vector *z) {
    for (int i = 0; i < count; ++i)
        if (is_sinter_vector(z[i]) && N_VGetTensor_Sinter(z[i])->data)
            sinter_fill(family_of(z[i])->ctx, sinter_real(NAN), N_VGetTensor_Sinter(z[i]));
}

int conclude_update(N_Vector self, const char *call, sinter_status status, int count,
                    N_Vector *outputs) {
    const int flag = conclude(self, call, status);
    if (flag != FLAG_SUCCESS)
        poison(count, outputs);
    return flag;
}

double conclude_reduction(N_Vector self, const char *call, sinter_status status,
                          const double *result) {
    return conclude(self, call, status) == FLAG_SUCCESS ? *result : NAN;
}

sinter_status N_VGetFailure_Sinter(N_Vector v) {
    TRY(check_vector(__func__, "v", v));
    family *kin = family_of(v);
    const sinter_status failure = kin->failure;
    kin->failure = SINTER_OK;
    return failure == SINTER_OK ? failure : sinter_fail(failure, kin->message);
}
