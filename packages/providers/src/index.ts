export { findAgents } from './agent/known-agents.ts';
export { baseUrlOf } from './endpoints.ts';
export { PromptTooLong } from './faults.ts';
export { listModels } from './list-models.ts';
export { ChatRuntime } from './local/chat-runtime.ts';
export { LocalModelProcess } from './local/connect.ts';
export { GgufFiles } from './local/gguf-files.ts';
export type {
  Message,
  Model,
  Prompt,
  Reply,
  Template,
  ToolCall,
  ToolSpec,
  Usage,
} from './model.ts';
export { openModel, type ModelOptions } from './open-model.ts';
export { probeModel } from './probe-model.ts';
export { estimateTokens } from './tokens.ts';
