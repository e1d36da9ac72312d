"""schemathesis against a server of its own: no 5xx reply, and no departure from the schema.

    python -m venv tools && tools/bin/pip install schemathesis
    python -m benchmarks.schema_conformance tools/bin/schemathesis [--examples 25]

It runs as an annotator, a contest's team and an organiser, on simulated campaigns whose real ids
are given for most requests, so that they get past the 404. It uses a scratch database if
DATABASE_URL is set.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.annotation.crowds.helpers import set_crowd
from tests.contests.helpers import Contest
from tests.installation import Installation

CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_headers_conformance,response_schema_conformance"
)
CONFIG = """
[dictionaries.slugs]
values = ["{slug}"]
[dictionaries.ids]
values = {ids}
[dictionaries.names]
values = ["agreement"]
[dictionaries.kinds]
values = ["svg"]

[parameters]
"path.slug" = {{ dictionary = "slugs", probability = 0.9 }}
"path.other" = {{ dictionary = "slugs", probability = 0.9 }}
"path.id" = {{ dictionary = "ids", probability = 0.9 }}
"path.name" = {{ dictionary = "names", probability = 0.2 }}
"path.kind" = {{ dictionary = "kinds", probability = 0.9 }}
"""


def token_of(client):
    return client.http.headers["Authorization"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=lambda path: Path(path).absolute())
    parser.add_argument("--examples", type=int, default=25, help="for each operation")
    options, more = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as folder, Installation(Path(folder)) as installation:
        # No request may make it download a model, or call one.
        installation.environment |= {"HF_HUB_OFFLINE": "1", "EVALSITE_JUDGE_URL": ""}
        installation.serve()
        organiser = installation.organiser()
        *finished, rater = organiser.start(items=8, annotators=3)
        rater.submit(rater.next())
        for each in finished:
            each.rate_all()
        set_crowd(organiser, max_participants=5)
        organiser.act("judges", {"model": "none"}, expect=201)
        scoring = organiser.act("scorings", {"metrics": ["bleu"]}, expect=202)["id"]
        vocabulary = organiser.act("vocabulary", expect=202)["job"]
        organiser.report()
        contest = Contest(organiser, "answers", slug="contest")
        items = [{"id": f"q{n}", "question": "Which?", "gold": f"a{n}"} for n in range(8)]
        [team] = contest.start(items, private=0.5)
        team.submit({item["id"]: "a1" for item in items})
        command = [options.program, "run", f"{installation.url}/api/v1/schema/", "--seed=1"]
        command += [f"--checks={CHECKS}", f"--max-examples={options.examples}", *more]
        failures = []
        for client, slug, routes in [
            (rater, "study", "--include-tag=rating"),
            (team, "contest", "--include-tag=contests: teams"),
            (organiser, "contest", "--include-tag=contests: organisers"),
            (organiser, "study", "--exclude-tag-regex=^(rating|contests)"),
        ]:
            config = CONFIG.format(slug=slug, ids=json.dumps([1, scoring, vocabulary]))
            (installation.folder / "schemathesis.toml").write_text(config)
            header = f"--header=Authorization: {token_of(client)}"
            failures.append(subprocess.call([*command, routes, header], cwd=folder))
        errors = [line for line in installation.output().splitlines() if '"ERROR"' in line]
    print(f"Errors in the server's log: {len(errors)}", *errors[:20], sep="\n")
    sys.exit(bool(any(failures) or errors))


if __name__ == "__main__":
    main()
