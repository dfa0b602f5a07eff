/* A functor's source as strings, from which NVRTC makes its kernels. */
#ifndef SINTER_FUNCTOR_TEXT_H
#define SINTER_FUNCTOR_TEXT_H

#include <sinter/functor/hooks.h>

// clang-format off
#define SINTER_STRING(...) SINTER_STRING_(__VA_ARGS__)
#define SINTER_STRING_(...) #__VA_ARGS__
#define SINTER_SITES_TEXT(...)                                                                   \
    SINTER_STRING(SINTER_TEXT(0PRE, __VA_ARGS__)), SINTER_STRING(SINTER_TEXT(0STEP, __VA_ARGS__)), \
    SINTER_STRING(SINTER_TEXT(0POST, __VA_ARGS__)), SINTER_STRING(SINTER_TEXT(0FINISH, __VA_ARGS__))
#define SINTER_ROWS_TEXT(...)                                                                    \
    SINTER_STRING(SINTER_OPS(user, __VA_ARGS__)), SINTER_STRING(SINTER_TERMS(user, __VA_ARGS__)), \
    SINTER_STRING(SINTER_ROW_OPS(user, __VA_ARGS__)), ""
#define SINTER_FUNCTOR_TEXT(...)                                                                 \
    {SINTER_STRING(__VA_ARGS__),                                                                 \
     {SINTER_IF_ROWS(__VA_ARGS__)(SINTER_ROWS_TEXT, SINTER_SITES_TEXT)(__VA_ARGS__)}}
// clang-format on

#endif
