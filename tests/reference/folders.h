#ifndef TESTS_REFERENCE_FOLDERS_H
#define TESTS_REFERENCE_FOLDERS_H

#include <stdbool.h>

/* With all that is in it. Links are not followed. */
bool remove_folder(const char *path);

#endif
