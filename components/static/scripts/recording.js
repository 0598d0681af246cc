// Run by Node.js for first_frames.py: follows each link as a new visitor's browser would, and notes the replies.
import { readFileSync, writeFileSync } from "node:fs";
import { loadPyodide } from "./in_node.js";
import { EMPTY_ZIP, startPython, unzipped } from "./worker.js";
import "./premade.js";

const { links, documents: namesAt, fault } = JSON.parse(readFileSync("wanted.json", "utf-8"));
const [engine, ...packs] = ["engine", "library", "app", "readers"].map((name) => new Blob([readFileSync(`${name}.bin`)]));
writeFileSync("empty.zip", EMPTY_ZIP);
const answer = await startPython(loadPyodide, { stdLibURL: "empty.zip" }, await unzipped(engine), packs);
const replies = {}, tasks = {};

function ask(verb, request) {
  const key = irt.premade.keyOf(verb, request);
  if (verb === "show") replies[key] ??= new TextDecoder().decode(answer(verb, JSON.stringify(request)));
  else answer(verb, JSON.stringify(request), [], (line) => (replies[key] = line));
  const reply = JSON.parse(replies[key]);
  const { notice } = reply.result ?? reply;
  if (notice.includes(fault)) throw new Error(`${notice} ${request.path}?${request.query}`);
  return reply;
}

function visit(link, followed) {
  const { pathname: path, search } = new URL(link, "file:///");
  const documents = Object.fromEntries(namesAt[path].map((name) => [name, ""]));
  const { task: action, query } = ask("show", { path, query: search.slice(1), documents, followed });
  if (!action) return;
  // The link names an example, which a task has to make first.
  const request = { path, query, documents, action };
  const made = (tasks[JSON.stringify(action)] ??= ask("task", request));
  replies[irt.premade.keyOf("task", request)] = JSON.stringify(made);
  ask("show", { path, query, documents: made.result.documents, changes: made.result.changes });
}

for (const link of links) visit(link, true);
// A click in the header opens a page as it was left, and so follows no link.
for (const path of Object.keys(namesAt)) visit(path, false);
writeFileSync("replies.json", JSON.stringify(replies));
