import json
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from plotly.colors import hex_to_rgb

from recsys.charts import neighbours, plot, theme
from recsys.charts.markup import html
from recsys.charts.plot import Axis, Plot
from recsys.recommend.neighbours import CommonRatings

ON = Plot(Axis(10, 20, "Across", {10: "ten", 15: "half", 30: "beyond"}), Axis(0, 4, "Up"))
TEXTS = st.text("<>&\"'{}/ab=; é", min_size=1)


def parsed(markup):
    return ElementTree.fromstring(f"<all>{markup}</all>")


def listed(markup):
    return list(zip(*json.loads(parsed(markup).find(".//metadata").text), strict=True))


def place(node, *names):
    return [float(node.get(name).rstrip("%")) for name in names]


@settings(derandomize=True, max_examples=60)
@given(TEXTS)
def test_text_stays_text_wherever_it_is_put(text):
    nested = [html(t"<i>{text}</i>"), text]
    node = parsed(html(t'<b title="{text}">{text:s}{nested}</b>'))[0]
    assert (node.get("title"), node.text, node[0].text, node[0].tail) == (text,) * 4
    assert listed(ON.dots([10], [0], 3, "red", [text])) == [([0, 100], text)]
    assert parsed(plot.button(text, text, text))[0].get("data-choice") == text


def test_marks_stand_where_their_values_are():
    dots = ON.dots([10, 12.5, 20], [0, 3, 4], [3, 2, 3], "red", ["a", "b", "c"])
    assert listed(dots) == [([0, 100], "a"), ([25, 25], "b"), ([100, 0], "c")]
    paths = {path.get("stroke-width"): path.get("d") for path in parsed(dots).iter("path")}
    assert paths == {"6": "M0.0,100.0h0M100.0,0.0h0", "4": "M25.0,25.0h0"}
    lines = parsed(ON.lines([[[10, 0], [20, 4]], [[15, 1], [15, 2]]], "red", 1))
    assert lines[0][0].get("d") == "M0.0,100.0 100.0,0.0M50.0,75.0 50.0,50.0"
    box = parsed(ON.box([25, 15], [1, 2], "red"))[0]
    assert place(box, "x", "y", "width", "height") == [50, 50, 50, 25]


def test_only_the_ticks_in_range_are_drawn():
    labels = parsed(ON.figure([], "Empty")).iter("text")
    assert [(label.text, *place(label, "x")) for label in labels] == [("ten", 0), ("half", 50)]


def test_shades_run_from_the_first_colour_to_the_last():
    ends = [f"rgb{hex_to_rgb(theme.SEQUENTIAL[end])}" for end in (-1, 0)]
    assert plot.shades(np.array([7.0, 2.0])) == ends
    assert plot.shades(np.array([3.0])) == ends[1:]


@pytest.mark.parametrize("films", [0, 1, 400])
def test_equal_ratings_fan_out_around_their_own_spot(films):
    mine, theirs = np.random.default_rng(0).integers(1, 6, (2, films)).astype(float)
    common = CommonRatings(np.arange(films), mine, theirs)
    dots = listed(neighbours.agreement(common, list(map(str, range(films))), 7, 1))
    assert len({tuple(spot) for spot, _ in dots}) == films
    for (left, top), tip in dots:
        film = int(tip.split()[0])
        assert (round(0.5 + left / 20), round(5.5 - top / 20)) == (mine[film], theirs[film])
