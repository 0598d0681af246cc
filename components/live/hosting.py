"""Where Python runs: on a server, or on the static site in the visitor's own browser."""

import sys

IN_BROWSER = sys.platform == "emscripten"
