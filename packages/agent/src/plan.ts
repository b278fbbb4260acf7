import type { ApprovalAnswer, Safe, SafeParts } from '@chaperone/core';
import { safe } from '@chaperone/tools';
import { z } from 'zod';
import { defineAgentTool, type AgentTool } from './agent-tool.ts';

export function planTool(
  approve: (steps: Safe[]) => Promise<SafeParts<ApprovalAnswer>>,
): AgentTool {
  return defineAgentTool({
    name: 'propose_plan',
    description: 'Show the person the steps that you mean to take, and wait for their yes.',
    summary: safe`Propose a plan`,
    input: z.object({ steps: z.array(z.string().min(1)).min(1).max(20) }),
    async run({ steps }) {
      const answer = await approve(steps);
      if (answer.decision === 'approve') return { text: safe`The plan is approved.` };
      if (answer.decision === 'nobody') {
        const reason = safe`The plan needs approval, and nobody gave it.`;
        return {
          text: reason,
          fault: 'needs-person',
          ending: { status: 'needs_person', answer: reason },
        };
      }
      const note =
        answer.decision === 'deny' && answer.note ? safe` They said: ${answer.note}` : '';
      return { text: safe`The person did not approve the plan.${note}`, fault: 'needs-person' };
    },
  });
}
