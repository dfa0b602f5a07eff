/* The library's own macro is not installed. It takes the same clauses. */
#define BUILTIN_FUNCTOR SINTER_FUNCTOR
