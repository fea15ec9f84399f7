import os
import subprocess
import sys
from contextlib import ExitStack

from tests.support.evaluations import SMALL_REPOSITORY, essence, independent_rules, judged_rule, reads_then_decides
from tests.support.services import missing, wait_until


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
