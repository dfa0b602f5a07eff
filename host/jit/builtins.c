#include "host/jit/builtins.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool load_beside(const char *nvrtc_path, int major, int minor) {
    const char *slash = strrchr(nvrtc_path, '/');
    if (!slash)
        return false;
    /* The toolkit's libnvrtc.alt has builtins of its own. */
    const char *variant = strstr(slash, ".alt.") ? ".alt" : "";
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%.*s/libnvrtc-builtins%s.so.%d.%d", (int)(slash - nvrtc_path),
                 nvrtc_path, variant, major, minor) >= (int)sizeof path)
        return false;
    void *builtins = dlopen(path, RTLD_LAZY | RTLD_NODELETE);
    if (builtins)
        dlclose(builtins);
    return builtins != NULL;
}

void load_builtins_beside(void *nvrtc, int major, int minor) {
    struct link_map *loaded;
    char link_target[PATH_MAX];
    if (dlinfo(nvrtc, RTLD_DI_LINKMAP, &loaded) == 0 &&
        !load_beside(loaded->l_name, major, minor) && realpath(loaded->l_name, link_target))
        load_beside(link_target, major, minor);
}
