// Run by Node.js for packs.py: from sources.zip to compiled.zip.
import { readFileSync, writeFileSync } from "node:fs";
import { loadPyodide } from "./in_node.js";

// Tracebacks keep their lines, and lose their columns.
const python = await loadPyodide({ env: { PYTHONNODEBUGRANGES: "1" } });
python.FS.writeFile("sources.zip", readFileSync("sources.zip"));
python.runPython(`
import marshal
from importlib.util import MAGIC_NUMBER
from zipfile import ZipFile

with ZipFile("sources.zip") as sources, ZipFile("compiled.zip", "w") as compiled:
    for name in sources.namelist():
        # Without docstrings and assertions, except for Pyodide, which reads its own.
        is_whole = name.startswith(("pyodide/", "_pyodide/"))
        code = compile(sources.read(name), name, "exec", optimize=0 if is_whole else 2)
        compiled.writestr(name, MAGIC_NUMBER + bytes(12) + marshal.dumps(code))
`);
writeFileSync("compiled.zip", python.FS.readFile("compiled.zip"));
