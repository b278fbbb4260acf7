import { randomBytes } from 'node:crypto';
import { isRecord, parseJson } from '@chaperone/core';
import { bracedStretches } from './braces.ts';
import type { Reply, ToolCall, ToolSpec, WireReply } from './model.ts';

// Some chat templates open the tag themselves, and a cut-off reply never closes it.
const THINKING =
  /^(?:(?!<think)[^])*?<\/think(?:ing)?>|<think(?:ing)?>[^]*?(?:<\/think(?:ing)?>|$)/g;
const WRAPPING = /```\w*|<\/?tool_calls?>|\[TOOL_CALLS\]|^\s*\[[\s,]*\]\s*$/gm;
const MEANT_AS_CALL = /^\{\s*["']?(?:name|tool|action|function)["']?\s*:/;

// Mistral accepts nothing but nine letters and digits.
const newCallId = (): string => randomBytes(5).toString('hex').slice(1);

function readArguments(written: unknown): Record<string, unknown> | undefined {
  if (isRecord(written)) return written;
  if (written === null || written === '') return {};
  if (typeof written !== 'string') return undefined;
  // Whole JSON may be a string that holds the object. Failing that, look inside fences or prose.
  const whole = parseJson(written);
  if (whole !== undefined) return readArguments(whole);
  const [only, ...others] = bracedStretches(written);
  const inner = only && others.length === 0 ? parseJson(only.source) : undefined;
  return isRecord(inner) ? inner : undefined;
}

function readWrittenCall(value: unknown, tools: ToolSpec[]): ToolCall | undefined {
  if (!isRecord(value)) return undefined;
  if (isRecord(value.function)) return readWrittenCall(value.function, tools);
  const key = ['tool', 'action', 'name'].find((candidate) => typeof value[candidate] === 'string');
  if (!key) return undefined;
  const { [key]: name, ...rest } = value;
  const named = rest.arguments ?? rest.args ?? rest.input ?? rest.parameters;
  // An answer that is itself JSON may well have a `name`.
  if (named === undefined && !tools.some((tool) => tool.name === name)) return undefined;
  const input = readArguments(named ?? rest);
  return input && { id: newCallId(), name: String(name), input };
}

/** Calls that the model wrote as JSON in its text, and the text that is left. */
function readWrittenCalls(text: string, tools: ToolSpec[]): Pick<Reply, 'text' | 'calls' | 'flaw'> {
  const calls: ToolCall[] = [];
  let rest = text;
  for (const { source, open } of bracedStretches(text)) {
    const value = open ? undefined : parseJson(source);
    if (value === undefined && MEANT_AS_CALL.test(source)) {
      return { text: '', calls: [], flaw: open ? 'cut-off' : 'malformed' };
    }
    const call = readWrittenCall(value, tools);
    if (!call) continue;
    calls.push(call);
    rest = rest.replace(source, '');
  }
  return { text: calls.length > 0 ? rest.replace(WRAPPING, '').trim() : text, calls };
}

/** Turns what came off the wire into whole calls, or into none and the reason. */
export function readReply(wire: WireReply, tools: ToolSpec[]): Omit<Reply, 'usage'> {
  const { reasoning } = wire;
  const text = wire.text.replace(THINKING, '').trim();
  if (wire.cutOff) return { text: '', reasoning, calls: [], flaw: 'cut-off' };
  if (wire.calls.length === 0) {
    if (!text) return { text, reasoning, calls: [], flaw: 'empty' };
    return { reasoning, ...readWrittenCalls(text, tools) };
  }
  const calls: ToolCall[] = [];
  for (const call of wire.calls) {
    const input = readArguments(call.input.trim());
    if (!input) return { text, reasoning, calls: [], flaw: 'malformed' };
    calls.push({ ...call, id: call.id || newCallId(), input });
  }
  return { text, reasoning, calls };
}
