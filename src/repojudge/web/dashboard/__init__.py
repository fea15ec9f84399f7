"""The dashboard: pages rendered on the server, which load nothing from other hosts."""

from fastapi import FastAPI

from repojudge.web.dashboard import actions, assets, pages, sign_in


def add_dashboard(app: FastAPI) -> None:
    for module in (assets, sign_in, pages, actions):
        app.include_router(module.router, include_in_schema=False)
