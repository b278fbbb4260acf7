import type { Quirk, Safe, Screenshot } from '@chaperone/core';

export interface ToolSpec {
  name: string;
  description: string;
  inputSchema: Record<string, unknown>;
}

/** A provider's own data, such as a signature, which it wants back unchanged with the history. */
export type ProviderData = Record<string, Record<string, unknown>>;

export interface ToolCall {
  id: string;
  name: string;
  input: Record<string, unknown>;
  providerData?: ProviderData;
}

interface Reasoning {
  text: string;
  providerData?: ProviderData;
}

export type Message =
  /** `fleeting`: it will not be in the next request, so the cacheable prefix ends before it. */
  | { role: 'user'; text: string; image?: Safe<Screenshot>; fleeting?: boolean }
  | { role: 'assistant'; text: string; calls: ToolCall[]; reasoning?: Reasoning[] }
  | { role: 'tool'; callId: string; name: string; text: string; failed: boolean };

/** A reply piece by piece: one of some texts, or up to so many characters of any but those named. */
export type Template = ({ oneOf: string[] } | { upTo: number; without: string })[];

export interface Prompt {
  system: string;
  messages: Message[];
  tools: ToolSpec[];
  /** By an argument's name, or as `tool.argument`, all that it can be just now. A reply that is held to a schema keeps to these. */
  choices?: Record<string, string[]>;
  /** In place of tools, for a model that `keepsToTemplate`. */
  template?: Template;
}

export interface Usage {
  inputTokens: number;
  outputTokens: number;
  dollars?: number;
}

export interface Reply {
  text: string;
  reasoning: Reasoning[];
  /** Whole calls only. Empty whenever there is a flaw. */
  calls: ToolCall[];
  flaw?: 'cut-off' | 'malformed' | 'empty';
  /** The model has said all that it will, so the text is its answer. */
  final?: boolean;
  usage: Usage;
}

export interface ReplyOptions {
  signal?: AbortSignal | undefined;
  /** The reasoning and text so far. It starts afresh when a request is retried. */
  onThought?(soFar: string): void;
  /** A wait or a step down that the person should see. */
  onNotice?(text: string): void;
}

export interface Model {
  /** The most that a prompt may take, which leaves room for the reply. */
  promptTokens: number;
  /** About how many tokens the prompt takes, in the form in which this model gets it. */
  measure(prompt: Prompt): number;
  /** Transport faults are retried inside. Rejects with `PromptTooLong` if the prompt did not fit. */
  reply(prompt: Safe<Prompt>, options?: ReplyOptions): Promise<Reply>;
  /** A model on this computer with little context, which does better with few tools and few words. */
  isSmall?: boolean;
  keepsToTemplate?: boolean;
  /** Set if it remembers earlier requests itself. It then cannot serve sub-agents on the side. */
  holdsOneConversation?: boolean;
  /** Ends what it keeps running between replies. A later reply starts that again. */
  release?(): Promise<void>;
}

export interface WireRequest {
  prompt: Safe<Prompt>;
  quirks: ReadonlySet<Quirk>;
  outputTokens: number;
  signal: AbortSignal;
  /** Called for every sign of life. `text` is set, though perhaps empty, once the model is writing. */
  onProgress(text?: string): void;
}

export interface WireReply {
  text: string;
  reasoning: Reasoning[];
  /** `input` is JSON as the model wrote it. */
  calls: { id?: string; name: string; input: string; providerData?: ProviderData }[];
  cutOff: boolean;
  usage: Partial<Usage & { cacheReadTokens: number; cacheWriteTokens: number }>;
  /** For the person. */
  warning?: string | undefined;
}

/** One attempt at one request, in one maker's format. */
export type Wire = (request: WireRequest) => Promise<WireReply>;
