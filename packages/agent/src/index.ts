export { Agent } from './agent.ts';
export type { AgentOptions, Outcome, Supervisor } from './ports.ts';
export { Task } from './task.ts';
