import json
import re

import pandas as pd
import pytest
from starlette.applications import Starlette
from starlette.testclient import TestClient

from recsys.charts import map_assets, maps, place_map
from recsys.places import film_interest, load_atlas
from recsys.places.browsing import browse, scenes_at
from recsys.ui.maps import assets_route
from recsys.viewers import Viewer
from tests.support.places import add


def data_of(layer):
    return json.loads(json.loads(layer.argument.removeprefix("JSON.parse(").removesuffix(")")))


def pins_of(layers):
    [data] = [data_of(layer) for layer in layers if layer.kind == "pins"]
    return pd.DataFrame(data["rows"], columns=data["columns"])


def test_text_reaches_the_browser_unchanged_and_is_never_markup():
    name = "</script><b>`${x}` {{x}} {% y %} \\ O'Hara map_0123456789abcdef"
    layer = maps.pins([{"lat": 1, "lon": 2, "name": name, "colour": "red"}])
    assert not re.search(r"[<{_]", layer.argument)
    assert pins_of([layer])["name"].item() == name


def test_a_popup_gives_each_scene_its_own_source(films):
    add(
        "Harbour Lights,1990,Fort Point,37.8106,-122.4771",
        "Fargo,1996,Fort Point,37.8106,-122.4771",
    )
    atlas, interest = load_atlas(films), film_interest(Viewer({1: 5, 4: 4}))
    places = browse(atlas, interest)
    pins = pins_of(place_map.layers(places, scenes_at(atlas, interest, places), "all"))
    [pin] = pins.query("name == 'Fort Point'").itertuples()
    assert pin.details[0].startswith("Vertigo (1958): Madeleine")
    assert pin.details[1:] == ["Harbour Lights (1990)", "And 1 more film."]
    assert re.fullmatch(r"Vertigo.*: model-compiled.* Harbour.*: imported from mine.csv.", pin.note)


def test_the_rings_of_areas_count_every_place(small):
    atlas = load_atlas(small)
    places = browse(atlas, film_interest(Viewer.of_user(small, 3)), others=True)
    rings = pins_of(place_map.area_layers(places, atlas.areas, "all"))
    counts = pd.DataFrame(rings["ring"].tolist(), rings["id"])
    assert counts.sum(axis=1).to_dict() == places["area"].value_counts().to_dict()
    assert counts.sum().to_dict() == places["why"].map(place_map.COLOURS).value_counts().to_dict()


@pytest.mark.parametrize("folder", ["/component/frame", "/base/path/component/frame"])
def test_the_server_sends_the_script_and_the_backdrops_that_are_in_use(folder):
    server = TestClient(Starlette(routes=[assets_route()]))
    assert "const Reelroute" in server.get(f"{folder}/{map_assets.address()}").text
    [(name, text)] = maps.street_backdrop([[(1, 2), (3, 4)]]).files.items()
    map_assets.offer(name, text)
    assert server.get(f"{folder}/{name}").json() == [[[1, 2], [3, 4]]]
    for other in range(40):
        map_assets.offer(map_assets.name_of(str(other)), str(other))
    assert server.get(f"{folder}/{name}").status_code == 404
