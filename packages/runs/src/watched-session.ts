import type { Permissions, Step } from '@chaperone/core';
import { joinSafe, safe } from '@chaperone/privacy';
import type { ToolSession } from '@chaperone/tools';
import type { SendWatch } from './sent-steps.ts';

const MAY_HAVE_GONE_THROUGH = safe`This step may have gone through. Check on the site before you repeat it.`;

interface Hooks {
  permissions: Permissions;
  onStep: (step: Step) => void;
}

/** The same permissions. What they allow is written to the journal before it happens. */
function journaled(permissions: Permissions, watch: SendWatch): Permissions {
  return {
    checkDownload: (...download) => permissions.checkDownload(...download),
    blockedBecause: (url) => permissions.blockedBecause(url),
    blockedHosts: () => permissions.blockedHosts(),
    async authorise(action, pageUrl, signal, documentId) {
      const permit = await permissions.authorise(action, pageUrl, signal, documentId);
      await watch.beforeAction(action, signal);
      return permit;
    },
    async checkNavigation(navigation, signal) {
      const change = await permissions.checkNavigation(navigation, signal);
      if (change) await watch.beforeWrite(navigation, change, signal);
      return change;
    },
    async checkRequest(request, signal) {
      const change = await permissions.checkRequest(request, signal);
      if (change) await watch.beforeWrite(request, change, signal);
      return change;
    },
  };
}

/** A session that never reports a step as not done when the site may have got it. */
export function watchedSession(
  watch: SendWatch,
  run: Hooks,
  open: (hooks: Hooks) => ToolSession,
): ToolSession {
  let ended: Step | undefined;
  const inner = open({
    permissions: journaled(run.permissions, watch),
    onStep(step) {
      watch.summary = step.summary;
      // The outcome of a failed step is told once it is known how far the step got.
      if (step.outcome?.fault) ended = step;
      else run.onStep(step);
    },
  });
  return {
    ...inner,
    async call(...call) {
      const result = await inner.call(...call);
      const { fault, fatal = false } = result;
      const uncertain =
        watch.endCall({ wasCutOff: fault === 'stopped' || fatal }) && fault !== undefined;
      const text = uncertain ? joinSafe([result.text, MAY_HAVE_GONE_THROUGH], ' ') : result.text;
      if (ended)
        run.onStep({
          ...ended,
          outcome: { ...ended.outcome, text, fault, ...(uncertain && { uncertain }) },
        });
      ended = undefined;
      return { ...result, text };
    },
  };
}
