from playwright.sync_api import expect

from tests.support.browser import assert_accessible


def test_a_wrong_code_is_explained(visit):
    page = visit("/sign-in", expected="401")
    page.get_by_label("Code").fill("AAAA-AAAA")
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("alert")).to_contain_text("That code is wrong")
    assert_accessible(page)


def test_a_missing_page_is_a_page(visit):
    page = visit("/no/such/page", expected="404")
    expect(page.get_by_role("heading")).to_have_text("Nothing here")
    assert_accessible(page)
