"""Submissions a second from eight simulated annotators who never pause, here and in Potato.

    python -m venv potato && potato/bin/pip install 'potato-annotation==2.12.*'
    python -m benchmarks.beside_potato potato/bin/potato [--seconds 60]

Each tool runs on loopback, as it comes, with the same 10,000 items, four five-point scales and
three raters an item. They take turns, since a shared machine's speed drifts. Evalsite uses SQLite,
or a scratch database if DATABASE_URL is set.
"""

import argparse
import json
import re
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPConnection
from pathlib import Path

import httpx
import numpy as np

from benchmarks.submit_and_next import CRITERIA, items, timed
from tests.clients import PLAIN_HTTP
from tests.installation import Installation, wait_until

ITEMS, ANNOTATORS, TURNS = 10_000, 8, 10
POTATO_CONFIG = {
    "annotation_task_name": "Simulated",
    "task_dir": ".",
    "output_annotation_dir": "answers",
    "data_files": ["items.jsonl"],
    "item_properties": {"id_key": "id", "text_key": "text"},
    "user_config": {"allow_all_users": True},
    "num_annotators_per_item": 3,
    "annotation_schemes": [
        {"annotation_type": "likert", "name": key, "description": key, "size": 5}
        | {"min_label": "Poor", "max_label": "Good"}
        for key in CRITERIA
    ],
}


def race(annotators, seconds):
    """Each is a generator that has its first item, and yields after each whole trip."""
    start = time.monotonic()

    def work(annotator):
        count = 0
        while time.monotonic() < start + seconds:
            next(annotator)
            count += 1
        return count

    with ThreadPoolExecutor(len(annotators)) as pool:
        count = sum(pool.map(work, annotators))
    return count, time.monotonic() - start


def ready(annotators):
    annotators = list(annotators)
    for annotator in annotators:
        next(annotator)
    return annotators


def in_evalsite(port, token):
    connection = HTTPConnection("127.0.0.1", port)
    reply = timed(connection, "POST", "/api/v1/campaigns/study/next/", token)[1]
    while True:
        yield
        assignment = reply["assignment"]
        item = assignment["items"][0]["id"]
        answers = [{"item": item, "question": key, "value": 3} for key in CRITERIA]
        path = f"/api/v1/assignments/{assignment['id']}/answers/"
        reply = timed(connection, "POST", path, token, {"answers": answers})[1]


def in_potato(url, name):
    browser = httpx.Client(base_url=url, follow_redirects=True, timeout=300, **PLAIN_HTTP)
    page, seen = browser.post("/register", data={"email": name, "pass": "simulated"}), set()
    while True:
        item = re.search(r'name="instance_id"[^>]*value="([^"]+)"', page.text)[1]
        assert item not in seen
        seen.add(item)
        yield
        answers = {"instance_id": item, "annotations": {f"{key}:3": "3" for key in CRITERIA}}
        assert browser.post("/updateinstance", json=answers).json()["status"] == "success"
        page = browser.post("/annotate", json={"action": "next_instance", "instance_id": item})
        if page.is_server_error:
            # As its annotator would. The trip still counts.
            print("Potato replied 500, and the page was reloaded.", flush=True)
            page = browser.get("/annotate")


def start_evalsite(installation):
    installation.serve()
    organiser = installation.organiser()
    organiser.create(questions=CRITERIA)
    assert organiser.upload("items", "\n".join(items(ITEMS)), "items.jsonl")["state"] == "done"
    organiser.act("open")
    links = organiser.act("annotators", {"count": ANNOTATORS}, expect=201)
    return organiser, ready(in_evalsite(installation.port, link["token"]) for link in links)


def start_potato(installation, program):
    folder = installation.folder
    texts = (json.loads(line) for line in items(ITEMS))
    lines = (json.dumps({"id": str(t["id"]), "text": f"{t['source']}\n{t['text']}"}) for t in texts)
    (folder / "items.jsonl").write_text("\n".join(lines))
    (folder / "config.yaml").write_text(json.dumps(POTATO_CONFIG))
    address = ("--host", "127.0.0.1", "--port", str(installation.port))
    server = installation.start(program, "start", "config.yaml", *address)

    def answers():
        assert server.poll() is None, installation.output()
        with suppress(httpx.TransportError):
            return httpx.get(installation.url, **PLAIN_HTTP)

    wait_until(answers, 300)
    names = (f"simulated-{n}" for n in range(ANNOTATORS))
    return ready(in_potato(installation.url, name) for name in names)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("potato", type=lambda path: Path(path).absolute())
    parser.add_argument("--seconds", type=int, default=60, help="for each tool, in all")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as their_folder,
        tempfile.TemporaryDirectory() as our_folder,
        Installation(Path(their_folder), server=None) as host,
        Installation(Path(our_folder)) as installation,
    ):
        potato = start_potato(host, options.potato)
        organiser, evalsite = start_evalsite(installation)
        seconds = options.seconds / TURNS
        # By turn, then tool: submissions and seconds.
        turns = np.array([(race(potato, seconds), race(evalsite, seconds)) for _ in range(TURNS)])
        assert organiser.progress()["rated"] == turns[:, 1, 0].sum()
    theirs, ours = turns[..., 0].sum(axis=0) / turns[..., 1].sum(axis=0)
    print(f"Potato: {theirs:.1f} a second")
    print(f"Evalsite on {installation.database}: {ours:.1f} a second, {ours / theirs:.1f} times")
    rates = turns[..., 0] / turns[..., 1]
    print("By turn:", *(f"{second:.0f}/{first:.1f}" for first, second in rates))


if __name__ == "__main__":
    main()
