#include "tests/reference/twins.h"

#include <sinter/functor.h>

// clang-format off
SINTER_FUNCTOR(my_axpy_sqnorm, scalars(a), reads(x), updates(y), sums(yy),
    op(y = mad(a, x, y); add_dot(yy, y, y);))

SINTER_FUNCTOR(my_heavy_quark, sites(length), reads(x, r), sums(xx, rr, h), state(sum xx, sum rr),
    pre(clear(&site->xx); clear(&site->rr);),
    op(add_dot(&site->xx, x, x); add_dot(&site->rr, r, r);),
    post(add_sum(xx, site->xx); add_sum(rr, site->rr);
         add_value(h, total(site->xx) == 0 ? 1 : total(site->rr) / total(site->xx));),
    finish(if (sites > 0) h /= sites;))
// clang-format on

static sinter_status call_twin_axpy(sinter_context *ctx, int64_t site, const sinter_scalar *scalars,
                                    sinter_tensor *vectors, double *result) {
    (void)site;
    return my_axpy_sqnorm(ctx, scalars[0], &vectors[0], &vectors[1], result);
}

static sinter_status call_twin_quark(sinter_context *ctx, int64_t site,
                                     const sinter_scalar *scalars, sinter_tensor *vectors,
                                     double *result) {
    (void)scalars;
    return my_heavy_quark(ctx, site, &vectors[0], &vectors[1], result);
}

functor_row twin_of(const char *name) {
    functor_row row = *functor_named(name);
    row.call = takes_site(&row) ? call_twin_quark : call_twin_axpy;
    return row;
}
