"""Seconds from sending a simulated run to a real server until its scores are in.

    python -m benchmarks.contest_runs [labels] [parses]

Beside it is a one-off script that scores the same files without intervals: pandas and scikit-learn
for labels, NLTK's trees for PARSEVAL. Evalsite uses SQLite, or a scratch database if DATABASE_URL
is set.
"""

import subprocess
import sys
import time
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.task_metrics import NLTK
from tests.contests.helpers import Contest, jsonl, run_file, values
from tests.installation import Installation
from tests.metrics.automatic.tasks.simulated import parse_pair

SCIKIT_LEARN = """
import sys, pandas
from sklearn.metrics import f1_score
items = pandas.read_json(sys.argv[1], lines=True)
print(f1_score(items.references, items.text, average="macro"))
"""
RUNS = 3


def label_pair(random):
    gold = f"class{int(20 * random.random() ** 2)}"
    return gold if random.random() < 0.8 else f"class{random.randrange(20)}", gold


# The smaller size, an output with its gold, the metric to compare, and the script.
TASKS = {
    "labels": (100_000, label_pair, "f1", SCIKIT_LEARN),
    "parses": (2_400, parse_pair, "parseval_f1", NLTK),
}


def timed(work, *arguments):
    start = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - start, result


def measure(installation, organiser, task, size):
    _, pair, metric, script = TASKS[task]
    random = Random(size)
    pairs = {f"i{n}": pair(random) for n in range(size)}
    contest = Contest(organiser, task, slug=f"{task}-{size}")
    items = [{"id": id, "text": f"Item {id}", "gold": gold} for id, (_, gold) in pairs.items()]
    teams = contest.start(items, [f"team {n}" for n in range(RUNS)])
    run = run_file({id: output for id, (output, _) in pairs.items()})
    seconds, statuses = zip(*(timed(team.submit, run) for team in teams), strict=True)
    ours = values(statuses[0]["results"]["public"])[metric]
    both = installation.folder / "both.jsonl"
    both.write_text(jsonl({"text": out, "references": gold} for out, gold in pairs.values()))
    their_seconds, theirs = timed(subprocess.check_output, [sys.executable, "-c", script, both])
    print(
        f"{size:,} {task}: {median(seconds):.1f} s (at most {max(seconds):.1f}); the script "
        f"{their_seconds:.1f} s; {metric} differs by {abs(ours - float(theirs)):.0e}",
        flush=True,
    )


def main():
    with TemporaryDirectory() as folder, Installation(Path(folder)) as installation:
        installation.serve()
        organiser = installation.organiser()
        for task in sys.argv[1:] or TASKS:
            for times in (1, 10):
                measure(installation, organiser, task, times * TASKS[task][0])


if __name__ == "__main__":
    main()
