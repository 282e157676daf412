import socket
import subprocess
import sys
from pathlib import Path

from tests.support.api import Person
from tests.support.waiting import eventually

HTTP_BOT = Path(__file__).parents[1] / "examples" / "http_bot.py"


def test_the_outside_bot_takes_a_seat_and_plays_a_game_to_its_end(server):
    host = Person(server)
    rules = {"preset": "five-kitty", "kitty": "exchange", "hands": 1}
    table = host.post("/tables", {"rules": rules, "bots": ["easy"] * 3})

    def finished():
        view = host.view(table["id"])
        if view["prompt"] and view["seat"] in view["waiting_for"]:
            host.move(table["id"])
        assert view["phase"] == "finished" or bot.poll() in (None, 0)
        return view["phase"] == "finished" and view

    command = [sys.executable, HTTP_BOT, server.url + "/", table["id"], table["invite"]]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as bot:
        try:
            scores = eventually(finished, seconds=60)["scores"]
            output, _ = bot.communicate(timeout=30)
        finally:
            bot.kill()
    assert (bot.returncode, output.split()[2:]) == (0, [str(score) for score in scores])


def test_the_outside_bot_says_so_when_no_server_answers():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        command = [sys.executable, HTTP_BOT, url, "table", "invite"]
        bot = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (bot.returncode, bot.stderr.count("\n")) == (1, 1)
    assert bot.stderr.startswith(f"Cannot reach {url}")
