import type {
  ApprovalAnswer,
  ApprovalMode,
  EndStatus,
  Masker,
  Purpose,
  Safe,
  SafeParts,
  Step,
  Table,
} from '@chaperone/core';
import type { Model, Usage } from '@chaperone/providers';
import type { PageAddress, ToolSession } from '@chaperone/tools';
import type { AgentTool } from './agent-tool.ts';
import type { Budget, Limits } from './budget.ts';
import type { GoalState } from './goal.ts';
import type { Transcript } from './transcript.ts';

/** The run around an agent: what it reports to, and how the person steps in. */
export interface Supervisor {
  /** Waits while the run is paused. True if it has been paused since `mark` was taken. */
  pausedSince(mark: number): Promise<boolean>;
  pauseMark(): number;
  /** What the person has written since this was last called. */
  takeMessages(): Safe[];
  hasMessages(): boolean;
  /** What they have written on cards and in answer to questions since this was last called. */
  takeAnswers(): Promise<Safe[]>;
  mode(): ApprovalMode;
  /** Time so far, less what was spent waiting for the person. */
  workedMs(): number;
  /** Resolves once a restart could go on from here. */
  checkpoint(): Promise<void>;
  /** The thought so far, as it streams. */
  thinking(soFar: string): void;
  thought(text: Safe): void;
  notice(text: Safe): void;
  spent(usage: Usage): void;
  /** Starts a step of the agent's own, and returns the function that finishes it. */
  step(step: Omit<Step, 'number' | 'outcome'>): (end: Pick<Step, 'summary' | 'outcome'>) => void;
}

export interface AgentOptions {
  model: Model;
  session: ToolSession;
  masker: Pick<Masker, 'mask' | 'remask' | 'watchSpellings' | 'namesMatching' | 'partsOf'>;
  supervisor: Supervisor;
  limits: Limits;
  purpose: Purpose;
  /** Adds a masked screenshot to each step. */
  vision: boolean;
  /** When set, no action is taken until it has approved a plan. A note in its answer is masked. */
  approvePlan?:
    ((steps: Safe[], signal: AbortSignal) => Promise<SafeParts<ApprovalAnswer>>) | undefined;
  /** When set, the model may send sub-agents. Such a session has the same rights as `session`. */
  openSubSession?: ((errand: Safe) => ToolSession) | undefined;
}

export interface LoopOptions extends AgentOptions {
  transcript: Transcript;
  goal: GoalState;
  budget: Budget;
  ownTools: AgentTool[];
  /** Gets the address of each page that the model is shown. */
  pagesRead: Map<string, PageAddress>;
  hearNote(words: Safe): void;
  signal: AbortSignal;
}

export interface Outcome {
  status: EndStatus;
  answer: Safe;
  /** The answer with the real addresses of the pages that it cites. Raw. */
  withRealLinks?: string;
  table?: Safe<Table> | undefined;
}
