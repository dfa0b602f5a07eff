/* Keeps the caller's compiler from changing a functor's bits. Whatever its command line says, it
   may not fuse a * b + c, reorder sums, or assume that values are finite. Where a compiler ignores
   that, the probe of descriptor.h notices.

   clang is told so between SINTER_STRICT_BEGIN and SINTER_STRICT_END, and gcc on each function: its
   pragmas cut short the macro that they stand in. */
#ifndef SINTER_FUNCTOR_STRICT_H
#define SINTER_FUNCTOR_STRICT_H

// clang-format off
#define SINTER_PRAGMA(...) _Pragma(#__VA_ARGS__)

#if defined(__clang__) && !defined(__CUDACC__)
#ifdef __FAST_MATH__ /* then clang fuses whatever a pragma says, except where an operation may trap */
#define SINTER_NO_LATE_FUSING SINTER_PRAGMA(clang fp exceptions(maytrap))
#else
#define SINTER_NO_LATE_FUSING
#endif
/* It also warns of each loop that branches too much to vectorize, and of a functor's name that
   hides one of the vocabulary. Neither is a fault. */
#define SINTER_STRICT_BEGIN                                                                   \
    SINTER_PRAGMA(float_control(precise, on, push))                                           \
    SINTER_PRAGMA(clang fp contract(off)) SINTER_NO_LATE_FUSING                               \
    SINTER_PRAGMA(clang diagnostic push) SINTER_PRAGMA(clang diagnostic ignored "-Wpass-failed") \
    SINTER_PRAGMA(clang diagnostic ignored "-Wshadow")
#define SINTER_STRICT_END SINTER_PRAGMA(clang diagnostic pop) SINTER_PRAGMA(float_control(pop))
#else
#define SINTER_STRICT_BEGIN
#define SINTER_STRICT_END
#endif

/* "no-fast-math" alone leaves gcc's x86 back end comparing as if there were no NaN. This has to
   follow the `optimize` attribute, which would undo it. */
#if defined(__x86_64__) && __FINITE_MATH_ONLY__
#define SINTER_IEEE_COMPARISONS __attribute__((target("ieee-fp")))
#else
#define SINTER_IEEE_COMPARISONS
#endif

/* gcc 12's SLP pass drops roundings and fuses complex products whatever else it is told. The library
   itself is built with these options throughout. */
#if !defined(__clang__) && !defined(SINTER_DEVICE_CODE) && !defined(SINTER_OPTIONS_ARE_STRICT)
#define SINTER_STRICT                                                                   \
    __attribute__((optimize("O3", "no-fast-math", "fp-contract=off", "no-trapping-math", \
                            "no-tree-slp-vectorize"))) SINTER_IEEE_COMPARISONS
#else
#define SINTER_STRICT
#endif
// clang-format on

#endif
