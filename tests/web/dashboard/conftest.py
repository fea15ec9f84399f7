import re

import pytest
from fastapi.testclient import TestClient

from repojudge.store.repositories import Repository, save_repository
from repojudge.web.app import create_app
from tests.support.stored import token


class Visitor(TestClient):
    """A browser with no script."""

    def csrf(self):
        return re.search(r'name="csrf" value="(\w+)"', self.get("/sign-in").text)[1]

    def submit(self, address, **fields):
        return self.post(address, data={"csrf": self.csrf(), **fields})


@pytest.fixture
def app(settings, database):
    with database.write() as connection:
        save_repository(connection, Repository(tenant="default", name="shop", source="/src/shop"))
    return create_app(settings, database)


@pytest.fixture
def visit(app, database):
    """A visitor, who with a role is signed in to the dashboard and sends the same token to the API."""

    def visitor(role=None, tenant="default"):
        client = Visitor(app, follow_redirects=False)
        if role:
            secret = token(database, role, role, tenant)
            assert client.submit("/sign-in", token=secret).status_code == 303
            client.headers["Authorization"] = f"Bearer {secret}"
        return client

    return visitor
