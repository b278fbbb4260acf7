import type {
  PermissionOption,
  RequestPermissionResponse,
  ToolCallUpdate,
} from '@agentclientprotocol/sdk';
import { isRecord } from '@chaperone/core';
import { SERVER_NAME } from './known-agents.ts';

// As in "mcp__chaperone__click", "chaperone/click" and "click (chaperone MCP Server)".
const OUR_TOOL = new RegExp(
  `^(?:(?:Tool: )?(?:mcp[\\W_]+)?${SERVER_NAME}[\\W_]+(\\w+)|(\\w+) \\(${SERVER_NAME}(?: MCP Server)?\\))$`,
);

/** Whether a call that the agent describes is a call of one of our tools. */
export function isOurTool(call: ToolCallUpdate, ourNames: string[]): boolean {
  const [, after, before] = OUR_TOOL.exec(call.title ?? '') ?? [];
  if (!ourNames.includes(after ?? before ?? '')) return false;
  // The model may write the title of a shell command, but not its kind. Codex gives MCP calls that
  // kind too, and marks them.
  if (call.kind === 'execute') return call._meta?.is_mcp_tool_call === true;
  const touchesFiles = (call.locations ?? []).length > 0 && call.kind !== 'other';
  return !touchesFiles && !(isRecord(call.rawInput) && 'command' in call.rawInput);
}

/** Never allows for good: the agent would save that in the person's own settings. */
export function choose(options: PermissionOption[], allow: boolean): RequestPermissionResponse {
  const chosen = options.find(({ kind }) => kind === (allow ? 'allow_once' : 'reject_once'));
  return {
    outcome: chosen ? { outcome: 'selected', optionId: chosen.optionId } : { outcome: 'cancelled' },
  };
}
