"""What is timed beside what. Each suite prints its lines as it goes."""

import os
import re
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from bench.corpora import PAPER_COMMENTS, PEERS, ROOT, Corpora
from bench.timing import GB, Timing, repstudy, timed

MONTH_COMMENTS = 54_500_000


def compare(work: str, ours: Timing, peer: str, seconds: float) -> None:
    print(f"{work}: {ours}\n    {peer}: {seconds:.1f} s. Ratio {seconds / ours.seconds:.2f}")


@dataclass(frozen=True)
class Suites:
    corpora: Corpora
    real: list[Path]
    scales: list[int]
    runs: int

    def _out(self, name: str) -> Path:
        return self.corpora.work / "out" / name

    def _median(self, name: str, command: Callable[[Path], Timing], runs: int | None = None) -> Timing:
        """Each run gets an empty folder."""
        timings, out = [], self._out(name)
        for _ in range(runs or self.runs):
            shutil.rmtree(out, ignore_errors=True)
            out.mkdir(parents=True)
            timings.append(command(out))
        print(f"    [{name}: {', '.join(f'{timing.seconds:.1f}' for timing in timings)}]")
        return sorted(timings, key=lambda timing: timing.seconds)[len(timings) // 2]

    def _ours(self, name: str, *arguments: object, runs: int | None = None) -> Timing:
        return self._median(name, lambda out: repstudy(*arguments, "--out", out), runs)

    def _peer(self, script: str, corpus: Path, *options: str) -> Timing:
        command = sys.executable, PEERS / script, *sorted(corpus.glob("RC_*"))
        return self._median("peer", lambda out: timed(*command, "--out", out, *options))

    def rank(self) -> None:
        """`run --through rank` at the paper's size, by each interface, beside stock Spark and DuckDB with igraph."""
        corpus = self.corpora.paper(1)
        peer = self._peer("stock_spark.py", corpus).seconds
        no_spark = self._peer("single_node.py", corpus, "--paths", "skip").seconds
        call = "import sys, repstudy; repstudy.run(sys.argv[1], sys.argv[3], through='rank')"
        interfaces = {
            "command": [sys.executable, "-m", "repstudy", "run"],
            "spark-submit": ["env", f"PYTHON={sys.executable}", ROOT / "spark-submit.sh", ROOT / "jobs" / "run.py"],
            "Python": [sys.executable, "-c", call],
        }
        for name, start in interfaces.items():
            ours = self._median(
                "rank", lambda out, start=start: timed(*start, corpus, "--out", out, "--through", "rank")
            )
            compare(f"through rank, {name}", ours, "stock_spark.py", peer)
            compare(f"through rank, {name}", ours, "single_node.py without paths", no_spark)

    def study(self) -> None:
        """The whole exact study at the paper's size beside DuckDB and igraph, and a rerun."""
        corpus, out = self.corpora.packed(self.corpora.paper(1)), self._out("study")
        peer, ours = self._peer("single_node.py", corpus, "--paths", "project"), self._ours("study", "run", corpus)
        if not pl.read_csv(out / "results" / "graph_summary.csv")["exact"].cast(pl.Boolean).all():
            sys.exit("The study was not exact.")
        projected = float(re.findall(r"seconds ([\d.]+)", peer.output)[0])
        compare("whole study", ours, "single_node.py, projected", projected)
        compare("run again", repstudy("run", corpus, "--out", out), "the first run", ours.seconds)

    def paths(self) -> None:
        """Betweenness alone beside igraph and NetworKit, on the largest subreddit of the suite `study`."""
        print(timed(sys.executable, "-m", "bench.betweenness", self._out("study"), "sub0", "cothread").output.strip())

    def ingest(self) -> None:
        """`ingest` of plain JSON at five times the paper's size, beside stock Spark."""
        plain = self.corpora.paper(5)
        peer = self._peer("stock_spark.py", plain, "--ingest-only").seconds
        compare("ingest", self._ours("ingest", "ingest", plain), "stock_spark.py", peer)

    def pick(self) -> None:
        """Two small subreddits out of four large .zst files, beside zstd and ripgrep, which parse and store nothing."""
        folder, names = self.corpora.packed(self.corpora.skewed(MONTH_COMMENTS), files=4), ("Kitchen_16", "Stars_35")
        search = " ".join(f"""-e '\\"subreddit\\":\\"{name}\\"'""" for name in names)
        pipeline = f'ls "$0"/* | xargs -P {os.cpu_count()} -I % sh -c "zstd -dc --long=31 % | rg -F {search} | wc -l"'
        peer = self._median("peer", lambda _: timed("sh", "-c", pipeline, folder))
        ours = self._ours("pick", "ingest", folder, "--subreddit", ",".join(names))
        compare(f"pick {sum(map(int, peer.output.split())):,} comments", ours, "zstd and rg", peer.seconds)

    def small(self) -> None:
        """The demo and each real folder, whole, beside stock Spark's part of the work on the same comments."""
        ours = self._ours("demo", "demo")
        peer = self._peer("stock_spark.py", self.corpora.unpacked(self._out("demo") / "dumps"))
        compare("demo", ours, "stock_spark.py", peer.seconds)
        for folder in self.real:
            ours = self._ours(folder.name, "run", folder)
            if list(folder.glob("RC_*")):
                peer = self._peer("stock_spark.py", self.corpora.unpacked(folder))
                compare(folder.name, ours, "stock_spark.py", peer.seconds)
            else:
                print(f"{folder.name}: {ours}")

    def extremes(self) -> None:
        """A thread of 50,000 users, and 20,000 tiny subreddits."""
        for corpus in (self.corpora.giant_thread(), self.corpora.tiny_subreddits()):
            print(f"{corpus.name}: {self._ours(corpus.name, 'run', corpus)}")

    def _once(self, comments: int) -> None:
        name = f"growth-{comments}"
        ours = self._ours(name, "run", self.corpora.skewed(comments), runs=1)
        stored = sum(path.stat().st_size for path in self._out(name).rglob("*") if path.is_file())
        print(f"{comments:,} comments: {ours}; {stored / GB:.1f} GB stored")

    def growth(self) -> None:
        """The whole study at multiples of the paper's size, with Reddit's skew. One run each."""
        for scale in self.scales:
            self._once(scale * PAPER_COMMENTS)

    def month(self) -> None:
        """The same for 54.5 million comments, as many as in the corpus's largest month."""
        self._once(MONTH_COMMENTS)
