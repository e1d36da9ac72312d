from concurrent.futures import ThreadPoolExecutor
from threading import Event, current_thread

import pytest

from evalsite.rating_lane import with_rating_lane

ANSWERS = "/api/v1/assignments/7/answers/"


def site(environ, start):
    """Says which thread answers, and records which one closes."""
    environ.get("work", lambda: None)()

    class Reply(list):
        def close(self):
            environ["closed by"] = current_thread().name

    return Reply([current_thread().name])


def test_one_thread_answers_and_closes_what_annotators_send():
    respond = with_rating_lane(site)
    for path in (ANSWERS, "/api/v1/campaigns/s/next/"):
        request = {"PATH_INFO": path}
        assert respond(request, None) == [request["closed by"]] == ["rating_0"]
    assert respond({"PATH_INFO": "/api/v1/campaigns/s/items/"}, None) == [current_thread().name]


def test_a_stalled_request_holds_up_no_other_and_each_runs_once():
    respond, has_begun, may_end, calls = with_rating_lane(site), Event(), Event(), []

    def stall():
        calls.append("stalled")
        has_begun.set()
        may_end.wait(30)

    with ThreadPoolExecutor(1) as caller:
        stalled = caller.submit(respond, {"PATH_INFO": ANSWERS, "work": stall}, None)
        has_begun.wait(30)
        other = {"PATH_INFO": ANSWERS, "work": lambda: calls.append("other")}
        assert respond(other, None) == [current_thread().name]
        may_end.set()
        assert stalled.result() == ["rating_0"]
    with pytest.raises(ZeroDivisionError):
        respond({"PATH_INFO": ANSWERS, "work": lambda: 1 / 0}, None)
    assert calls == ["stalled", "other"]
