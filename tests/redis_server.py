"""Find Redis for the tests. Run this file to install Debian's if there is none."""

import os
import shutil
import subprocess


def redis_path():
    return shutil.which("redis-server") or shutil.which("valkey-server")


def install():
    if not redis_path() and shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.run(
            "apt-get update -qq && apt-get install -y -qq --no-install-recommends redis-server",
            shell=True,
            check=False,
        )


if __name__ == "__main__":
    install()
