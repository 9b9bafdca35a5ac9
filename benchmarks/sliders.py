"""Every slider on every page in Chromium, against a bare Streamlit slider. The worst come first."""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Browser, Page

from benchmarks.common import real_data, report
from tests.support.browser import chromium, new_visitor, server_process, settle

APPS = Path(__file__).with_name("stage_apps")
VIEWS = (
    "recommendations",
    "recommendations?rec_method=User neighbours",
    "recommendations?rec_method=Item neighbours",
    "recommendations?rec_method=Film tourism",
    "neighbours",
    "rules",
    "places",
    "tour",
    "models?model_view=Train here",
)
MOVES = 3


def streamlit(script: str) -> list[str]:
    run = [sys.executable, "-m", "streamlit", "run", str(APPS / script)]
    return [*run, "--server.port"]


def sliders(page: Page) -> Iterator[object]:
    """Those in view, and then those in each fold and menu, which is opened for the while."""
    main, seen = page.get_by_test_id("stMain"), set()
    folds = main.locator('summary, [data-testid="stPopoverButton"], [role="tab"]').all()
    for fold in [None, *folds]:
        if fold and fold.is_visible():
            fold.click()
            settle(page)
        for slider in page.get_by_role("slider").all():
            name = slider.get_attribute("aria-label")
            if name not in seen and slider.is_enabled():
                seen.add(name)
                yield slider
        page.keyboard.press("Escape")


def redraws_ms(page: Page, slider, moves: int = MOVES) -> list[float]:
    """Each move goes to a value that was not shown before, unless the range is too short."""
    times, key = [], "ArrowRight"
    for _ in range(moves):
        place, ends = slider.evaluate("s => [s.value, [s.min, s.max]]")
        key = {ends[0]: "ArrowRight", ends[1]: "ArrowLeft"}.get(place, key)
        slider.focus()
        page.evaluate((APPS / "redraw.js").read_text())
        page.keyboard.press(key)
        times.append(page.evaluate("window.redrawn"))
    return [time for time in times if time is not None]


def bare_ms(browser: Browser) -> list[float]:
    with server_process(streamlit("bare.py"), Path.cwd()) as (url, _):
        page = new_visitor(browser)
        page.goto(url)
        settle(page)
        return redraws_ms(page, page.get_by_role("slider"), 21)


def moves(browser: Browser, views: list[str], log: Path) -> Iterator[dict[str, object]]:
    settings = {"SCRIPT_TIMES": log, "PYTHONPATH": Path.cwd()}
    with server_process(streamlit("timed.py"), Path.cwd(), **settings) as (url, _):
        for view in views:
            page = new_visitor(browser)
            page.goto(f"{url}/{view}")
            settle(page)
            # A map fetches its backdrop last, which is part of opening the page.
            page.wait_for_load_state("networkidle")
            for slider in sliders(page):
                log.write_text("")
                name, times = slider.get_attribute("aria-label"), redraws_ms(page, slider)
                script = [float(line) for line in log.read_text().split()]
                print(view, name, *(f"{ms:.0f}" for ms in times), file=sys.stderr)
                if times:
                    yield {"page": view, "slider": name, "redraw": times, "script": script}
            page.context.close()


def summary(table: pd.DataFrame, by: list[str], bare: float) -> list[dict[str, object]]:
    rows = [
        {
            **dict(zip(by, names, strict=True)),
            "median ms": np.median(group["redraw"].sum()),
            "times bare": np.median(group["redraw"].sum()) / bare,
            "script ms, 95th percentile": np.percentile(group["script"].sum() or [np.nan], 95),
        }
        for names, group in table.groupby(by)
    ]
    return sorted(rows, key=lambda row: -row["median ms"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("views", nargs="*", default=VIEWS)
    parser.add_argument("--data", default="ml-100k")
    parser.add_argument("--home", help="A prepared home folder. By default one is made.")
    parser.add_argument("--rounds", type=int, default=3, help="Each starts both servers afresh.")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        data = real_data() / "movielens" / arguments.data
        os.environ.update(REELROUTE_HOME=arguments.home or folder, REELROUTE_DATA=str(data))
        if not arguments.home:
            reelroute = [sys.executable, "-m", "recsys", "data"]
            subprocess.run([*reelroute, "add", real_data() / "roads" / "manhattan.osm.pbf"])
            subprocess.run([*reelroute, "prepare"], env=os.environ | {"REELROUTE_OFFLINE": "1"})
        bare_times, rows = [], []
        for _ in range(arguments.rounds):
            bare_times += bare_ms(browser)
            rows += moves(browser, arguments.views, Path(folder) / "times")
    bare, table = float(np.median(bare_times)), pd.DataFrame(rows)
    for by in (["page", "slider"], ["page"]):
        report(f"{arguments.data}; a bare slider takes {bare:.0f} ms", summary(table, by, bare))
    print(
        f"Script ms of all reruns, 95th percentile: {np.percentile(table['script'].sum(), 95):.0f}"
    )


if __name__ == "__main__":
    main()
