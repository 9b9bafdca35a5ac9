import pytest

from tests.support.browser import serving


@pytest.fixture(scope="module")
def server(small_folder, tmp_path_factory):
    with serving(REELROUTE_DATA=small_folder, REELROUTE_HOME=tmp_path_factory.mktemp("h")) as url:
        yield url
