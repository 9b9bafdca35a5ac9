"""A slider redraws only the results. All else must still agree with them."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg

from tests.support.browser import PATIENCE_MS, new_visitor, serving, settle

expect.set_options(timeout=PATIENCE_MS)


def open_at_rest(browser, url):
    page = new_visitor(browser)
    page.goto(url)
    settle(page)
    page.wait_for_timeout(400)
    return page


def films(page):
    return page.locator(".rr-film a")


def test_the_download_the_link_a_thumb_and_reset_follow_a_slider(browser, server):
    page = open_at_rest(browser, f"{server}/recommendations?user=5")
    opening = films(page).all_inner_texts()
    slider = page.get_by_role("slider", name="Popular to obscure")
    for _ in range(10):
        slider.press("ArrowRight")
    expect(page).to_have_url(re.compile("rec_obscurity=1"))
    expect(films(page)).not_to_have_text(opening)
    settle(page)
    obscure = films(page).all_inner_texts()
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    titles = pd.read_csv(download.value.path())["title"]
    assert [name.split()[-1] in title for name, title in zip(obscure, titles, strict=True)] == [
        True
    ] * 12
    expect(films(open_at_rest(browser, page.url))).to_have_text(obscure)

    tally = page.get_by_test_id("stSidebar").get_by_text(re.compile(r"\d+ liked"))
    before = tally.inner_text()
    page.get_by_role("button", name=f"Like: {obscure[0]}", exact=True).click()
    expect(page.get_by_test_id("stToast")).to_contain_text("Liked")
    expect(tally).not_to_have_text(before)
    page.get_by_role("button", name="Undo").click()
    expect(films(page)).to_have_text(obscure)
    page.get_by_role("button", name="Reset").click()
    expect(films(page)).to_have_text(opening)
    expect(slider).to_have_value("0")


def test_a_slider_moved_while_the_page_changes_leaves_nothing_behind(browser, server):
    page = open_at_rest(browser, f"{server}/neighbours?user=5")
    page.get_by_role("combobox", name="Similarity").click()
    page.get_by_role("option", name="Cosine").click()
    page.get_by_role("slider", name="Shrinkage").press("End")
    page.wait_for_timeout(1000)
    settle(page)
    assert "nb_measure=Cosine" in page.url and "nb_shrinkage=200" in page.url
    fresh = open_at_rest(browser, page.url)
    assert page.locator(".panel").all_inner_texts() == fresh.locator(".panel").all_inner_texts()
    assert page.get_by_test_id("stMain").inner_text() == fresh.get_by_test_id("stMain").inner_text()


def test_the_browser_asks_for_bursts_and_is_sent_them(browser, server):
    page, frames = new_visitor(browser), []
    page.on(
        "websocket", lambda socket: socket.on("framereceived", lambda data: frames.append(data))
    )
    page.goto(f"{server}/recommendations?user=5")
    expect(films(page)).to_have_count(12)
    settle(page)
    frames.clear()
    page.get_by_role("slider", name="Years — start").press("End")
    expect(page).to_have_url(re.compile("rec_years"))
    settle(page)
    assert frames and all(frame[0] == 0 for frame in frames)


def test_a_rerun_never_counts_on_what_the_browser_remembers(browser, server):
    page, asked = new_visitor(browser), []
    page.on("websocket", lambda socket: socket.on("framesent", lambda data: asked.append(data)))
    page.goto(f"{server}/rules")
    settle(page)
    page.get_by_role("button", name="Reset").click()
    settle(page)
    reruns = [BackMsg.FromString(data).rerun_script for data in asked]
    assert len(reruns) > 1 and not any(rerun.cached_message_hashes for rerun in reruns)


@pytest.mark.slow
def test_a_menu_stays_open_through_the_first_rerun_after_a_cold_start(browser):
    with serving() as url:
        page = open_at_rest(browser, f"{url}/rules")
        page.get_by_role("button", name="More").click()
        page.get_by_text("Set support in users").click()
        expect(page.get_by_text("Minimum support (users)")).to_be_visible()
        settle(page)
        assert page.get_by_role("slider", name="Training users").is_visible()
