"""scripts/report, on a copy of the docs and on runs with known figures."""

import json
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).parents[2]


class Report(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copytree(ROOT / "docs", self.root / "docs")
        shutil.copy(ROOT / "README.md", self.root)
        self.results = json.loads((ROOT / "perf/results.json").read_text())

    def report(self, *options, text=None):
        path = self.root / "run.json"
        path.write_text(json.dumps(self.results) if text is None else text, "utf-8")
        command = [ROOT / "scripts/report", "--root", self.root, path, *options]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    def page(self):
        return (self.root / "docs/performance.md").read_text("utf-8")

    def test_the_docs_show_the_kept_run(self):
        done = subprocess.run([ROOT / "scripts/report", "--check"], check=False)
        self.assertEqual(done.returncode, 0)

    def test_figures_follow_the_run(self):
        rows = [row for row in self.results["results"] if row["group"] == "spmv"]
        for row, baseline in zip(rows, [50, 200, 400, 400], strict=True):
            row.update(sinter_us=100, baseline_us=baseline, bytes=3e8)
        self.assertEqual(self.report("--check").returncode, 1)
        self.assertNotIn("| 100 / 50.0 |", self.page())
        self.assertEqual(self.report().returncode, 0)
        self.assertIn("| cuSPARSE | 2.00 | 0.50 |", self.page())
        self.assertIn("| 7-point | 100 / 50.0 | 3.00 |", self.page())
        self.assertIn("| F64, n ≈ | 2¹⁰ | 2²⁰ | 2²⁶ |\n", self.page())
        self.assertIn(">2.00×<", (self.root / "docs/charts/headline.svg").read_text("utf-8"))
        self.assertEqual(self.report("--check").returncode, 0)

    def test_names_stay_text(self):
        name = self.results["device"] = "A|B <!-- end --> & <b>"
        self.assertEqual(self.report().returncode, 0)
        self.assertEqual(self.report("--check").returncode, 0)
        self.assertIn(r"| A\|B \<!-- end --\> \& \<b\> |", self.page())
        for chart in (self.root / "docs/charts").iterdir():
            self.assertIn(name, "".join(ElementTree.parse(chart).getroot().itertext()))

    def test_a_bad_run_is_named_and_changes_nothing(self):
        before = self.page()
        whole = json.dumps(self.results)
        for text, words in [
            (whole[:-9], "not the output of sinter-perf"),
            (whole.replace('"bytes"', '"other"'), "lacks the key 'bytes'"),
            (whole.replace('"qgemm.cpu"', '"other"'), "no case of qgemm.cpu"),
            (whole.replace('"sinter_us": ', '"sinter_us": -'), "not positive"),
        ]:
            done = self.report(text=text)
            self.assertEqual(done.returncode, 2)
            self.assertIn(words, done.stderr)
            self.assertEqual(self.page(), before)


if __name__ == "__main__":
    unittest.main()
