import { isUnderWay, type RunSummary } from '@chaperone/core';
import { useEffect, type ReactNode } from 'react';
import { WaitingCards } from '../approvals/waiting-cards.tsx';
import { Badge } from '../components/feedback.tsx';
import { showPastRun, useApp } from '../state/app-state.ts';
import { recallTimeline, useTimelines } from '../state/timelines.ts';
import { attempt } from '../state/toasts.ts';
import { WorkflowRunPanel } from '../workflows/run-panel.tsx';
import { SaveRun } from '../workflows/save-run.tsx';
import { canContinue, ContinueButton } from './continue-button.tsx';
import { MessageBox } from './message-box.tsx';
import { NextStep } from './next-step.tsx';
import { RunHeading } from './run-heading.tsx';
import { Timeline } from './timeline.tsx';
import { Watching } from './watching.tsx';

export function RunScreen({ run }: { run: RunSummary }): ReactNode {
  const demoOnly = useApp((app) => app.info?.demoOnly);
  const entries = useTimelines((timelines) => timelines.entries[run.id]) ?? [];
  const thinking = useTimelines((timelines) => timelines.thinking[run.id]);
  useEffect(() => attempt(recallTimeline(run)), [run]);
  return (
    <div className="run">
      <section className="conversation" aria-label="Timeline">
        <header className="bar">
          <RunHeading run={run} />
          {run.kind === 'demo' && <Badge>Scripted, no model</Badge>}
        </header>
        <Timeline run={run} entries={entries} thinking={thinking} />
        <footer className="stack">
          <WaitingCards runId={run.id} />
          {canContinue(run) && <ContinueButton runId={run.id} />}
          <WorkflowRunPanel run={run} />
          {run.kind === 'demo' && !isUnderWay(run) && !demoOnly && <NextStep />}
          <div className="inline wrap small run-links">
            <button className="link" onClick={() => showPastRun(run.id)}>
              What left this computer
            </button>
            <button className="link" onClick={() => showPastRun(run.id, 'changes')}>
              What changed
            </button>
            <SaveRun run={run} entries={entries} />
          </div>
          <MessageBox run={run} />
        </footer>
      </section>
      <Watching run={run} />
    </div>
  );
}
