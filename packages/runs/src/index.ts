export { ApprovalQueue } from './approval-queue.ts';
export { exportTable } from './export-table.ts';
export { History } from './history/history.ts';
export { LiveView } from './live/live-view.ts';
export { statusAfter, type Run } from './run.ts';
export type * from './run-request.ts';
export { Runs } from './runs.ts';
export { startUrlOf } from './start-url.ts';
export { mainText } from './timeline.ts';
