import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.api import http, seat_people


def scrape(server):
    token = (server.data_dir / "keys/metrics.token").read_text().strip()
    answer = http.get(f"{server.url}/metrics", headers={"Authorization": f"Bearer {token}"})
    assert answer.status_code == 200
    return answer.text


def value(text, name, **labels):
    samples = (it for family in text_string_to_metric_families(text) for it in family.samples)
    return sum(
        it.value for it in samples if it.name == name and labels.items() <= it.labels.items()
    )


@pytest.mark.parametrize("given", [None, b"Bearer", b"Bearer wrong", b"Bearer \xe9"])
def test_metrics_need_their_token_even_from_this_machine(server, given):
    answer = http.get(f"{server.url}/metrics", headers={"Authorization": given} if given else {})
    assert (answer.status_code, "keys/metrics.token" in answer.json()["detail"]) == (401, True)


def test_requests_are_counted_by_route_and_status_with_no_ids(server):
    before = scrape(server)
    table, people = seat_people(server)
    people[0].move(table)
    people[0].send("POST", f"/tables/{table}/moves", {"type": "play", "card": "2C"})
    people[0].send("GET", f"/nowhere/{table}")
    people[0].send("PURGE", f"/tables/{table}")
    after = scrape(server)

    def more(name, **labels):
        return value(after, name, **labels) - value(before, name, **labels)

    moves = {"route": "/api/v1/tables/{id}/moves", "method": "POST"}
    assert more("hearts_request_seconds_count", **moves, status="200") == 1
    assert more("hearts_request_seconds_count", **moves, status="409") == 1
    assert more("hearts_request_seconds_count", route="other", method="other") == 2
    assert more("hearts_tables") == 1
    assert value(after, "hearts_workers", queue="bots") == value(after, "hearts_redis_up") == 1
    assert [it for it in (table, people[0].id, "nowhere", "PURGE") if it in after] == []
