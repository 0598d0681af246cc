"""The command, as users install and start it."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

import psutil
import pytest

from tests.sampling import usually
from tests.servers import COMMAND, ROOT, serving


def run(*command, **options):
    return subprocess.run(
        list(map(str, command)), check=True, capture_output=True, text=True, **options
    ).stdout


def installed_files(folder):
    return {
        path.relative_to(folder).as_posix()
        for path in folder.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }


@pytest.mark.parametrize("way", usually(["wheel", "git"], "wheel"))
def test_an_installed_copy_is_whole_and_runs_from_any_folder(way, tmp_path):
    source, target, pip = tmp_path / "source", tmp_path / "site", [sys.executable, "-m", "pip"]
    shutil.copytree(
        ROOT, source, ignore=shutil.ignore_patterns(".*", "tests", "build", "*.egg-info", "__pycache__")
    )
    if way == "git":
        for step in (
            ["init"],
            ["add", "."],
            ["-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-m", "copy"],
        ):
            run("git", *step, cwd=source)
        run(*pip, "install", "--no-deps", "--target", target, f"git+{source.as_uri()}")
    else:
        run(*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, source)
        run(*pip, "install", "--no-deps", "--target", target, *tmp_path.glob("*.whl"))
    assert installed_files(target / "irtcore") == installed_files(ROOT / "irtcore")
    assert installed_files(target / "irt_explorer") == installed_files(ROOT / "components") | {
        f"assets/{name}" for name in installed_files(ROOT / "assets")
    }
    assert not (target / "components").exists()

    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(target)}}
    assert Path(
        run(sys.executable, "-c", "import irt_explorer; print(irt_explorer.__file__)", **options)
    ).is_relative_to(target)
    with serving((str(target / "bin/irt-explorer"), "--no-browser", "--port", "{port}"), **options) as server:
        index = urlopen(f"{server.url}/lessons").read().decode()
        for address in re.findall(r'(?:src|href)="([^"]+)"', index):
            assert urlopen(server.url + address).read()
        assert "/bundles/stage.js" in index
        assert json.load(urlopen(f"{server.url}/_sweep?page=/&slider=b"))[0] == "main"


def test_it_listens_on_loopback_whatever_the_environment_says():
    with serving(env=os.environ | {"HOST": "0.0.0.0", "DASH_DEBUG": "true"}) as server:
        assert '"ui":false' in urlopen(server.url).read().decode()
        sockets = psutil.Process(server.process.pid).net_connections()
        assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}


def test_it_opens_a_browser(tmp_path):
    os.mkfifo(tmp_path / "opened")
    browser = f"sh -c 'echo $0 > {tmp_path}/opened' %s"
    with serving((COMMAND, "--port", "{port}"), env=os.environ | {"BROWSER": browser}) as server:
        assert run("cat", tmp_path / "opened", timeout=60) == f"{server.url}/\n"


def test_a_busy_port_gets_a_clear_message():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = subprocess.run(
            [COMMAND, "--no-browser", "--port", str(port)], capture_output=True, text=True, check=False
        )
    assert (done.returncode, done.stderr.partition(",")[0]) == (1, f"Port {port} is in use")


def test_irtcore_needs_no_dashboard():
    loaded = run(sys.executable, "-c", "import irtcore, sys; print(*sys.modules)").split()
    assert {"dash", "plotly", "flask", "irt_explorer"}.isdisjoint(loaded)


def test_the_index_and_its_scripts_do_not_wait_for_the_pages():
    code = """if True:
        import re, sys
        from concurrent.futures import Future
        from werkzeug.test import Client
        from irt_explorer.serving.bare_app import until
        client = Client(until(Future()))
        addresses = re.findall(r'(?:src|href)="([^"]+)"', client.get("/bank").text)
        statuses = {client.get(each).status_code for each in addresses}
        print(*statuses, len(addresses) > 9, "irtcore" in sys.modules)
    """
    assert run(sys.executable, "-c", code, timeout=120).split() == ["200", "True", "False"]
