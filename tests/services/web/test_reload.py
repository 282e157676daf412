"""A page that is loaded again goes on from the table, not from what it showed before."""

from playwright.sync_api import expect

from tests.services.web.hands import LEGAL, at_table, cards_in_hand, in_step, is_asked, move
from tests.support.api import seat_people


def test_after_a_pass_and_a_reload_no_second_pass_is_offered(visit, server):
    table, people = seat_people(server)
    page = at_table(visit, people[0], table)
    assert is_asked(page)
    move(page)
    page.reload()
    in_step(page, people[0], table)
    expect(page.locator("#headline")).to_contain_text("Waiting")
    expect(page.locator(LEGAL)).to_have_count(0)
    assert not is_asked(page)
    assert cards_in_hand(page) == sorted(people[0].view(table)["cards"])
