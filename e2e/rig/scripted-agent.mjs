// An agent program that follows a script, and writes all that it receives to a file.
// Usage: node scripted-agent.mjs LOG_FILE SCRIPT_FILE. The script is a list of steps, shared by all turns.
import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { Readable, Writable } from 'node:stream';
import * as acp from '@agentclientprotocol/sdk';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

const [logFile, scriptFile] = process.argv.slice(2);
const steps = JSON.parse(readFileSync(scriptFile, 'utf8'));
const log = (kind, value) => appendFileSync(logFile, `${JSON.stringify({ kind, value })}\n`);
const tools = new Client({ name: 'scripted', version: '1' });
const textOf = (content) => content.map(({ text }) => text ?? '').join('\n');
const OPTIONS = ['allow_always', 'allow_once', 'reject_once'].map((kind) => ({
  kind,
  optionId: kind,
  name: kind,
}));
let cancel;

async function takeTurn({ params: { sessionId, prompt }, client }) {
  log('prompt', prompt);
  let page = textOf(prompt);
  const cancelled = new Promise((resolve) => (cancel = resolve));
  for (let step; (step = steps.shift()) && !step.endTurn;) {
    if (step.say) {
      const content = { type: 'text', text: step.say };
      const update = { sessionUpdate: 'agent_message_chunk', content };
      await client.notify('session/update', { sessionId, update });
    } else if (step.call) {
      const ref = step.on && new RegExp(`\\[(e\\d+)\\].*${step.on}`).exec(page)?.[1];
      const call = { name: step.call, arguments: { ...step.input, ref } };
      const result = await tools
        .callTool(call, undefined, { timeout: step.patienceMs })
        .catch(() => ({ content: [], gaveUp: true }));
      log('result', result);
      page = textOf(result.content) || page;
    } else if (step.ask) {
      const toolCall = { toolCallId: String(steps.length), ...step.ask };
      const params = { sessionId, toolCall, options: OPTIONS };
      log('permission', (await client.request('session/request_permission', params)).outcome);
    } else if (step.request) {
      const asking = client.request(step.request, { sessionId, ...step.input });
      log('request', await asking.catch(({ code }) => code));
    } else if (step.crash) {
      console.error(step.crash);
      process.exit(7);
    } else if (step.hang) return cancelled.then(() => ({ stopReason: 'cancelled' }));
  }
  return { stopReason: 'end_turn' };
}

acp
  .agent({ name: 'scripted' })
  .onRequest('initialize', ({ params }) => {
    log('start', { ...params, pid: process.pid, files: readdirSync('.'), env: process.env });
    return { protocolVersion: 1, agentCapabilities: { promptCapabilities: { image: true } } };
  })
  .onRequest('session/new', async ({ params }) => {
    if (steps[0]?.signedOut) throw acp.RequestError.authRequired();
    const [{ command, args, env }] = params.mcpServers;
    const variables = Object.fromEntries(env.map(({ name, value }) => [name, value]));
    await tools.connect(new StdioClientTransport({ command, args, env: variables }));
    log('session', { ...params, tools: (await tools.listTools()).tools.map(({ name }) => name) });
    return { sessionId: 'one' };
  })
  .onRequest('session/prompt', takeTurn)
  .onNotification('session/cancel', () => {
    log('cancel', true);
    cancel();
  })
  .connect(acp.ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
