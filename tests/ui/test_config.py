import tomllib

from recsys import settings


def test_a_visitor_has_one_script_thread_at_a_time():
    config = tomllib.loads((settings.dashboard_dir() / ".streamlit" / "config.toml").read_text())
    assert config["runner"]["fastReruns"] is False
