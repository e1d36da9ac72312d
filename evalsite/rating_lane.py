"""On SQLite, one thread of each web process stores the answers.

SQLite has one writer anyway, and a connection loses its cache of pages whenever another writes.
"""

import re
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

# After this a request takes its own thread, so that a stalled one holds up no other.
PATIENCE_SECONDS = 0.1
_RATING = re.compile(r"/api/v1/(assignments/|campaigns/[^/]+/next/)")


def with_rating_lane(application: WSGIApplication) -> WSGIApplication:
    lane = ThreadPoolExecutor(1, "rating")

    def whole_reply(environ: WSGIEnvironment, start: StartResponse) -> list[bytes]:
        reply: Any = application(environ, start)
        # Closing it makes Django check the connection of the thread that closes.
        with closing(reply):
            return list(reply)

    def respond(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        if _RATING.match(environ["PATH_INFO"]):
            queued = lane.submit(whole_reply, environ, start)
            wait([queued], PATIENCE_SECONDS)
            if not queued.cancel():
                return queued.result()
        return application(environ, start)

    return respond
