"""`python -m irt_explorer.static` writes the site, as `make site` does."""

import argparse
import sys
from pathlib import Path

from .building import build
from .parts import CannotBuild
from .previewing import preview


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m irt_explorer.static", description="Write IRT Explorer as a site that needs no server."
    )
    parser.add_argument("folder", type=Path, nargs="?", default=Path("site"), help="default: site")
    parser.add_argument("--cache", type=Path, default=Path("build/site"), help="default: build/site")
    parser.add_argument(
        "--preview", action="store_true", help="show the site that was made, on this computer"
    )
    options = parser.parse_args()
    try:
        if options.preview:
            preview(options.folder)
            return
        build(options.folder, options.cache.resolve())
    except (CannotBuild, OSError) as error:
        sys.exit(str(error))
    print(f"The site is in {options.folder.resolve()}. Upload all that is in it to any web host.")


if __name__ == "__main__":
    main()
