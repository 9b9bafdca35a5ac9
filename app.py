"""The dashboard's entry point: `streamlit run app.py`."""

import streamlit as st

from recsys.ui import server


def main() -> None:
    # Imported here because caches can only be declared once the server runs.
    from recsys.ui import live, navigation, sidebar, style

    st.set_page_config(page_title="Reelroute", page_icon=style.ICON, layout="wide")
    page = navigation.menu()
    style.apply()
    with live.page():
        sidebar.draw()
        page.run()
    server.page_drawn.set()


# Given a function, Streamlit does not discover pages/ by itself, which would let a deep link to
# a cold server skip this file.
app = st.App(
    main,
    routes=server.routes(),
    middleware=server.middleware(),
    lifespan=server.lifespan,
    on_script_error=server.show_error,
)
