import type { SafeParts } from '@chaperone/core';
import { joinSafe, safe } from '@chaperone/tools';
import { z } from 'zod';
import { defineAgentTool, type AgentTool, type Ending } from './agent-tool.ts';

const Errand = z.object({ task: z.string().min(1), url: z.string().min(1) });
export type Errand = SafeParts<z.infer<typeof Errand>>;

export function delegateTool(send: (errand: Errand) => Promise<Ending>): AgentTool {
  return defineAgentTool({
    name: 'delegate',
    description:
      'Give independent errands to sub-agents, which work at once in tabs of their own and report back.',
    summary: safe`Send sub-agents`,
    input: z.object({ errands: z.array(Errand).min(1).max(4) }),
    async run({ errands }) {
      const endings = await Promise.all(errands.map(send));
      const reports = endings.map(
        ({ status, answer }, at) => safe`${at + 1}. ${status}: ${answer}`,
      );
      return { text: joinSafe(reports), untrusted: true };
    },
  });
}
