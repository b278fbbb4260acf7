export { Agent } from './agent.ts';
export type { AgentOptions, Outcome, Supervisor } from './ports.ts';
export { Task, taskStateIn, type TaskState } from './task.ts';
export { maskPurpose } from './purpose.ts';
