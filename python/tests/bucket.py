"""Serves a folder on loopback to the clients for S3 and Cloud Storage, and logs the bytes of shards sent.

It is a process of its own, since one of those clients holds the interpreter's lock while it waits.
"""

import json
import re
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, unquote, urlsplit

ROOT = Path(sys.argv[1])


class Bucket(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_GET(self):
        url = urlsplit(self.path)
        query = {key: values[0] for key, values in parse_qs(url.query).items()}
        path = unquote(url.path).removeprefix("/download")
        cloud, name = re.fullmatch(r"(/storage/v1/b)?/bucket(?:/o(?=/|$))?/?(.*)", path).groups()
        file = ROOT / name
        if not name:
            self.list(query.get("prefix", ""), cloud)
        elif not file.is_file():
            self.reply(404, b"")
        elif cloud and query.get("alt") != "media":
            self.reply(200, json.dumps(self.about(file)).encode())
        else:
            self.download(file)

    do_HEAD = do_GET

    def about(self, file):
        name = str(file.relative_to(ROOT))
        return {"bucket": "bucket", "name": name, "size": str(file.stat().st_size), "generation": "1"}

    def list(self, prefix, cloud):
        items = [self.about(file) for file in sorted((ROOT / prefix).glob("*"))]
        contents = "".join("<Contents><Key>{name}</Key><Size>{size}</Size></Contents>".format(**item) for item in items)
        text = json.dumps({"items": items}) if cloud else f"<ListBucketResult>{contents}</ListBucketResult>"
        self.reply(200, text.encode())

    def download(self, file):
        data = file.read_bytes()
        first, last = re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", "bytes=0-")).groups()
        part = data[int(first) : int(last or len(data)) + 1]
        if self.command == "GET" and file.suffix == ".parquet":
            with (ROOT / "sent").open("a") as log:
                print(len(part), file=log)
        span = f"bytes {first}-{int(first) + len(part) - 1}/{len(data)}"
        self.reply(206 if "Range" in self.headers else 200, part, {"Content-Range": span})

    def reply(self, status, body, headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body * (self.command == "GET"))


with ThreadingHTTPServer(("127.0.0.1", 0), Bucket) as server:
    print(f"127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()
