#!/usr/bin/env python3
"""A mock of a rate-limited API, on loopback. docs/rate-limits.md uses it.

POST /                 200, or 429 with Retry-After if the last second has had --limit calls accepted
GET /counts            Shows the counts, and starts afresh
GET /counts?after=N    The same, once N calls are accepted or a minute has passed
"""

import argparse
import collections
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit


class Limit:
    """Accepts so many calls in any one second."""

    def __init__(self, calls: int):
        self.changed = threading.Condition()
        self.latest = collections.deque(maxlen=calls)
        self.accepted = self.refused = 0

    def admit(self) -> bool:
        with self.changed:
            now = time.monotonic()
            if len(self.latest) == self.latest.maxlen and now - self.latest[0] < 1:
                self.refused += 1
                return False
            self.latest.append(now)
            self.accepted += 1
            self.changed.notify_all()
            return True

    def take_counts(self, after: int) -> str:
        with self.changed:
            self.changed.wait_for(lambda: self.accepted >= after, timeout=60)
            counts = f"{self.accepted} accepted, {self.refused} refused with 429"
            self.latest.clear()
            self.accepted = self.refused = 0
            return counts


class Provider(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, port: int, limit: Limit):
        super().__init__(("127.0.0.1", port), Call)
        self.limit = limit


class Call(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.answer(200 if self.server.limit.admit() else 429)

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        after = parse_qs(url.query).get("after", ["0"])[0]
        if url.path != "/counts":
            self.answer(404, "there is only /counts\n")
        elif not after.isdecimal():
            self.answer(400, "after must be a whole number\n")
        else:
            self.answer(200, self.server.limit.take_counts(int(after)) + "\n")

    def answer(self, status: int, text: str = "") -> None:
        self.send_response_only(status)
        if status == 429:
            self.send_header("Retry-After", "1")
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text.encode())


def main() -> None:
    parser = argparse.ArgumentParser(description="A mock of a rate-limited API.")
    parser.add_argument("--limit", type=int, default=10, help="calls in any one second")
    parser.add_argument("--port", type=int, default=8429, help="0 picks a free one")
    args = parser.parse_args()
    if args.limit < 1:
        parser.error("--limit must be at least 1")
    try:
        provider = Provider(args.port, Limit(args.limit))
    except (OSError, OverflowError) as error:
        sys.exit(f"cannot listen on 127.0.0.1:{args.port}: {error}")
    print(f"The provider is at http://127.0.0.1:{provider.server_port}", file=sys.stderr)
    try:
        provider.serve_forever()
    except KeyboardInterrupt:
        provider.server_close()


if __name__ == "__main__":
    main()
