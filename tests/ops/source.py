"""A loopback server that follows TennisMyLife's contract, and misbehaves on request."""

import json
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.ops.results import tiny_files

LISTING = "/api/data-files"


class Source(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {
            f"{year}{suffix}.csv": tiny_files()[f"{tour}_matches_{year}.csv"]
            for tour, suffix in (("atp", ""), ("wta", "_wta"))
            for year in (2022, 2023)
        }
        # For each path, what to do instead of the next replies: functions of the handler.
        self.mishaps = {}
        self.requests = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *failure):
        self.shutdown()
        self.server_close()

    def listing(self):
        files = [
            {
                "name": name,
                "url": f"http://127.0.0.1:9/data/{name}",
                "size": len(content),
                "mtime": zlib.crc32(content),
            }
            for name, content in self.files.items()
        ]
        return json.dumps({"count": len(files), "files": files}).encode()

    def downloaded(self):
        names = [path.removeprefix("/data/") for path, _ in self.requests if path != LISTING]
        self.requests.clear()
        return sorted(names)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        if mishaps := self.server.mishaps.get(self.path):
            mishaps.pop(0)(self)
        elif self.path == LISTING:
            self.reply(self.server.listing())
        elif (content := self.server.files.get(self.path.removeprefix("/data/"))) is not None:
            self.reply(content)
        else:
            self.reply(b"Not found", status=404)

    def reply(self, body, status=200, headers=None):
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} if headers is None else headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass
