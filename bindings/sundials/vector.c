/* Making, cloning and destroying vectors. */
#include "bindings/sundials/vector.h"

#include <stdlib.h>
#include <string.h>

/* ---- Families ---- */

static void free_family(family *kin) {
    if (kin && kin->one.data) /* this may end the context */
        sinter_tensor_free(kin->ctx, &kin->one);
    free(kin);
}

/* It goes with its last member. If it never gets one, the caller frees it, even after a failure. */
static sinter_status found_family(sinter_context *ctx, sunindextype local_length, family **made) {
    if (local_length < 0)
        return REFUSE("local_length is %lld, but must not be negative", (long long)local_length);
    family *kin = *made = calloc(1, sizeof *kin);
    if (!kin)
        return OUT_OF_HOST_MEMORY();
    kin->ctx = ctx;
    kin->local_length = local_length;
    kin->is_on_gpu = strncmp(sinter_context_device(ctx), "cuda", 4) == 0;
    TRY(sinter_tensor_alloc(ctx, SINTER_SUNREAL, 1, &(int64_t){1}, &kin->one));
    return sinter_fill(ctx, sinter_real(1), &kin->one);
}

static sinter_status find_global_length(family *kin) {
    double length = (double)kin->local_length;
    TRY(sinter_sum_over_ranks(kin->ctx, 1, &length));
    if (length > (sizeof(sunindextype) < sizeof(int64_t) ? INT32_MAX : 0x1p53))
        return REFUSE("the length over all ranks is %.0f, which is too much for a sunindextype",
                      length);
    kin->global_length = (sunindextype)length;
    return SINTER_OK;
}

/* ---- Members ---- */

static void destroy(N_Vector v) {
    if (!v)
        return;
    vector *self = v->content;
    if (self->owned) {
        sinter_tensor owned =
            sinter_vector(self->owned, SINTER_SUNREAL, self->family->local_length);
        sinter_tensor_free(self->family->ctx, &owned);
    }
    if (--self->family->members == 0)
        free_family(self->family);
    free(self);
    N_VFreeEmpty(v);
}

bool is_sinter_vector(N_Vector v) {
    return v && v->ops && v->ops->nvdestroy == destroy;
}

/* It has no operations yet. The caller destroys it, even after a failure. */
static sinter_status add_member(family *kin, SUNContext sunctx, bool has_data, N_Vector *made) {
    vector *self = malloc(sizeof *self);
    *made = self ? N_VNewEmpty(sunctx) : NULL;
    if (!*made) {
        free(self);
        return OUT_OF_HOST_MEMORY();
    }
    const int64_t length = kin->local_length;
    *self = (vector){kin, sinter_vector(NULL, SINTER_SUNREAL, length), NULL};
    (*made)->content = self;
    ++kin->members;
    if (has_data) {
        TRY(sinter_tensor_alloc(kin->ctx, SINTER_SUNREAL, 1, &length, &self->view));
        self->owned = self->view.data;
    }
    return SINTER_OK;
}

static sinter_status add_like(N_Vector model, bool has_data, N_Vector *made) {
    const sinter_status status = add_member(family_of(model), model->sunctx, has_data, made);
    if (status == SINTER_OK) {
        *(*made)->ops = *model->ops;
    } else {
        destroy(*made);
        *made = NULL;
    }
    return status;
}

sinter_status clone_vector(N_Vector model, N_Vector *clone) {
    return add_like(model, true, clone);
}

static N_Vector clone(N_Vector model) {
    N_Vector v;
    conclude(model, "N_VClone", add_like(model, true, &v));
    return v;
}

static N_Vector clone_empty(N_Vector model) {
    N_Vector v;
    conclude(model, "N_VCloneEmpty", add_like(model, false, &v));
    return v;
}

static N_Vector_ID get_id(N_Vector v) {
    (void)v;
    return SUNDIALS_NVEC_CUSTOM;
}

static sunindextype get_length(N_Vector v) {
    return family_of(v)->global_length;
}

static sunindextype get_local_length(N_Vector v) {
    return family_of(v)->local_length;
}

static communicator get_communicator(N_Vector v) {
    return communicator_of(family_of(v)->ctx);
}

static void get_space(N_Vector v, sunindextype *reals, sunindextype *integers) {
    *reals = family_of(v)->global_length;
    *integers = 2 * sinter_context_rank_count(family_of(v)->ctx);
}

static void attach_operations(N_Vector v) {
    N_Vector_Ops ops = v->ops;
    ops->nvgetvectorid = get_id;
    ops->nvclone = clone;
    ops->nvcloneempty = clone_empty;
    ops->nvdestroy = destroy;
    ops->nvspace = get_space;
    ops->nvgetcommunicator = get_communicator;
    ops->nvgetlength = get_length;
    ops->nvgetlocallength = get_local_length;
    attach_data_access(ops, family_of(v)->is_on_gpu);
    attach_updates(ops);
    attach_reductions(ops);
    attach_constraints(ops);
    attach_fused_operations(ops, true);
}

/* ---- Constructors ---- */

typedef enum data_source { NO_DATA, OWN_DATA, CALLERS_DATA } data_source;

typedef struct request {
    sinter_context *ctx;
    sunindextype local_length;
    SUNContext sunctx;
    data_source source;
    sunrealtype *data;
} request;

/* Reading an element shows whether the array is in the context's memory. */
static sinter_status adopt(N_Vector v, sunrealtype *data) {
    const family *kin = family_of(v);
    const sinter_tensor first = sinter_vector(data, SINTER_SUNREAL, kin->local_length > 0);
    N_VGetTensor_Sinter(v)->data = data;
    return attribute("data", sinter_download(kin->ctx, &first, &(sunrealtype){0}));
}

static sinter_status make_own_part(request asked, family **kin, N_Vector *v) {
    if (!asked.sunctx)
        return REFUSE("sunctx is NULL");
    if (asked.source == CALLERS_DATA && !asked.data && asked.local_length > 0)
        return REFUSE("data is NULL, but local_length is %lld", (long long)asked.local_length);
    TRY(found_family(asked.ctx, asked.local_length, kin));
    TRY(add_member(*kin, asked.sunctx, asked.source == OWN_DATA, v));
    attach_operations(*v);
    return asked.source == CALLERS_DATA ? adopt(*v, asked.data) : SINTER_OK;
}

static sinter_status make_on_all_ranks(request asked, family **kin, N_Vector *v) {
    if (!asked.ctx)
        return REFUSE("ctx is NULL");
    TRY(agree(asked.ctx, make_own_part(asked, kin, v)));
    return find_global_length(*kin);
}

static N_Vector construct(const char *call, request asked) {
    family *kin = NULL;
    N_Vector v = NULL;
    if (attribute(call, make_on_all_ranks(asked, &kin, &v)) == SINTER_OK)
        return v;
    if (v)
        destroy(v);
    else
        free_family(kin);
    return NULL;
}

N_Vector N_VNew_Sinter(sinter_context *ctx, sunindextype local_length, SUNContext sunctx) {
    return construct(__func__, (request){ctx, local_length, sunctx, OWN_DATA, NULL});
}

N_Vector N_VNewEmpty_Sinter(sinter_context *ctx, sunindextype local_length, SUNContext sunctx) {
    return construct(__func__, (request){ctx, local_length, sunctx, NO_DATA, NULL});
}

N_Vector N_VMake_Sinter(sinter_context *ctx, sunindextype local_length, sunrealtype *data,
                        SUNContext sunctx) {
    return construct(__func__, (request){ctx, local_length, sunctx, CALLERS_DATA, data});
}

sinter_context *N_VGetContext_Sinter(N_Vector v) {
    return check_vector(__func__, "v", v) == SINTER_OK ? family_of(v)->ctx : NULL;
}

sinter_tensor *N_VGetTensor_Sinter(N_Vector v) {
    return check_vector(__func__, "v", v) == SINTER_OK ? &((vector *)v->content)->view : NULL;
}

sinter_status N_VEnableFusedOps_Sinter(N_Vector v, sunbooleantype is_on) {
    TRY(check_vector(__func__, "v", v));
    attach_fused_operations(v->ops, is_on);
    return SINTER_OK;
}
