"""Run by package.test.mjs, against the installed wheel."""

import gzip
import json
import os
import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import fsspec
import pytest
from moto.server import ThreadedMotoServer

import tracelane

RECORDED = Path(__file__).parents[1] / "fixtures/recorded"
MLP = RECORDED / "jax-mlp-train/host0.xplane.pb"
MARKUP = "<img src=x onerror=alert(1)>\x1b[31m"


def steps_named(name):
    """Ten steps of one op, which is slow in the sixth."""
    events, start = [], 0
    for step in range(10):
        duration = 90_000 if step == 5 else 1000
        shared = {"ph": "X", "pid": 1, "tid": 1, "ts": start, "dur": duration}
        events.append({**shared, "name": f"ProfilerStep#{step}", "cat": "user_annotation"})
        events.append({**shared, "name": name, "cat": "cpu_op", "dur": duration - 10})
        start += duration
    return json.dumps({"traceEvents": events}).encode()


def code_of(action):
    with pytest.raises(tracelane.TracelaneError) as caught:
        action()
    return pickle.loads(pickle.dumps(caught.value)).code


def test_paths_bytes_and_urls_are_one_profile(tmp_path):
    packed = tmp_path / "odd [name]::.gz"
    packed.write_bytes(gzip.compress(MLP.read_bytes()))
    sources = [MLP, str(MLP.parent), MLP.read_bytes(), [MLP], packed, MLP.as_uri()]
    assert [tracelane.open(source).events for source in sources] == [3355] * len(sources)


def test_a_logdir_opens_its_newest_run_or_a_chosen_one(tmp_path):
    for name, run in [("2026_01_01", "jax-two-hosts"), ("2026_01_02", "jax-mlp-train")]:
        folder = tmp_path / "plugins/profile" / name
        folder.mkdir(parents=True)
        for file in (RECORDED / run).glob("*.pb"):
            (folder / file.name).write_bytes(file.read_bytes())
    (tmp_path / "loop").symlink_to(tmp_path)
    newest = tracelane.open(tmp_path)
    assert (newest.hosts, len(newest.runs)) == (["host0"], 2)
    assert tracelane.open(tmp_path, run=newest.runs[1]).hosts == ["host0", "host1"]
    assert tracelane.open(tmp_path, run=newest.runs[1], hosts="host1").hosts == ["host1"]


def test_a_bucket_opens_with_the_users_credentials():
    server = ThreadedMotoServer(ip_address="127.0.0.1", port=0, verbose=False)
    server.start()
    try:
        host, port = server.get_host_and_port()
        options = {"key": "a", "secret": "b", "endpoint_url": f"http://{host}:{port}"}
        bucket = fsspec.filesystem("s3", **options)
        bucket.mkdir("jobs")
        for file in (RECORDED / "jax-two-hosts").glob("*.pb"):
            bucket.put(str(file), f"jobs/logs/plugins/profile/one/{file.name}")
        expected = tracelane.open(RECORDED / "jax-two-hosts").explain().json
        assert tracelane.open("s3://jobs/logs", storage_options=options).explain().json == expected
        one = "s3://jobs/logs/plugins/profile/one/host1.xplane.pb"
        assert tracelane.open(one, storage_options=options).hosts == ["host1"]
        missing = "s3://jobs/other"
        assert code_of(lambda: tracelane.open(missing, storage_options=options)) == "not-found"
    finally:
        server.stop()


def test_a_live_torch_profile_opens_more_than_once():
    import torch

    schedule = torch.profiler.schedule(wait=0, warmup=1, active=4, repeat=1)
    with torch.profiler.profile(schedule=schedule) as profile:
        assert code_of(lambda: tracelane.open(profile)) == "read-failed"
        for _ in range(5):
            torch.ones(64, 64) @ torch.ones(64, 64)
            profile.step()
    for _ in range(2):
        products = tracelane.open(profile).table("events", where={"name": "aten::mm"})
        assert len(products) == 4


def test_errors_have_our_codes(tmp_path):
    trace = tracelane.open(MLP)
    assert code_of(lambda: tracelane.open(tmp_path / "nothing")) == "not-found"
    assert code_of(lambda: tracelane.open(tmp_path)) == "no-profile"
    assert code_of(lambda: tracelane.open(b'{"a": 1}')) == "not-a-trace"
    assert code_of(lambda: tracelane.open(7)) == "invalid-argument"
    assert code_of(lambda: tracelane.open("nowhere://x")) == "read-failed"
    assert code_of(lambda: trace.sql("SELEC 1")) == "invalid-query"
    assert code_of(lambda: trace.table("steps", host="other")) == "invalid-argument"
    assert code_of(lambda: trace.what_if(scale={"a": float("nan")})) == "invalid-argument"
    assert code_of(lambda: trace.report(tmp_path / "no/folder.html")) == "write-failed"
    trace.close()
    assert code_of(trace.explain) == "closed"


def test_a_damaged_file_has_a_note():
    trace = tracelane.open(steps_named("op")[:-40])
    assert [note.code for note in trace.notes if note.kind == "repair"] == ["cut-off"]
    assert trace.notes[0].message in repr(trace)


def test_tables_are_typed_and_whole_across_pages(monkeypatch):
    trace = tracelane.open(MLP)
    whole = trace.table("events")
    assert (str(whole["parent"].dtype), whole.attrs["units"]["duration_ms"]) == ("Int64", "ms")
    assert whole["parent"].isna().any()
    monkeypatch.setattr(tracelane.trace, "PAGE_ROWS", 1000)
    assert trace.table("events")["id"].tolist() == whole["id"].tolist()
    assert len(trace.table("events", limit=2500)) == 2500
    assert list(trace.table("steps", limit=0).columns) == list(trace.table("steps").columns)
    named = trace.sql("SELECT name FROM events WHERE id = ?", [whole["id"].iloc[7]])
    assert named["name"][0] == whole["name"][7]


def test_text_from_a_profile_stays_text():
    trace = tracelane.open(steps_named(MARKUP))
    results = [trace.explain(), trace.what_if(scale={MARKUP: 0.5}), trace.diff(steps_named("op"))]
    for result in results:
        assert "<img src=x" in repr(result) and "\x1b" not in repr(result)
        assert "img src=x" in result._repr_html_() and "<img" not in result._repr_html_()


def test_an_explanation_outlives_its_trace():
    with tracelane.open(steps_named("op")) as trace:
        explanation = trace.explain()
    assert explanation._repr_html_() is None
    assert pickle.loads(pickle.dumps(explanation)).to_frame()["code"].tolist() == ["slow-step"]


def test_ctrl_c_ends_a_long_call_and_leaves_the_trace_open():
    trace = tracelane.open(MLP)
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n"
    threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        trace.sql(endless)
    assert trace.sql("SELECT count(*) AS n FROM events")["n"][0] == 3355


def test_threads_get_the_same_answers():
    shared = tracelane.open(MLP)
    with ThreadPoolExecutor(4) as pool:
        answers = list(
            pool.map(lambda i: (shared if i % 2 else tracelane.open(MLP)).explain(), range(8))
        )
    assert all(answer == answers[0] for answer in answers)
