"""The command that writes the site. The site itself is tested in tests/browser."""

import os
import subprocess
import sys
from urllib.request import urlopen

from irt_explorer.static.building import write
from tests.servers import with_wrong_types


def make_site(folder, **environment):
    command = [sys.executable, "-m", "irt_explorer.static"]
    return subprocess.run(
        command, cwd=folder, env=os.environ | environment, capture_output=True, text=True, check=False
    )


def test_without_npm_it_says_what_to_install(tmp_path):
    done = make_site(tmp_path, PATH="")
    assert (done.returncode, list(tmp_path.iterdir())) == (1, [])
    assert done.stderr.startswith("Making the site needs npm, which was not found. Install Node.js")


def test_a_folder_of_other_things_is_left_alone(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/index.html").write_text("My home page")
    assert "holds other things" in make_site(tmp_path).stderr
    assert (tmp_path / "site/index.html").read_text() == "My home page"


def test_the_preview_gives_each_file_its_type_whatever_the_computer_says(tmp_path):
    kinds = {
        "index.html": "text/html",
        "a.js": "text/javascript",
        "a.css": "text/css",
        "a.svg": "image/svg+xml",
    }
    write(tmp_path, dict.fromkeys(kinds, b""))
    command = with_wrong_types("irt_explorer.static.__main__", str(tmp_path), "--preview")
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = next(word for word in process.stdout.readline().split() if word.startswith("http"))
            for name, kind in kinds.items():
                with urlopen(address + name) as reply:
                    assert reply.headers.get_content_type() == kind
        finally:
            process.terminate()


def test_a_new_build_removes_the_old_one_s_files_and_no_others(tmp_path):
    write(tmp_path, {"index.html": b"old", "files/old.js": b""})
    (tmp_path / "CNAME").touch()
    write(tmp_path, {"index.html": b"new", "files/new.js": b""})
    names = {path.name for path in tmp_path.rglob("*") if path.is_file()}
    assert names == {"index.html", "new.js", "CNAME", "site-contents.json"}
    assert (tmp_path / "index.html").read_text() == "new"
