#include "host/context/gpu_presence.h"

#include "host/cuda/backend.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Users hide them with "" or -1, and Slurm with NoDevFiles. */
static bool all_are_hidden(void) {
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    return visible && (!*visible || *visible == '-' || strcmp(visible, "NoDevFiles") == 0);
}

/* NVIDIA is vendor 10DE, and makes bridges and sound devices too. Class 03 is a GPU. */
static bool describes_a_gpu(const char *modalias_path) {
    char text[128] = "";
    const int file = open(modalias_path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    const bool was_read = read(file, text, sizeof text - 1) > 0;
    close(file);
    return was_read && fnmatch("pci:v000010DE*bc03*", text, 0) == 0;
}

static bool any_file(const char *pattern, bool (*passes)(const char *path)) {
    glob_t files = {0};
    bool found = false;
    if (glob(pattern, GLOB_NOSORT, NULL, &files) == 0)
        for (size_t f = 0; f < files.gl_pathc && !found; ++f)
            found = !passes || passes(files.gl_pathv[f]);
    globfree(&files);
    return found;
}

/* A sandbox may have the driver's files and no bus, and a machine with no driver only the bus. */
bool gpu_is_present(void) {
    return !all_are_hidden() && (cuda_device_count() > 0 || any_file("/dev/nvidia[0-9]*", NULL) ||
                                 any_file("/sys/bus/pci/devices/*/modalias", describes_a_gpu));
}
