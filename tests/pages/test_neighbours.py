import pytest

from recsys import UserNeighbours, Viewer, find_neighbours
from tests.support.pages import cards, choose, dots, panels, words


@pytest.mark.parametrize("measure", ["Pearson", "Euclidean", "Jaccard", "Cosine"])
def test_the_closest_neighbour_is_compared(open_page, small, measure):
    app = open_page("neighbours", user="5", nb_measure=measure)
    closest = find_neighbours(small, Viewer.of_user(small, 5), UserNeighbours(measure)).user_id[0]
    comparison = panels(app, "comparison")
    assert comparison.b.text == f"User {closest}"
    assert {"Pearson", "Euclidean", measure} <= {name.text for name in comparison("dt")}
    assert len(dots(comparison)) == int(comparison.dd.text)
    assert (len(panels(app).select(".plot")), len(cards(app))) == (2, 3)


def test_a_click_chooses_another_neighbour(open_page):
    app = open_page("neighbours", user="5")
    other = panels(app, "network").select('[aria-pressed="false"]')[2]["data-choice"]
    choose(app, "network", other)
    assert panels(app, "comparison").b.text == f"User {other}"
    assert panels(app, "additions").h3.text == f"What user {other} would add"
    assert [node.text for node in panels(app).select('[aria-pressed="true"]')] == [other]


def test_an_empty_result_says_which_control_to_move(open_page):
    app = open_page("neighbours", nb_overlap="200")
    assert "Lower the minimum overlap" in words(app.info)
    assert not cards(app) and not panels(app, "additions").text
    app.select_slider("nb_overlap").set_value("5").run()
    assert not app.exception and not app.info
    assert len(cards(app)) == 3 and panels(app, "additions").table


def test_similar_films_for_any_film(open_page):
    app = open_page("neighbours", nb_film="mash")
    assert "fans of M*A*S*H (1970)" in panels(app).text
    app.text_input(key="nb_film").set_value("Zzyzx").run()
    assert "is called “Zzyzx”" in words(app.info)
