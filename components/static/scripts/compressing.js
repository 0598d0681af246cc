// Run by Node.js for packs.py: compresses the file `pack`, which Python can do only from version 3.14 on.
import { readFileSync, writeFileSync } from "node:fs";
import { loadPyodide } from "./in_node.js";

const python = await loadPyodide();
writeFileSync("pack", python.pyimport("compression.zstd").compress(python.toPy(new Uint8Array(readFileSync("pack"))), 19).toJs());
