"""The demo from end to end, on the real server, with every outside request refused."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import PATIENCE_MS, new_visitor, serving, settle

expect.set_options(timeout=PATIENCE_MS)


def go(page, title):
    page.locator(".st-key-menu").get_by_role("link", name=title).click()
    expect(page.get_by_role("heading", level=1)).to_contain_text(title)
    settle(page)
    expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)


def first_film(page):
    return page.locator(".rr-film a").first


def walk_to_the_tour(page):
    go(page, "Recommendations")
    expect(page.locator(".rr-film")).to_have_count(12)
    expect(page.locator(".rr-film").first).to_contain_text("Because you liked")
    go(page, "Neighbours")
    expect(page.locator(".plot")).to_have_count(2)
    go(page, "Rules")
    expect(page.get_by_text(re.compile("people who liked")).first).to_be_visible()
    go(page, "Tour")
    frame = page.frame_locator("iframe").first
    expect(frame.locator(".rr-pin:not(.rr-dot)").nth(2)).to_be_in_viewport()
    expect(frame.locator(".rr-route").first).to_be_in_viewport()
    assert page.refused == []


def test_from_three_liked_films_to_a_tour(browser, server):
    page = new_visitor(browser)
    page.goto(server)
    page.get_by_text("Films I like").click()
    for count, title in enumerate(["The Godfather", "Star Wars", "Seven"], start=1):
        page.get_by_placeholder("Search for a film you like").fill(title)
        page.locator(".st-key-pick_search_found button").filter(has_text=title).first.click()
        expect(page.get_by_test_id("stSidebar")).to_contain_text(f"{count} liked")
        settle(page)
    walk_to_the_tour(page)
    expect(page.get_by_test_id("stSidebar")).to_contain_text("3 ratings")


@pytest.mark.slow
def test_from_user_87_of_ml_100k_to_a_tour_with_the_server_warming_up(browser, real_data):
    data = real_data / "movielens" / "ml-100k"
    with serving(REELROUTE_DATA=data, REELROUTE_NO_WARM_UP=0) as url:
        page = new_visitor(browser)
        page.goto(url)
        expect(page.get_by_text("rated 211 films")).to_be_visible()
        walk_to_the_tour(page)


def test_a_thumb_changes_the_list_outlives_a_reload_and_is_shared_as_a_copy(browser, server):
    page = new_visitor(browser)
    page.goto(f"{server}/recommendations?user=5")
    name = first_film(page).inner_text()
    for verdict in ("Like", "Dislike", "Seen it"):
        page.get_by_role("button", name=f"{verdict}: {name}", exact=True).click()
        expect(first_film(page)).not_to_have_text(name)
        settle(page)
        if verdict != "Seen it":
            page.get_by_role("button", name="Undo").click()
            expect(first_film(page)).to_have_text(name)
            settle(page)
    second = first_film(page).inner_text()
    page.reload()
    expect(first_film(page)).to_have_text(second)

    guest = new_visitor(browser)
    guest.goto(page.url)
    guest.get_by_role("button", name=f"Seen it: {second}", exact=True).click()
    expect(first_film(guest)).not_to_have_text(second)
    page.goto(f"{server}/recommendations")
    expect(first_film(page)).to_have_text(second)


def test_a_card_leads_to_its_places(browser, server):
    page = new_visitor(browser)
    page.goto(f"{server}/recommendations")
    card = page.locator(".rr-film").filter(has=page.locator(".places")).first
    name = card.locator("a").inner_text()
    card.locator(".places").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Places")
    expect(page.get_by_test_id("stMain")).to_contain_text(name)


@pytest.mark.slow
def test_a_link_is_restored_as_the_first_request_to_a_cold_server(browser):
    with serving() as url:
        page = new_visitor(browser)
        page.goto(f"{url}/recommendations?user=5&rec_n=48&rec_years=1990&rec_years=1990")
        expect(page.get_by_test_id("stSidebar").get_by_role("combobox").first).to_be_visible()
        settle(page)
        assert "user=5" in page.url
        assert {text[:4] for text in page.locator(".rr-film small").all_inner_texts()} == {"1990"}
        expect(page.get_by_role("link", name="=1+1 <b>`${x}` {{x}} \\ O'Hara")).to_be_visible()
