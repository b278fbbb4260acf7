import type { ReactNode } from 'react';
import { Button } from '../components/button.tsx';
import { SwitchRow } from '../components/choices.tsx';
import { DownloadProgress } from '../components/download.tsx';
import { Badge, Loaded, Notice } from '../components/feedback.tsx';
import { Panel, Row, Section } from '../components/layout.tsx';
import { changeSettings, useApp } from '../state/app-state.ts';
import { send } from '../state/client.ts';
import { attempt } from '../state/toasts.ts';
import { useAction } from '../state/use-action.ts';
import { useQuery } from '../state/use-query.ts';

/** Where detection runs, and what is weaker than it could be. */
export function Detection(): ReactNode {
  const status = useQuery('perception.status', {});
  const allowGpu = useApp((app) => app.settings.allowGpu);
  const pulling = useAction();
  const pull = (from?: string): Promise<void> => send('models.pull', { from }).then(status.reload);

  async function pullFromFolder(): Promise<void> {
    const [folder] = await send('shell.chooseFiles', {
      title: 'The folder that holds the models',
      pick: 'folder',
    });
    if (folder) await pull(folder);
  }

  return (
    <Section
      title="Detection"
      hint="It all happens on this computer, in a process that has no network."
    >
      <Loaded query={status}>
        {({ jobs, weaknesses }) => (
          <>
            <Panel>
              <Row title="Detection models">
                {weaknesses.length === 0 ? (
                  <Badge tone="info">Full strength</Badge>
                ) : (
                  <>
                    <Button disabled={pulling.busy} onClick={() => pulling.run(pullFromFolder)}>
                      From a folder…
                    </Button>
                    <Button look="primary" busy={pulling.busy} onClick={() => pulling.run(pull)}>
                      Download models
                    </Button>
                  </>
                )}
              </Row>
              {pulling.busy && <DownloadProgress />}
              {jobs.map(({ job, device }) => (
                <Row key={job} title={job} hint={`Runs on: ${device}`} />
              ))}
              <SwitchRow
                title="Use a graphics card where it is faster"
                hint="It is timed against the CPU first, and has to give the same answers."
                checked={allowGpu}
                onChange={(on) => attempt(changeSettings({ allowGpu: on }).then(status.reload))}
              />
            </Panel>
            {weaknesses.map((weakness) => (
              <Notice key={weakness} tone="warning">
                {weakness}
              </Notice>
            ))}
          </>
        )}
      </Loaded>
      <Notice>{pulling.problem}</Notice>
    </Section>
  );
}
