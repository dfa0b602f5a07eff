"""Gives check_layers.py small trees, each with one kind of fault."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).with_name("check_layers.py")

SOUND = {
    "include/sinter/slice.h": "#include <stdint.h>",
    "device/slice/formulas/plan.h": "#include <sinter/slice.h>",
    "device/slice/launchers.h": '#include "device/slice/formulas/plan.h"',
    "host/core/view.h": "",
    "host/cpu/slice/copy.h": '#include "device/slice/formulas/plan.h"',
    "host/cpu/backend.h": '#include "host/cpu/slice/copy.h"',
    "host/cuda/copy.c": '#include "device/slice/launchers.h"',
    "host/slice/copy.h": '#include "host/core/view.h"',
    "host/cli/main.c": "#include <sinter/slice.h>",
}


def check(changes):
    with tempfile.TemporaryDirectory() as folder:
        for name, text in (SOUND | changes).items():
            path = Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text + "\n")
        run = subprocess.run([sys.executable, SCRIPT, folder], capture_output=True, text=True)
    return run.returncode, run.stderr


class Layers(unittest.TestCase):
    def refuses(self, name, text, message):
        status, output = check({name: text})
        self.assertEqual(status, 1)
        self.assertIn(message, output)
        self.assertEqual(len(output.splitlines()), 1, output)

    def test_a_sound_tree_passes(self):
        self.assertEqual(check({}), (0, ""))

    def test_an_include_from_above_is_named_with_its_line(self):
        for spelling in ('#include "host/slice/copy.h"', "  # include <host/slice/copy.h>"):
            self.refuses(
                "host/core/view.h",
                "\n" + spelling,
                "host/core/view.h:2: includes host/slice/copy.h, but host/slice is above host/core",
            )

    def test_a_cycle_within_a_layer(self):
        self.refuses("host/cpu/slice/copy.c", '#include "host/cpu/backend.h"', "each other")

    def test_a_path_that_could_hide_its_layer(self):
        for path in ("view.h", "../slice/copy.h", "host/core/../slice/copy.h", "tests/hold.h"):
            self.refuses("host/core/view.c", f'#include "{path}"', "not a path from the root")

    def test_a_program_that_reaches_inside(self):
        self.refuses("host/cli/main.c", '#include "host/core/view.h"', "only the public API")

    def test_cuda_in_what_the_cpu_compiles(self):
        self.refuses("host/slice/copy.c", '#include "device/slice/launchers.h"', "needs CUDA")

    def test_a_folder_in_no_layer(self):
        self.refuses("host/ops/any.c", "", "host/ops is in no layer")

    def test_a_feature_under_another_name(self):
        self.refuses("device/qgemm/hopper.cu", "", "there is no host/qgemm")


if __name__ == "__main__":
    unittest.main()
