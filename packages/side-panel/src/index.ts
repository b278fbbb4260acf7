export { Pairings } from './pairings.ts';
export { panelHandlers } from './panel-handlers.ts';
export { servePanel } from './panel-session.ts';
