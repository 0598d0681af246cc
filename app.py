"""Run this file to start IRT Explorer, or give `app:server` to a WSGI server."""

from irt_explorer.command import main
from irt_explorer.server import create_app

if __name__ == "__main__":
    main()
else:
    server = create_app().server
