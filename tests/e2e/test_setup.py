"""The tools of the build. With no installer on the PATH, it fetches micromamba and checks it."""

import hashlib
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from conftest import CHECKOUT

from tools.layers import faults

TOOLS = "bash basename chmod curl cut mkdir mv rm sha256sum touch uname"
# Makes the prefix, which is its fifth argument.
INSTALLER = b'#!/bin/sh\nmkdir -p "$5"\n'


@pytest.fixture
def set_up(tmp_path):
    (tmp_path / "bin").mkdir()
    for tool in TOOLS.split():
        (tmp_path / "bin" / tool).symlink_to(shutil.which(tool, path="/usr/bin:/bin"))

    def run(served):
        class Releases(BaseHTTPRequestHandler):
            def do_GET(self):
                self.send_response(200)
                self.end_headers()
                checksum = hashlib.sha256(INSTALLER).hexdigest().encode()
                self.wfile.write(checksum if self.path.endswith(".sha256") else served)

        with HTTPServer(("127.0.0.1", 0), Releases) as server:
            threading.Thread(target=server.serve_forever, args=[0.01]).start()
            variables = {
                "PATH": str(tmp_path / "bin"),
                "RECOLUMN_CACHE": str(tmp_path / "cache"),
                "RECOLUMN_MICROMAMBA_URL": f"http://127.0.0.1:{server.server_port}",
            }
            command = [CHECKOUT / "tools" / "environment.sh", CHECKOUT / "environment.yml"]
            result = subprocess.run(command, env=variables, capture_output=True, text=True)
            server.shutdown()
        return result

    return run


def test_a_download_that_matches_its_checksum_is_used(set_up, tmp_path):
    result = set_up(INSTALLER)
    assert result.returncode == 0, result.stderr
    assert result.stdout.startswith(str(tmp_path / "cache" / "environments"))
    assert (tmp_path / "cache" / "bin" / "micromamba").read_bytes() == INSTALLER


def test_one_that_does_not_is_never_run(set_up, tmp_path):
    result = set_up(INSTALLER + b"# tampered\n")
    assert result.returncode == 2
    assert "checksum" in result.stderr
    assert list((tmp_path / "cache").rglob("*")) == [tmp_path / "cache" / "bin"]


def test_the_check_of_the_layers_can_fail(tmp_path):
    (tmp_path / "CMakeLists.txt").write_text("room(base)\nroom(cli)\n")
    (tmp_path / "src" / "base").mkdir(parents=True)
    (tmp_path / "src" / "base" / "a.cc").write_text('#include "cli/a.h"\nstd::cout << 1;')
    assert len(faults(tmp_path)) == 2
