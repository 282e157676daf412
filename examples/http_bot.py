"""An outside bot that takes a seat through the HTTP API, and plays until the game ends.

python examples/http_bot.py http://127.0.0.1:8000 TABLE_ID INVITE
"""

import secrets
import sys
import time
from typing import Any

import httpx
from lowest_card import move_for


def play(url: str, table: str, invite: str) -> list[int]:
    """Returns the final scores."""
    with httpx.Client(base_url=f"{url.rstrip('/')}/api/v1") as http:

        def call(method: str, path: str, body: object = None) -> Any:
            # With a key, a request that is sent twice is carried out once.
            key = {"Idempotency-Key": secrets.token_hex(16)}
            while (answer := http.request(method, path, json=body, headers=key)).status_code == 429:
                time.sleep(float(answer.headers.get("Retry-After", 1)))
            # The clock may have moved for us in the meantime.
            if answer.status_code == 409 and answer.json().get("rule") in ("stale", "game-over"):
                return None
            if answer.is_error:
                sys.exit(f"{method} {path}: {answer.text}")
            return answer.json()

        player = call("POST", "/players", {"name": "Lowest Card"})
        http.headers["Authorization"] = f"Bearer {player['token']}"
        call("POST", f"/tables/{table}/join", {"invite": invite})
        while (view := call("GET", f"/tables/{table}"))["phase"] != "finished":
            if view["seat"] in view["waiting_for"] and view["prompt"]:
                move = move_for(view["phase"], view["legal"], view["choose"])
                call("POST", f"/tables/{table}/moves", move | {"prompt": view["prompt"]})
                continue
            # Sleep until there is an event that this view does not cover.
            after = {"Last-Event-ID": str(view["version"])}
            with http.stream("GET", f"/tables/{table}/stream", headers=after, timeout=90) as stream:
                if not any(line.startswith("id:") for line in stream.iter_lines()):
                    time.sleep(1)
        return list(view["scores"])


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    try:
        print("Final scores:", *play(*sys.argv[1:]))
    except (httpx.TransportError, httpx.InvalidURL) as error:
        sys.exit(f"Cannot reach {sys.argv[1]}: {error}")
