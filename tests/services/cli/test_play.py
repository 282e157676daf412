"""The terminal client against a real server. Only the typing is scripted."""

import json
import re
import socket

import pytest

from hearts_engine import PRESETS
from hearts_services.cli import main
from hearts_services.client import Client
from tests.support.api import Person, first_legal
from tests.support.waiting import eventually

PLAY_ON = object()


class Terminal:
    def __init__(self, server, profile, monkeypatch, capsys):
        self.server, self.profile = server, profile
        self._monkeypatch, self._capsys = monkeypatch, capsys

    def run(self, *lines, arguments=()):
        """Types the lines, and returns the output. PLAY_ON makes legal moves to the game's end."""
        script = self._typed(lines)
        self._monkeypatch.setattr("builtins.input", lambda prompt: next(script, "quit"))
        with pytest.raises(SystemExit) as exited:
            main(["play", *arguments, "--server", self.server.url, "--profile", str(self.profile)])
        output = self._capsys.readouterr()
        assert exited.value.code == 0, output.err
        return output.out

    def api(self):
        token = json.loads(self.profile.read_text())["servers"][self.server.url]["token"]
        return Client(self.server.url, token)

    def view(self):
        with self.api() as client:
            return client.call(
                "GET", f"/tables/{client.call('GET', '/me/tables')['tables'][0]['id']}"
            )

    def _typed(self, lines):
        for line in lines:
            if line is not PLAY_ON:
                yield line() if callable(line) else line
                continue
            with self.api() as client:
                path = f"/tables/{self.view()['id']}"
                while (view := client.call("GET", path))["phase"] != "finished":
                    yield typed_move(view)


def typed_move(view):
    move = first_legal(view)
    text = move.get("choice") or move.get("card") or ", ".join(move["cards"])
    return text.replace("T", "10").lower()


@pytest.fixture
def terminal(server, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    return Terminal(server, tmp_path / "player.json", monkeypatch, capsys)


def test_a_newcomer_plays_a_game_against_bots_and_saves_its_log(terminal, tmp_path):
    output = terminal.run("Me", "new hands=1 bot=easy", "rules", PLAY_ON, "save", "back")
    assert "Pass 3 cards to Bot B (easy)." in output
    assert re.search(r"Hand 1 scores: Me -?\d+, Bot B", output)
    assert "1  standard, finished: Me, Bot B (easy)" in output
    (log,) = tmp_path.glob("hearts-*-log.json")
    assert '\\"informed\\":true' in log.read_text()
    assert terminal.profile.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    "rules",
    [
        "three-kitty kitty=exchange",
        "cancel-12 partners=true",
        *(pytest.param(preset, marks=pytest.mark.slow) for preset in PRESETS),
    ],
)
def test_a_hand_can_be_played_under(terminal, rules):
    assert "Hand 1 scores" in terminal.run("Me", f"new {rules} hands=1 bot=easy", PLAY_ON)


def test_a_game_is_resumed_in_a_later_run_and_can_be_left(terminal):
    terminal.run("Me", "new bot=easy")
    output = terminal.run("1", "leave", "no", "leave", "yes")
    assert "You are Me" in output
    assert "1  standard, YOUR TURN" in output
    assert "You have no games yet." in output


def test_an_invitation_is_joined_by_its_link_and_names_stay_text(terminal, server):
    host = Person(server, "[red]Host[/red] :smile:")
    view = host.post("/tables", {"rules": "two"})
    link = f"{server.url}/tables/{view['id']}/join?invite={view['invite']}"
    assert "Pass 3 cards to [red]Host[/red] :smile:." in terminal.run("Me", arguments=[link])
    assert [event["informed"] for event in host.events(view["id"]) if "nonce" in event] == [True]


@pytest.mark.parametrize("way", ["code", "link"])
def test_a_player_from_another_device_signs_in_by(terminal, server, way):
    proof = Person(server, "Elsewhere").post(f"/me/sign-in-{way}")[way]
    output = terminal.run("code", arguments=["--code", proof])
    assert "You are Elsewhere" in output
    code = re.search(r"and type (.+)", output)[1]
    assert Person(server).send("POST", "/tokens", {"code": code}).status_code == 201


def test_mistakes_are_explained_and_change_nothing(terminal):
    output = terminal.run(
        "Me", "7", "join nonsense", "new standrad", "new people=9", "new bot=easy", "banana", "2c"
    )
    for said in (
        "neither a command nor the number",
        "A link looks like",
        "Did you mean 'standard'?",
        "`people` must be from 1 to 4",
        "neither cards nor a command",
        "You must pass 3 cards, not 1.",
    ):
        assert said in output
    assert terminal.view()["choose"] == 3


def test_a_history_that_contradicts_the_kept_receipt_draws_a_warning(terminal):
    terminal.run("Me", "new bot=easy", lambda: typed_move(terminal.view()))
    eventually(lambda: terminal.view()["prompt"])
    assert "WARNING" not in terminal.run("1")
    head = re.search(r'"head": "(\w+)"', terminal.profile.read_text())[1]
    terminal.profile.write_text(terminal.profile.read_text().replace(head, "0" * 64))
    assert "WARNING: the server's history contradicts your receipt" in terminal.run("1")


def test_with_no_server_it_says_how_to_start_one(tmp_path, capsys):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(SystemExit) as exited:
            main(["play", "--server", url, "--profile", str(tmp_path / "player.json")])
    assert exited.value.code == 1
    assert "hearts serve" in capsys.readouterr().err
