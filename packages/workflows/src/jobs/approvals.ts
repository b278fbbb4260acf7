import {
  vouchFor,
  type ApprovalAnswer,
  type ApprovalRequest,
  type Approver,
} from '@chaperone/core';
import type { Run } from '@chaperone/runs';
import { safe, siteOf } from '@chaperone/tools';

export interface Standing {
  /** The workflow's own `sites`. */
  sites: string[];
  /** The sites on which the person has said yes ahead to this exact file. */
  approvedAhead: string[];
  /** For a run that nobody is watching: a card that lapses is put up again. */
  waitsForGood: boolean;
  run(): Run;
}

const YES: ApprovalAnswer = { decision: 'approve' };

function names(rules: string[], site: string): boolean {
  const listed = rules.map((rule) => siteOf(`http://${rule.replace(/^\*\./, '')}`));
  return listed.includes(site) || listed.includes(site.replace(/:\d+$/, ''));
}

/** Asks once for all of a workflow's sites, and not at all for what was approved ahead. */
export function workflowApprover(person: Approver, standing: Standing): Approver {
  let sitesAreAllowed = false;

  async function ask(request: ApprovalRequest, signal?: AbortSignal): Promise<ApprovalAnswer> {
    for (;;) {
      const answer = await person.approve(request, signal);
      if (answer.decision !== 'nobody' || !standing.waitsForGood) return answer;
    }
  }

  return {
    async approve(request, signal) {
      const { masker, timeline, rules } = standing.run();
      // The file shows neither a value that goes astray nor that every step is to be asked about.
      const isForeseen =
        !request.classes.includes('move-value') && rules.mode() !== 'ask-every-step';
      if (isForeseen && names(standing.approvedAhead, request.site)) {
        timeline.notice(safe`Approved ahead: ${request.title}`);
        return YES;
      }
      if (request.kind !== 'site' || !names(standing.sites, request.site))
        return ask(request, signal);
      if (sitesAreAllowed) return YES;
      const others = standing.sites.filter((rule) => !names([rule], request.site));
      const also =
        others.length > 0
          ? [
              safe`A yes also allows the workflow's other sites for this run: ${vouchFor(others.join(', '))}.`,
            ]
          : [];
      const answer = await ask(
        { ...request, reasons: masker.remask([...request.reasons, ...also]) },
        signal,
      );
      sitesAreAllowed = answer.decision === 'approve';
      return answer;
    },
  };
}
