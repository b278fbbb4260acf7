/** Elements and runs of text, in each frame. A whole document is read this far. */
export const MOST_NODES = 600_000;
