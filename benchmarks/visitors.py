"""Ten visitors at once for five minutes, each as a user of their own. Linux only."""

import os
import random
import re
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from benchmarks.common import real_data, report
from recsys.ui.navigation import PAGES
from tests.support.browser import chromium, new_visitor, server_process, settle

VISITORS = 10


def step(page, chance: random.Random) -> None:
    """Move a slider or change the page. One step in ten does both, without waiting between."""
    sliders, draw = page.get_by_role("slider").all(), chance.random()
    if sliders and draw < 0.7:
        chance.choice(sliders).press(chance.choice(["ArrowLeft", "ArrowRight"]))
    if not sliders or draw >= 0.6:
        title, _ = chance.choice(list(PAGES.values()))
        page.locator(".st-key-menu").get_by_role("link", name=title).click()


def visit(url: str, user: int, deadline: float) -> dict[str, object]:
    """Wander and move sliders. After each step the sidebar must still describe this visitor."""
    chance, seconds, errors, mix_ups = random.Random(user), [], [], 0
    with chromium() as browser:
        page = new_visitor(browser)
        page.on("pageerror", lambda error: errors.append(error.message))
        page.goto(f"{url}/recommendations?user={user}")
        page.get_by_role("button", name=re.compile("^Like: ")).first.click()
        page.wait_for_url(re.compile("profile="))
        settle(page)
        sidebar = page.get_by_test_id("stSidebar")
        tally = sidebar.get_by_text(re.compile(r"\d+ liked"))
        own = tally.inner_text()
        while time.monotonic() < deadline:
            start = time.monotonic()
            step(page, chance)
            settle(page)
            seconds.append(time.monotonic() - start)
            errors += page.get_by_test_id("stAlertContentError").all_inner_texts()
            mix_ups += tally.inner_text() != own
    for error in errors:
        print(f"User {user}: {error}", file=sys.stderr)
    return {
        "user": user,
        "sidebar": own,
        "steps": len(seconds),
        "median s": median(seconds),
        "slowest s": max(seconds),
        "errors": len(errors),
        "mix-ups": mix_ups,
    }


def resident_mb(pid: int) -> float:
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


def main(minutes: str = "5") -> None:
    command = [sys.executable, "-m", "recsys", "--port"]
    data, memory = real_data() / "movielens" / "ml-100k", []
    with (
        tempfile.TemporaryDirectory() as home,
        server_process(command, REELROUTE_HOME=home, REELROUTE_DATA=data) as (url, server),
        ThreadPoolExecutor(VISITORS) as pool,
    ):
        start = time.monotonic()
        deadline = start + 60 * float(minutes)
        visits = [pool.submit(visit, url, 1 + 7 * n, deadline) for n in range(VISITORS)]
        while time.monotonic() < deadline:
            time.sleep(30)
            memory.append({"s": round(time.monotonic() - start), "MB": resident_mb(server.pid)})
        report("Visitors", [each.result() for each in visits])
    report("The server's memory", memory)


if __name__ == "__main__":
    main(*sys.argv[1:])
