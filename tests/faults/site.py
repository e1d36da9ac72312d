"""An installation at which simulated annotators rate without pause, whatever happens to it."""

import random
import threading
import time
from collections import Counter
from copy import copy

import httpx

from tests.clients import Rater, items_file
from tests.installation import wait_until

ITEMS, ANNOTATORS, RATERS_PER_ITEM = 1500, 4, 3
PAUSE_SECONDS = 0.2
IMPORTED_ROWS = 20_000
FATAL_METRIC = """
import os, signal
from evalsite.plugins import MeanMetric

class Metric(MeanMetric):
    recipe = "none"

    def measure(self, texts, references):
        os.kill(os.getpid(), signal.SIGKILL)
"""


class BusyAnnotator(threading.Thread):
    """Like the page, it sends the same answers until they are taken."""

    def __init__(self, rater):
        super().__init__(daemon=True)
        self.rater, self.rng = rater, random.Random(rater.name)
        self.acknowledged, self.refusals, self.surprises = [], 0, []
        self.is_stopping = threading.Event()

    def run(self):
        assignment = self._post("campaigns/study/next/", {})
        while assignment and not self.is_stopping.wait(PAUSE_SECONDS):
            [item] = assignment["items"]
            values = {key: self.rng.randint(1, 5) for key in ("coherence", "fluency")}
            # Long, so that a full disk is soon felt.
            more = {"item": item["id"], "comment": self.rng.randbytes(400).hex()}
            answers = [{"question": key, "value": value, **more} for key, value in values.items()]
            path = f"assignments/{assignment['id']}/answers/"
            if assignment := self._post(path, {"answers": answers, "replace": False}):
                key = f"secret-id-{item['text'].split()[1]}"
                self.acknowledged += [(key, self.rater.name, q, str(v)) for q, v in values.items()]

    def stop(self):
        """Once its last submit has been acknowledged."""
        self.is_stopping.set()
        self.join()
        return self

    def _post(self, path, body):
        deadline = time.monotonic() + 90
        while time.monotonic() < deadline:
            try:
                reply = self.rater.http.post(path, json=body)
                if reply.status_code == 200 and reply.json()["assignment"]:
                    return reply.json()["assignment"]
                if reply.status_code != 503:
                    return self.surprises.append((reply.status_code, reply.text))
            except httpx.TransportError:
                pass
            self.refusals += 1
            time.sleep(PAUSE_SECONDS)
        return self.surprises.append("gave up")


class Site:
    def __init__(self, installation):
        self.installation = installation
        installation.add_metric("fatal", FATAL_METRIC)
        installation.environment["EVALSITE_LEASE_SECONDS"] = "3"
        self.web = installation.serve("--processes=1")
        self.organiser = installation.organiser()
        self._acknowledged, self._annotators, self._campaigns = [], [], 0

    def open_study(self):
        self.organiser.create(raters_per_item=RATERS_PER_ITEM)
        assert self.organiser.upload("items", items_file(ITEMS), "items.jsonl")["state"] == "done"
        self.organiser.act("open")
        self._links = self.organiser.act("annotators", {"count": ANNOTATORS}, expect=201)

    def start_rating(self):
        self._annotators = self.annotators_at(self.installation.url)

    def annotators_at(self, url):
        annotators = [BusyAnnotator(Rater(link, "study", url)) for link in self._links]
        for annotator in annotators:
            annotator.start()
        wait_until(lambda: all(each.acknowledged or each.surprises for each in annotators))
        return annotators

    def stop_rating(self):
        """Returns every answer that has been acknowledged so far."""
        while self._annotators:
            annotator = self._annotators.pop().stop()
            self._acknowledged += annotator.acknowledged
            assert annotator.surprises == []
        return sorted(self._acknowledged)

    def wait_for_ratings(self):
        before = {each: len(each.acknowledged) for each in self._annotators}
        wait_until(lambda: all(e.surprises or len(e.acknowledged) > n for e, n in before.items()))

    @property
    def refusals(self):
        return sum(annotator.refusals for annotator in self._annotators)

    def stored(self, organiser=None):
        rows = (organiser or self.organiser).ratings()
        assert not any(row["left_out"] for row in rows)
        return sorted((r["item"], r["annotator"], r["criterion"], r["value"]) for r in rows)

    def check_ratings(self):
        self.wait_for_ratings()
        acknowledged = self.stop_rating()
        assert self.stored() == acknowledged
        raters = Counter((item, criterion) for item, _, criterion, _ in acknowledged)
        assert max(raters.values()) <= RATERS_PER_ITEM
        assert len({row[:3] for row in acknowledged}) == len(acknowledged)

    def other_campaign(self):
        other = copy(self.organiser)
        self._campaigns += 1
        other.create(slug=f"other-{self._campaigns}")
        return other

    def start_import(self, rows=IMPORTED_ROWS):
        """Returns the job's address, and a function that checks that it is stored just once."""
        other = self.other_campaign()
        lines = (f"{n // 4},rater-{n % 4},fluency,{n % 5 + 1}\n" for n in range(rows))
        text = "item,annotator,criterion,value\n" + "".join(lines)
        job = f"jobs/{other.send('ratings', text)}/"

        def check():
            status = other.finished(job)
            assert (status["state"], status["error"]) == ("done", None)
            assert other.progress()["imported"] == status["result"]["added"] == rows

        return job, check

    def interrupt_import(self, fault):
        """The fault strikes while rows are being written, or at least while the job runs."""
        job, check = self.start_import()
        while (status := self.organiser.get(job))["state"] == "queued" or (
            status["state"] == "running" and not status["progress"]
        ):
            time.sleep(0.05)
        assert status["state"] == "running"
        fault()
        check()

    def check_fatal_job(self):
        other = self.other_campaign()
        other.upload("items", items_file(4), "items.jsonl")
        scoring = other.act("scorings", {"metrics": ["fatal"]}, expect=202)
        assert "stopped 3 times" in str(other.finished(f"scorings/{scoring['id']}/"))
