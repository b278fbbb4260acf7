import { isRecord, type Quirk } from '@chaperone/core';
import type { Message, Prompt, ToolSpec } from './model.ts';

/** `{ref: string, submit?: boolean}`: a third of the tokens of the JSON Schema. */
export function signature(schema: unknown): string {
  if (!isRecord(schema)) return 'any';
  const choices = schema.anyOf ?? schema.oneOf;
  if (Array.isArray(choices)) return choices.map(signature).join('|');
  if (Array.isArray(schema.enum)) return schema.enum.map((one) => JSON.stringify(one)).join('|');
  if (schema.type === 'array') return `[${signature(schema.items)}]`;
  if (!isRecord(schema.properties)) return typeof schema.type === 'string' ? schema.type : 'any';
  const required = Array.isArray(schema.required) ? schema.required : [];
  const fields = Object.entries(schema.properties).map(
    ([name, field]) => `${name}${required.includes(name) ? '' : '?'}: ${signature(field)}`,
  );
  return `{${fields.join(', ')}}`;
}

function describeTools(tools: ToolSpec[]): string {
  return [
    'To call a tool, reply with one JSON object: {"name": TOOL, "arguments": {…}}. The tools:',
    ...tools.map((tool) => `- ${tool.name} ${signature(tool.inputSchema)}: ${tool.description}`),
  ].join('\n');
}

function asPlainText(message: Message): Message {
  if (message.role === 'user') return message;
  if (message.role === 'tool') {
    const lead = message.failed ? `${message.name} failed` : `Result of ${message.name}`;
    return { role: 'user', text: `${lead}: ${message.text}` };
  }
  const calls = message.calls.map(({ name, input }) => JSON.stringify({ name, arguments: input }));
  return { role: 'assistant', text: [message.text, ...calls].join('\n').trim(), calls: [] };
}

/** Many chat templates insist that the two sides take turns. */
function joinUserTurns(messages: Message[]): Message[] {
  const joined: Message[] = [];
  for (const message of messages) {
    const last = joined.at(-1);
    if (last?.role === 'user' && message.role === 'user') {
      joined.splice(-1, 1, { ...last, ...message, text: `${last.text}\n\n${message.text}` });
    } else joined.push(message);
  }
  return joined;
}

function bridgeToolResults(messages: Message[]): Message[] {
  return messages.flatMap((message, at): Message[] =>
    message.role === 'user' && messages[at - 1]?.role === 'tool'
      ? [{ role: 'assistant', text: 'Noted.', calls: [] }, message]
      : [message],
  );
}

/** The same prompt without what this server refuses. Only the product's own words are added. */
export function adaptPrompt(prompt: Prompt, quirks: ReadonlySet<Quirk>): Prompt {
  const messages = prompt.messages.map((message): Message => {
    if (message.role === 'user' && quirks.has('no-images')) return { ...message, image: undefined };
    if (message.role !== 'assistant' || !quirks.has('no-reasoning')) return message;
    return { ...message, reasoning: [] };
  });
  if (quirks.has('no-native-tools') && prompt.tools.length > 0) {
    const system = `${prompt.system}\n\n${describeTools(prompt.tools)}`;
    return { system, messages: joinUserTurns(messages.map(asPlainText)), tools: [] };
  }
  const bridged = quirks.has('no-user-after-tool') ? bridgeToolResults(messages) : messages;
  return { ...prompt, messages: bridged };
}
