"""scripts/report, on a copy of the docs and on runs with known figures."""

import json
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).parents[2]


def case(group, name, own, baseline):
    times = {"sinter_us": own, "baseline_us": baseline}
    return {"group": group, "case": name, "baseline": "a peer", "bytes": 0} | times


def ranks_run(count, commit="abc1234"):
    """As from sinter-perf-mpi, with times that scale perfectly."""
    on = f"on {count} rank{'s' * (count > 1)}"
    cg = "ranks.cg.cpu" if count in (1, 4, 16) else "ranks.cg.other.cpu"
    results = [
        case("ranks.dot.cpu", f"64 elements {on}", 2, 1),
        case(cg, f"poisson 32 {on}", 3200 / count, 1600 / count),
        case("ranks.pipecg.cpu", f"poisson 32 {on}", 4800 / count, 1600 / count),
        case(cg, f"poisson 128 {on}", 16000 / count, 32000 / count),
    ]
    return {"device": "one thread", "cpu": "some cores", "commit": commit, "results": results}


def solver(setup_ms, solve_ms, iterations, history=()):
    times = {"setup_us": setup_ms * 1000, "solve_us": solve_ms * 1000, "iterations": iterations}
    return {"settings": "a|b", "levels": 4, "complexity": 1.5, "history": list(history)} | times


def solve_case(group, own, baseline, **solvers):
    details = {"rows": 4096, "matrix_bytes": 9, "peak_over_matrix": 3.25, "solvers": solvers}
    return case(group, "jumps 16", own, baseline) | {"details": details}


def whole_solves():
    own = solver(10, 20, 25, [[0, 1], [25, 1e-8]])
    hypre = solver(60, 30, 17, [[0, 1], [17, 2e-9]])
    jacobi = solver(1, 900, 6000, [[0, 1], [10, 40], [6000, 1e-8]])
    defaults = solver(1, 44, 70)
    return [
        solve_case("amg.total", 30, 90, sinter=own, hypre=hypre),
        solve_case("amg.solve", 20, 30, sinter=own, hypre=hypre),
        solve_case("amg.refresh", 2, 10, sinter=solver(2, 20, 26), first=own),
        solve_case("solve.auto", 1, 2, sinter=defaults, hypre=hypre, jacobi=jacobi, multigrid=own),
        solve_case("amg.scaling", 30, 15, sinter=own),
        solve_case("amg.cpu", 30, 90, sinter=own, hypre=hypre),
    ]


def factor_case(group, own_ms, baseline_ms, setup_ms=7):
    own = {"settings": "lu", "setup_us": 3000, "entries": 12000}
    peer = {"settings": "a|b", "setup_us": setup_ms * 1000, "entries": 15000}
    details = {"rows": 4096, "own_factors": own, "baseline_factors": peer}
    return case(group, "box 16", own_ms * 1000, baseline_ms * 1000) | {"details": details}


def factorizations():
    return [
        factor_case("ilu", 2, 5),
        factor_case("ilu.chain", 40, 4),
        factor_case("lu.cpu", 0.5, 0.4, setup_ms=0),
        factor_case("lu.scale", 800, 1200, setup_ms=0),
    ]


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

    def report_files(self, *runs):
        paths = [self.root / f"part{number}.json" for number in range(len(runs))]
        for path, run in zip(paths, runs, strict=True):
            path.write_text(json.dumps(run), "utf-8")
        command = [ROOT / "scripts/report", "--root", self.root, *paths]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    def section(self, heading):
        return self.page().split(f"## {heading}\n")[1].split("\n## ")[0]

    def page(self):
        return (self.root / "docs/performance.md").read_text("utf-8")

    def chart(self, name):
        return "".join(
            ElementTree.parse(self.root / f"docs/charts/{name}.svg").getroot().itertext()
        )

    def replace_groups(self, examples, rows):
        groups = {row["group"] for row in examples}
        others = [row for row in self.results["results"] if row["group"] not in groups]
        self.results["results"] = others + rows

    def replace_solves(self, rows):
        self.replace_groups(whole_solves(), rows)

    def replace_factorizations(self, rows):
        self.replace_groups(factorizations(), rows)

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
        self.replace_solves(whole_solves())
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

    def test_a_run_may_come_in_parts(self):
        self.assertEqual(self.report().returncode, 0)
        whole, rows = self.page(), self.results["results"]
        outdated = rows[99] | {"sinter_us": 1}
        parts = [self.results | {"results": part} for part in ([*rows[:99], outdated], rows[99:])]
        self.assertEqual(self.report_files(*parts).returncode, 0)
        self.assertEqual(self.page(), whole)
        self.assertEqual(json.loads((self.root / "perf/results.json").read_text()), self.results)

    def test_parts_must_share_their_machine_and_commit(self):
        before = self.page()
        for runs, words in [
            ([self.results, self.results | {"device": "another"}], "differ in their device"),
            ([self.results, ranks_run(1), ranks_run(4, "fff0000")], "abc1234 and fff0000"),
        ]:
            done = self.report_files(*runs)
            self.assertEqual(done.returncode, 2)
            self.assertIn(words, done.stderr)
            self.assertEqual(self.page(), before)

    def test_ranks_get_a_column_for_each_count(self):
        done = self.report_files(ranks_run(16), self.results, ranks_run(2), ranks_run(1))
        self.assertEqual(done.returncode, 0)
        for line in [
            "| some cores | abc1234 | 1.00, 0.50 |",
            "| Ranks | 1 | 2 | 16 |",
            "| CG, 32³ | 3200 / 1600 | 1600 / 800 | 200 / 100 |",
            "| Pipelined CG, 32³ | 4800 / 1600 | 2400 / 800 | 300 / 100 |",
            "| Dot product, 64 elements | 2.00 / 1.00 | 2.00 / 1.00 | 2.00 / 1.00 |",
        ]:
            self.assertIn(line, self.section("Many ranks"))

    def test_multigrid_on_ranks_gets_a_table_of_its_own(self):
        sides = {"sinter": solver(10, 20, 25), "hypre": solver(60, 30, 17)}
        run = ranks_run(4)
        run["results"].append(
            solve_case("ranks.amg.cpu", 30, 90, **sides) | {"case": "jumps 16 on 4 ranks"}
        )
        self.assertEqual(self.report_files(self.results, run).returncode, 0)
        for words in ["| 1.00, 0.50 | 3.00, 3.00 |", "on 4 ranks | 10.0 / 60.0 | 20.0 / 30.0 |"]:
            self.assertIn(words, self.section("Many ranks"))

    def test_bindings_have_runs_of_their_own(self):
        machine = {"device": "a card", "cpu": "some cores", "commit": "abc1234"}
        calls = [
            case("python.calls", "numpy cpu dot", 1.75, 0.25),
            case("python.calls", "torch cuda dot out", 5, 3),
        ]
        counts = {"steps": 17, "iterations": 40, "baseline_steps": 18, "baseline_iterations": 41}
        gmres = {"us": 3000, "steps": 16, "iterations": 39}
        details = counts | {"baseline_settings": "its best", "sinter_gmres": gmres}
        cvode = case("sundials.cvode", "100 unknowns", 2000, 5000) | {"details": details}
        runs = [machine | {"results": calls}, machine | {"results": [cvode]}]
        self.assertEqual(self.report_files(self.results, *runs).returncode, 0)
        for line in [
            "| Call | NumPy, CPU | PyTorch, GPU |",
            "| dot | 1.5 |  |",
            "| dot out |  | 2.0 |",
        ]:
            self.assertIn(line, self.section("Python"))
        row = "| 100 unknowns | 2.00 / 5.00 | 17 / 18 | 2.50 | 3.00 |"
        self.assertIn(row, self.section("SUNDIALS"))
        self.assertEqual(self.report("--check").returncode, 0)

    def test_each_program_replaces_only_its_own_run(self):
        self.assertEqual(self.report().returncode, 0)
        self.assertIn("do not include", self.section("Many ranks"))
        self.assertEqual(self.report_files(ranks_run(1), ranks_run(4)).returncode, 0)
        self.assertEqual(self.report("--check").returncode, 0)
        self.assertEqual(self.report_files(ranks_run(2)).returncode, 0)
        self.assertIn("| Ranks | 2 |\n", self.page())
        self.assertEqual(self.report_files().stdout, "")

    def test_shared_cores_are_shown_if_they_were_measured(self):
        rows = [row for row in self.results["results"] if row["group"] != "cg.shared"]
        self.results["results"] = rows
        self.assertEqual(self.report().returncode, 0)
        self.assertIn("do not include", self.section("Sharing the cores"))
        self.assertNotIn("| `cg.shared` |", self.page())
        rows.append(case("cg.shared", "two of Poisson 20^3", 500, 250))
        self.assertEqual(self.report().returncode, 0)
        self.assertIn("| two of Poisson 20^3 | 500 / 250 | 2.00 |", self.page())
        self.assertIn("| one solve alone | 0.50 | 0.50 |", self.page())
        self.assertIn(
            "one solve alone", (self.root / "docs/charts/every-case.svg").read_text("utf-8")
        )

    def test_whole_solves_show_their_details(self):
        self.replace_solves(whole_solves())
        self.assertEqual(self.report().returncode, 0)
        for words in [
            "3.0 times as fast as hypre",
            "| jumps 16 | 4,096 | 10.0 / 60.0 | 20.0 / 30.0 | 25 / 17 | 3.00 |",
            r"| jumps 16 | 4 / 4 | 1.50 / 1.50 | 3.25 | a\|b |",
            "| jumps 16 | 2.00 / 10.0 | 26 / 25 | 5.00 |",
            "| jumps 16 | 45.0 / 90.0 / 901 | 70 / 17 / 6000 |",
            "| jumps 16 | 4,096 | 10.0 | 20.0 | 25 | 4 | 3.25 | 0.50 |",
            "(charts/solves.svg)",
            "(charts/convergence.svg)",
        ]:
            self.assertIn(words, self.section("Whole solves"))
        self.assertNotIn("do not include", self.section("Whole solves"))
        self.assertIn("Whole solves with multigrid", self.chart("headline"))
        self.assertIn("hypre: 90.0 ms, 17 iterations", self.chart("solves"))
        self.assertIn("Sinter with Jacobi: 901 ms, 6000 iterations", self.chart("convergence"))
        self.assertEqual(json.loads((self.root / "perf/results.json").read_text()), self.results)

    def test_a_run_may_lack_whole_solves(self):
        self.replace_solves([])
        self.assertEqual(self.report().returncode, 0)
        self.assertIn("do not include", self.section("Whole solves"))
        self.assertNotIn("charts/", self.section("Whole solves"))
        self.assertNotIn("hypre", self.chart("headline"))

    def test_a_solve_needs_its_details(self):
        before, own = self.page(), solver(1, 1, 1)
        for row, words in [
            (case("amg.total", "jumps 16", 1, 1), "lacks its details"),
            (solve_case("amg.total", 1, 1, sinter=own), "lack the solver hypre"),
            (solve_case("amg.total", 1, 1, sinter=own, hypre=solver(0, 1, 1)), "not positive"),
        ]:
            self.replace_solves([row])
            done = self.report()
            self.assertEqual(done.returncode, 2)
            self.assertIn(words, done.stderr)
            self.assertEqual(self.page(), before)

    def test_factorizations_show_their_details(self):
        self.replace_factorizations(factorizations())
        self.assertEqual(self.report().returncode, 0)
        for line in [
            r"| box 16 | 2.00 / 5.00 | 2.50 | 3.00 / 7.00 | a\|b |",
            "| box 16 | 4,096 | 40.0 / 4.00 | 0.10 | 3.00 / 7.00 |",
            r"| box 16 | 4,096 | 0.50 / 0.40 | 0.80 | 12,000 / 15,000 | a\|b |",
            "| box 16 | 4,096 | 800 / 1200 | 1.50 | 12,000 / 15,000 |",
        ]:
            self.assertIn(line, self.section("Factorizations"))
        self.assertNotIn("do not include", self.section("Factorizations"))
        self.assertIn("| SuperLU | 0.80 | 0.80 |", self.page())
        self.assertIn("ILU(0)", self.chart("headline"))
        self.assertIn("SuperLU", self.chart("every-case"))
        self.assertEqual(json.loads((self.root / "perf/results.json").read_text()), self.results)

    def test_a_run_may_lack_factorizations(self):
        self.replace_factorizations([])
        self.assertEqual(self.report().returncode, 0)
        self.assertEqual(self.section("Factorizations").count("do not include"), 4)
        self.assertNotIn("| `ilu` |", self.page())
        self.assertNotIn("ILU(0)", self.chart("headline"))

    def test_a_factorization_needs_its_own_kind_of_details(self):
        before = self.page()
        for row, words in [
            (case("ilu", "box 16", 1, 1), "lacks its details"),
            (solve_case("lu.cpu", 1, 1, sinter=solver(1, 1, 1)), "lacks its details"),
            (factor_case("ilu", 1, 1, setup_ms=-1), "negative"),
        ]:
            self.replace_factorizations([row])
            done = self.report()
            self.assertEqual(done.returncode, 2)
            self.assertIn(words, done.stderr)
            self.assertEqual(self.page(), before)


if __name__ == "__main__":
    unittest.main()
