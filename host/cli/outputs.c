#include "host/cli/outputs.h"

#include "host/cli/complain.h"
#include "host/cli/paths.h"
#include "host/cli/piped_input.h"

#include <sinter/matrix_market.h>

bool outputs_take_stdout(const options *chosen) {
    return output_takes_stdout(chosen->output) || output_takes_stdout(chosen->history);
}

static bool check_output(const options *chosen, const char *option, const char *path,
                         bool is_an_array) {
    if (!path)
        return true;
    if (chosen->json && output_takes_stdout(path))
        return REJECT("--json and %s %s cannot both use standard output", option, path);
    const input_files inputs = inputs_of(chosen);
    for (int i = 0; i < INPUT_COUNT; ++i)
        if (output_replaces_input(path, inputs.paths[i]))
            return REJECT("%s %s would replace an input file", option, path);
    return (output_takes_stdout(path) ||
            check_output_is_not_piped_in(chosen, option, path, is_an_array)) &&
           succeeded(sinter_mtx_check_writable(path));
}

bool outputs_check(const options *chosen) {
    if (output_takes_stdout(chosen->output) && output_takes_stdout(chosen->history))
        return REJECT("--output and --history cannot both use standard output");
    if (outputs_collide(chosen->output, chosen->history))
        return REJECT("--output %s and --history %s are the same file", chosen->output,
                      chosen->history);
    return check_output(chosen, "--output", chosen->output, true) &&
           check_output(chosen, "--history", chosen->history, false);
}
