import type { WorkflowListing } from '@chaperone/core';
import type { ReactNode } from 'react';
import { Loaded } from '../components/feedback.tsx';
import { Panel, Row, Section } from '../components/layout.tsx';
import { StatusIcon } from '../components/run-status.tsx';
import { MaskedText } from '../components/text.tsx';
import { whenOf } from '../components/wording.ts';
import { showPastRun, showRun, useApp } from '../state/app-state.ts';
import { useQuery } from '../state/use-query.ts';
import { isNotYet, lookOf, outcomeOf, sightOf } from './outcome.ts';
import { ResumeButton } from './resume-button.tsx';
import { RowResultsButton } from './row-results.tsx';

/** A run that the window still holds has its live view, and the offer of a repair. */
function open(runId: string): void {
  if (useApp.getState().runs.some(({ id }) => id === runId)) showRun(runId);
  else showPastRun(runId);
}

export function Results({ workflow }: { workflow: WorkflowListing }): ReactNode {
  const results = useQuery('workflow.results', { id: workflow.id }, 'workflows.changed');
  return (
    <Section title="Last results">
      <Loaded query={results}>
        {(all) => (
          <Panel>
            {all.length === 0 && <p className="padded quiet">It has not run yet.</p>}
            {all.map((result) => (
              <Row
                key={result.runId}
                leading={<StatusIcon look={lookOf(workflow, result)} />}
                title={
                  <button className="row-link" onClick={() => open(result.runId)}>
                    {whenOf(result.startedAt)}
                  </button>
                }
                hint={
                  <>
                    {outcomeOf(workflow, result)}
                    {workflow.schedule?.notify === 'success' && (
                      <div>
                        <MaskedText>{sightOf(result)}</MaskedText>
                      </div>
                    )}
                  </>
                }
              >
                <RowResultsButton result={result} />
                {!isNotYet(workflow, result) && <ResumeButton result={result} />}
              </Row>
            ))}
          </Panel>
        )}
      </Loaded>
    </Section>
  );
}
