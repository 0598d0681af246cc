// What the scripts in assets/ find on the page, beyond the browser's own.
declare var irt: any, irt_explorer: any, React: any, ReactDOM: any, Plotly: any;

interface Element {
  /** Someone is typing in this field or moving it, so a new frame leaves its value alone. */
  inUse?: boolean;
}
