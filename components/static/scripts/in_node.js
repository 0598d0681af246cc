// What the build's scripts share. Node.js is given the address of Pyodide.
import process from "node:process";

// Node.js would quote the line of source, which is all of Pyodide.
process.on("uncaughtException", (error) => {
  console.error(error.message);
  process.exit(1);
});

export const { loadPyodide } = await import(process.argv[2]);
