"""Past one process: Prefect's own deploy command and worker, and a Dask cluster."""

import os
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from prefect import get_client

from repojudge.flows import deployments
from repojudge.flows.triggers import sweep_flow
from repojudge.settings import load_settings
from repojudge.store import outcomes
from repojudge.store.database import open_database
from tests.support.evaluations import SMALL_REPOSITORY, essence, independent_rules, judged_rule, reads_then_decides
from tests.support.hooks import from_github, push
from tests.support.registered import current, entries, register, stored
from tests.support.services import free_port, missing, wait_until
from tests.support.serving import PATIENCE_SECONDS, Service

CHECKOUT = Path(__file__).parents[2]


def prefect(*arguments, cwd):
    command = [sys.executable, "-P", "-m", "prefect", "--no-prompt", *arguments]
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
    assert done.returncode == 0, done.stdout + done.stderr


def described(client):
    found = {name: client.read_deployment_by_name(name) for name in deployments.ENTRYPOINTS}
    intervals = [schedule.schedule.interval for schedule in found[deployments.RECOVERY].schedules]
    facts = {n: (d.entrypoint, d.work_pool_name, d.parameter_openapi_schema["properties"]) for n, d in found.items()}
    return facts, intervals


def forget_deployments(client):
    for deployment in client.read_deployments():
        client.delete_deployment(deployment.id)


def test_a_push_accepted_while_prefect_is_down_ends_on_a_process_worker(prefect_api, make_repo, tmp_path, monkeypatch):
    shop = make_repo(SMALL_REPOSITORY, git=True)
    head = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=shop, text=True).strip()
    service = Service(tmp_path, PREFECT_API_URL=f"http://127.0.0.1:{free_port()}/api")
    monkeypatch.setenv("REPOJUDGE_HOME", str(service.home))
    with open_database(load_settings()) as database, get_client(sync_client=True) as client:
        register(database, source=shop.as_uri(), options={"only": ["licence"]})
        with service.start():
            service.wait_until_ready()
            assert from_github(service.web, push(head, shop.as_uri())).status_code == 202
            service.wait(lambda: "Handing work to Prefect failed" in service.log.read_text(), "the outage's log line")
            service.stop(signal.SIGKILL)
        (evaluation,) = stored(database)
        assert [(entry.state, entry.attempts) for entry in entries(database, evaluation, "start")] == [("pending", 0)]

        forget_deployments(client)
        deployments.deploy()
        as_serve_registers_them = described(client)
        forget_deployments(client)
        (tmp_path / "prefect.yaml").write_text((CHECKOUT / "prefect.yaml").read_text())
        prefect("deploy", "--all", cwd=tmp_path)
        assert described(client) == as_serve_registers_them

        sweep_flow()
        prefect("worker", "start", "--pool", deployments.WORK_POOL, "--run-once", cwd=tmp_path)

        result = database.run(outcomes.load_result, current(database, evaluation))
        assert (result.verdict, result.commit) == ("fail", head)


def test_two_dask_workers_with_their_own_homes_give_the_same_result(
    run_json, provider, make_repo, make_pack, postgres_url, tmp_path, monkeypatch
):
    try:
        from distributed import LocalCluster
    except ImportError:
        missing("prefect-dask")
    provider.script = reads_then_decides
    pack = make_pack([*independent_rules(7), judged_rule("last", needs=["rule-00", "rule-01"])])
    evaluate = ["evaluate", make_repo(SMALL_REPOSITORY, git=True).as_uri(), "--rules", pack, *provider.flags]
    _, alone = run_json(*evaluate)
    calls = len(provider.requests)

    monkeypatch.setenv("REPOJUDGE_DATABASE_URL", postgres_url)
    homes = [tmp_path / "first", tmp_path / "second"]
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster, ExitStack() as stack:
        for home in homes:
            flags = ["--no-nanny", "--no-dashboard", "--nthreads", "2", "--host", "127.0.0.1"]
            command = [sys.executable, "-m", "dask", "worker", cluster.scheduler_address, *flags]
            worker = subprocess.Popen(command, cwd=tmp_path, env=os.environ | {"REPOJUDGE_HOME": str(home)})
            stack.enter_context(worker)
            stack.callback(worker.kill)
        wait_until(lambda: len(cluster.scheduler.workers) == 2, "the workers")
        monkeypatch.setenv("REPOJUDGE_DASK_ADDRESS", cluster.scheduler_address)
        _, spread = run_json(*evaluate)

    assert essence(spread) == essence(alone)
    assert len(provider.requests) == 2 * calls
    assert all(list(home.glob("cache/default/mirrors/*")) for home in homes)
