import { isUnderWay } from '@chaperone/core';
import { ShieldCheck, Square } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../components/button.tsx';
import { Empty } from '../components/feedback.tsx';
import { Screen } from '../components/layout.tsx';
import { useApp } from '../state/app-state.ts';
import { send } from '../state/client.ts';
import { attempt } from '../state/toasts.ts';
import { WaitingCards } from './waiting-cards.tsx';

export function ApprovalsScreen(): ReactNode {
  const nothingWaits = useApp((app) => app.approvals.length + app.questions.length === 0);
  const anyRuns = useApp((app) => app.runs.some(isUnderWay));
  const stop = (
    <Button icon={Square} onClick={() => attempt(send('run.stopAll', {}))}>
      Stop everything
    </Button>
  );
  return (
    <Screen title="Approvals" actions={anyRuns && stop}>
      {nothingWaits ? (
        <Empty icon={ShieldCheck} title="Nothing is waiting for you">
          When a task, a workflow or an MCP client wants to open a new site, buy, send, delete or
          sign in, it stops and asks here. No answer counts as a no.
        </Empty>
      ) : (
        <div className="stack">
          <WaitingCards />
        </div>
      )}
    </Screen>
  );
}
