"""Browsing rules with the mouse, on the real server."""

import json
import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.support.browser import PATIENCE_MS, new_visitor, serving, settle

expect.set_options(timeout=PATIENCE_MS)


def listed(page):
    tally = page.locator(".panel b", has_text=re.compile(r"^[\d,]+ .*rules$")).inner_text()
    return int(tally.split()[0].replace(",", ""))


def drag_over_the_top_half(page):
    plot = page.locator(".boxes .frame")
    plot.scroll_into_view_if_needed()
    area = plot.bounding_box()
    page.mouse.move(area["x"] + 3, area["y"] + 3)
    page.mouse.down()
    page.mouse.move(area["x"] + area["width"] - 3, area["y"] + area["height"] / 2, steps=3)
    page.mouse.up()


@pytest.mark.slow
def test_page_select_download_and_follow_a_film(browser, small_folder):
    with serving(REELROUTE_DATA=small_folder) as url:
        page = new_visitor(browser)
        page.goto(f"{url}/rules")
        first = page.locator(".rr-rule summary").first
        expect(first).to_be_in_viewport()
        expect(page.locator(".frame .line").first).to_be_attached()
        settle(page)
        everything, opening = listed(page), first.text_content()

        first.click()
        expect(page.get_by_text("Conviction").first).to_be_visible()
        page.get_by_test_id("stPagination").get_by_text("2", exact=True).click()
        expect(first).not_to_have_text(opening)
        settle(page)

        left, top = json.loads(page.locator(".dots").text_content())[0][-1]
        frame = page.locator(".boxes .frame")
        size = frame.bounding_box()
        frame.hover(position={"x": size["width"] * left / 100, "y": size["height"] * top / 100})
        expect(page.locator(".tip:visible")).to_contain_text("lift")

        drag_over_the_top_half(page)
        clear = page.get_by_role("button", name="Clear selection")
        expect(clear).to_be_visible()
        settle(page)
        with page.expect_download() as download:
            page.get_by_role("button", name="Download").click()
        rules = pd.read_csv(download.value.path())
        assert 0 < len(rules) == listed(page) < everything
        assert rules["confidence"].min() > 0.7
        clear.click()
        expect(first).to_have_text(opening)

        page.get_by_text("Network", exact=True).click()
        film = page.locator(".ring").get_by_role("button").first
        expect(film).to_be_visible()
        settle(page)
        label = film.get_attribute("aria-label")
        film.locator("circle").hover()
        expect(page.locator(".tip:visible")).to_have_text(label)
        film.press("Enter")
        expect(page).to_have_url(re.compile("rl_films="))
        expect(page.get_by_test_id("stMultiSelect").first).to_contain_text(label)
        settle(page)
        assert 0 < listed(page) < everything
        assert page.refused == []
