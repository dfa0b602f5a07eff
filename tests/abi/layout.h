/* What the program from layout_program.awk prints its lines with. */
#ifndef SINTER_TESTS_ABI_LAYOUT_H
#define SINTER_TESTS_ABI_LAYOUT_H

#include <stddef.h>
#include <stdio.h>

#define TYPE(kind, type) \
    printf("%s %s: size %zu, alignment %zu\n", kind, #type, sizeof(type), _Alignof(type))

#define FIELD(type, name, declaration)                                                    \
    printf("field %s.%s: offset %zu, size %zu, %s\n", #type, #name, offsetof(type, name), \
           sizeof(((type *)NULL)->name), declaration)

#define CONSTANT(name) printf("constant %s: %lld\n", #name, (long long)(name))

#endif
