"""Playing at a table's page, as a person would."""

from playwright.sync_api import expect

from tests.support.waiting import eventually

LEGAL = "#hand .legal"


def quicken(page):
    """Turns on Quick play, and shortens the page's own short pauses further."""
    page.context.add_init_script(
        "const wait = setTimeout;"
        "window.setTimeout = (act, ms) => wait(act, ms < 2500 ? ms / 20 : ms)"
    )
    page.context.add_init_script("localStorage.setItem('hearts:quick', 'true')")
    page.reload()
    return page


def is_over(page):
    return page.locator("#headline").text_content() == "The game is over"


def is_asked(page):
    return page.locator(".my-turn .main:not(:text('Sending'))").count() > 0


def move(page):
    """Makes a legal move by tapping, and waits until the page shows it."""
    version = page.locator("#room").get_attribute("data-version")
    button = page.locator("#actions .main").first
    while button.get_attribute("aria-disabled") == "true":
        page.locator(f"{LEGAL}[aria-pressed=false]").first.click()
    button.click()
    expect(page.locator("#room")).not_to_have_attribute("data-version", version or "-")


def play_on(pages, until=None):
    """Moves for whoever is asked until the game is over, or `until(page)` before a move."""
    while True:
        page = eventually(
            lambda: next(filter(is_asked, pages), None) or (all(map(is_over, pages)) and pages[0]),
            seconds=60,
        )
        if is_over(page) or (until and until(page)):
            return page
        move(page)


def in_step(page, person, table):
    """Waits until the page shows the table as it now is."""
    shown = page.locator("#room")
    eventually(lambda: shown.get_attribute("data-version") == str(person.view(table)["version"]))


def cards_in_hand(page):
    return sorted(page.locator("#hand .card").evaluate_all("all => all.map(it => it.dataset.card)"))


def at_table(visit, person, table, **options):
    """The person's page, with whatever they missed skipped."""
    page = visit(f"/tables/{table}", person, **options)
    expect(page.locator("#playing")).to_be_visible()
    page.evaluate("[...actions.children].find(it => it.textContent == 'Skip to now')?.click()")
    in_step(page, person, table)
    return page


def on_turn(view, people):
    return people[view["waiting_for"][0]]
