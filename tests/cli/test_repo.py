import json

import pytest

from tests.support.evaluations import judged_rule
from tests.support.hooks import URL


def listed(cli, *flags):
    return json.loads(cli("repo", "list", "--format", "json", *flags).out)


def test_a_repository_is_added_listed_and_removed(cli):
    flags = ["--branch", "main", "--cron", "0 6 * * MON-FRI", "--timezone", "europe/berlin", "--max-cost", "2"]
    assert cli("repo", "add", "shop", URL, *flags, "--model", "openai/a", "--skip", "security").code == 0

    (shop,) = listed(cli)
    assert (shop["source"], shop["cron"], shop["timezone"]) == (URL, "0 6 * * mon-fri", "Europe/Berlin")
    assert shop["options"] == {"model": "openai/a", "max_cost": 2, "skip": ["security"]}
    assert "06:00 Europe/Berlin" in cli("repo", "list").out
    assert listed(cli, "--tenant", "other") == []
    assert cli("repo", "remove", "shop", "--tenant", "other").code == 2
    assert cli("repo", "remove", "shop").code == 0
    assert listed(cli) == []


def test_a_name_is_taken_over_only_on_request(cli):
    cli("repo", "add", "shop", URL)

    assert cli("repo", "add", "shop", URL).code == 0
    assert "--replace" in cli("repo", "add", "shop", URL, "--cron", "@daily").err
    assert cli("repo", "add", "shop", URL, "--cron", "@daily", "--replace").code == 0
    assert listed(cli)[0]["cron"] == "0 0 * * *"


def test_relative_paths_are_stored_whole(cli, make_repo, tmp_path):
    make_repo({"README.md": "# Shop\n"}, git=True, root=tmp_path / "shop")
    make_repo({"a.yaml": json.dumps(judged_rule("a"))}, root=tmp_path / "pack")

    assert cli("repo", "add", "shop", "shop", "--rules", "pack").code == 0

    (shop,) = listed(cli)
    assert (shop["source"], shop["options"]["rules"]) == (str(tmp_path / "shop"), [str(tmp_path / "pack")])


def test_credentials_in_a_url_are_neither_stored_nor_shown(cli, home):
    password = "-".join(["url", "password"])

    outcome = cli("repo", "add", "shop", URL.replace("://", f"://me:{password}@"))

    assert listed(cli)[0]["source"] == URL
    assert "not stored" in outcome.err
    assert password not in outcome.out + outcome.err
    assert not any(password.encode() in file.read_bytes() for file in home.glob("repojudge.db*"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["a b", URL], "NAME"),
        (["shop", "missing"], "missing"),
        (["shop", "."], "git repository"),
        (["shop", "ext::command"], "not a git URL"),
        (["shop", URL, "--branch", "a..b"], "--branch"),
        (["shop", URL, "--cron", "daily"], "--cron"),
        (["shop", URL, "--cron", "61 * * * *"], "--cron"),
        (["shop", URL, "--cron", "0 0 30 2 *"], "--cron"),
        (["shop", URL, "--cron", "* * * * * *"], "--cron"),
        (["shop", URL, "--cron", "7-7 0 * * *"], "--cron"),
        (["shop", URL, "--cron", "0 0 5 * */2"], "--cron"),
        (["shop", URL, "--timezone", "Europe/Berln"], "Europe/Berlin"),
        (["shop", URL, "--max-cost", "-1"], "--max-cost"),
        (["shop", URL, "--rules", "missing"], "missing"),
        (["shop", URL, "--notify-url", "file:///srv/x"], "--notify-url"),
        (["shop", URL, "--notify-url", "https://example.com/?key=1"], "--notify-url"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_registered(cli, arguments, cause):
    outcome = cli("repo", "add", *arguments)

    assert (outcome.code, cause in outcome.err) == (2, True), outcome.err
    assert listed(cli) == []
