"""A contest and its teams over REST. All items, runs and verdicts are simulated."""

import json

from tests.clients import Client, csv_rows


def jsonl(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def run_file(outputs):
    return jsonl({"id": id, "prediction": output} for id, output in outputs.items())


def post_file(client, path, content, expect, name="file.jsonl", files=(), **fields):
    files = {"file": (name, content.encode()), **dict(files)}
    reply = client.http.post(path, files=files, data=fields)
    assert reply.status_code == expect, reply.text
    return reply.json()


class Contest:
    def __init__(self, organiser, task, slug="study", **rules):
        self.api, self.slug = organiser, slug
        self.path, organiser.slug = f"campaigns/{slug}/contest/", slug
        new = {"slug": slug, "title": "A contest", "task": task, "raters_per_item": 1} | rules
        organiser.post("contests/", new, expect=201)

    def upload(self, items, expect=202, name="items.jsonl", **division):
        content = items if isinstance(items, str) else jsonl(items)
        reply = post_file(self.api, f"{self.path}items/", content, expect, name, **division)
        if expect == 202:
            self.done(reply["job"])
        return reply

    def start(self, items, teams=("a",), **division):
        self.upload(items, **{"private": 0} | division)
        self.act("open")
        return self.teams(*teams)

    def teams(self, *names):
        return [Team(link, self) for link in self.act("teams", {"names": names}, expect=201)]

    def act(self, action, body=None, expect=200):
        return self.api.post(f"{self.path}{action}/", body, expect)

    def change(self, expect=200, **rules):
        reply = self.api.http.put(self.path, json=self.api.get(self.path)["rules"] | rules)
        assert reply.status_code == expect, reply.text
        return reply.json()

    def done(self, job):
        status = self.api.finished(f"jobs/{job}/")
        assert status["state"] == "done", status
        return status["result"]

    def add(self, kind, name, outputs):
        content = run_file(outputs)
        run = post_file(self.api, f"{self.path}runs/", content, 202, f"{name}.jsonl", kind=kind)
        return self.api.finished(f"{self.path}runs/{run['id']}/")

    def pool(self, documents=None):
        files = {"documents": ("documents.csv", documents)} if documents else None
        reply = self.api.http.post(f"{self.path}pool/", files=files)
        assert reply.status_code == 202, reply.text
        result = self.done(reply.json()["job"])
        if result["upload"]:
            self.done(result["upload"])
        return result

    def judge(self, *judges):
        """Each judge is a function from a shown output to whether it is right."""
        self.api.act("open")
        for rater, judge in zip(self.api.raters(len(judges)), judges, strict=True):
            seen = rater.answer_all(
                verdict=lambda item, j=judge: "yes" if j(item["text"]) else "no"
            )
        self.rescore()
        return seen

    def rescore(self):
        self.done(self.act("rescore", expect=202)["job"])

    def items(self):
        return csv_rows(self.api.http.get(f"{self.path}items/?format=csv"))

    def board(self, part="public"):
        return by_name(self.api.get(f"{self.path}leaderboard/?part={part}"))


class Team(Client):
    def __init__(self, link, contest):
        super().__init__(link["token"], *contest.api.where)
        self.id, self.link, self.api = link["id"], link["link"], contest.api
        self.path = f"contests/{contest.slug}/"

    def send(self, run, expect=202, name="run.jsonl", **fields):
        content = run if isinstance(run, str) else run_file(run)
        return post_file(self, f"{self.path}runs/", content, expect, name, **fields)

    def submit(self, run, **more):
        path = f"{self.path}runs/{self.send(run, **more)['id']}/"
        while (status := self.get(path))["state"] in ("queued", "running"):
            self.api.wait()
        return status

    def refusal(self, run, name="run.jsonl", expect=400):
        return self.send(run, expect, name)["detail"]

    def left(self):
        return self.get(self.path)["runs_left"]


def by_name(board):
    return {row["name"]: row for row in board["rows"]}


def values(result):
    return {score["metric"]: score["value"] for score in result["scores"]}
