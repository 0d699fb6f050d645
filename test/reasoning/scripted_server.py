"""An OpenAI-compatible server on loopback that gives scripted replies."""

import json
from http.server import BaseHTTPRequestHandler

GOOD = "The apple slipped from the gripper at 00:15 and fell onto the table."
KEY = "made-up-key-1234"


def says(content, finish="stop", read=None, **message):
    choice = {"index": 0, "finish_reason": finish, "message": {"content": content, **message}}
    return 200, {
        "choices": [choice],
        "usage": {"prompt_tokens": read or 90, "completion_tokens": 9},
    }


def fails(status, message=""):
    return status, {"error": {"message": message}}


class Scripted(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(body | {"key": self.headers["Authorization"]})
        if not self.server.replies:
            self.server.released.wait()
            return
        status, reply = self.server.replies.pop(0)
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After", "0.01")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass
