import type { MaskedWrite, Safe } from '@chaperone/core';
import { didNotGetThrough, isAccepted, linesOf, safe, shorten } from '@chaperone/tools';
import { REMARKS } from '../prompts.ts';
import type { CallResult, TranscriptEntry } from '../transcript.ts';
import { groupsIn } from './plain-page.ts';

export interface PastStep {
  tool: string;
  /** What it did, in one line. */
  line: Safe;
  failed: boolean;
  change: CallResult['change'];
  /** It was cut off, so only the run's record knows of it. It may have been a purchase. */
  isCutOff?: boolean;
}

const LONGEST_LINE = 160;
const NAME = /“.*”/;
const CAUTIONS = /^.*\n<untrusted>\n([^]*?)\n<\/untrusted>/;

/** What a call's writes come to. Undefined if none was a change. */
export function changeBy(writes: MaskedWrite[]): CallResult['change'] {
  const changes = writes.filter(({ takenFor }) => !takenFor);
  if (changes.length === 0) return undefined;
  const hopeful = changes.every(isAccepted) ? 'accepted' : 'sent';
  return {
    outcome: changes.some(didNotGetThrough) ? 'failed' : hopeful,
    isPurchase: changes.some(({ state, classes }) => state === 'sent' && classes.includes('buy')),
  };
}

function stepOf({ call, text, failed, change }: CallResult): PastStep {
  const first = shorten(linesOf(text)[0] ?? text, LONGEST_LINE);
  const line = change?.outcome === 'accepted' ? safe`${first} The site accepted it.` : first;
  return { tool: call.name, line, failed: failed || change?.outcome === 'failed', change };
}

export function pastSteps(entries: TranscriptEntry[]): PastStep[] {
  const steps: PastStep[] = [];
  for (const entry of entries) {
    if (entry.kind === 'exchange') steps.push(...entry.results.map(stepOf));
    if (entry.kind !== 'remark' || !entry.text.startsWith(REMARKS.resumed)) continue;
    const [cautions] = groupsIn(entry.text, CAUTIONS);
    // The interruption failed the call that was under way. If that sent anything, a caution says so.
    if (steps.at(-1)?.failed && !steps.at(-1)?.change) steps.pop();
    const senders = steps.flatMap(({ change, line }) => (change && NAME.exec(line)?.[0]) ?? []);
    for (const line of cautions ? linesOf(cautions) : []) {
      if (senders.some((name) => line.includes(name))) continue;
      steps.push({ tool: 'click', line, failed: false, change: undefined, isCutOff: true });
    }
  }
  return steps;
}
