"""The types of the files that browsers are sent. Python's own table is read from the registry on Windows,
where many programs enter wrong ones, and browsers refuse a script or a style that has the wrong type."""

MEDIA_TYPES = {
    ".bin": "application/octet-stream",
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".txt": "text/plain; charset=utf-8",
}
