import type { Purpose } from '@chaperone/core';
import { useState, type ReactNode } from 'react';
import { create } from 'zustand';
import { Button } from '../components/button.tsx';
import { Segmented } from '../components/choices.tsx';
import { Select, TextField } from '../components/fields.tsx';
import { TabPicker } from '../components/tab-picker.tsx';
import { showRun, useApp } from '../state/app-state.ts';
import { send } from '../state/client.ts';
import { MaskingGaps } from '../privacy/masking-gaps.tsx';
import { Composer, setDraft } from './composer.tsx';
import { FirstSteps } from './first-steps.tsx';
import { SkillMenu } from './skill-menu.tsx';

type PurposeKind = Purpose['kind'];

const PURPOSES: Record<PurposeKind, string> = {
  task: 'Task',
  chat: 'Chat',
  research: 'Research',
  extract: 'Extract',
};

const EXAMPLES: Record<PurposeKind, string> = {
  task: 'Pay my electricity bill on power.example',
  chat: 'What is this page asking me to agree to?',
  research: 'Compare the return policies of these three shops…',
  extract: 'List my orders on shop.example from this year',
};

// Outside the component, like the draft's text, so that leaving the screen changes nothing about the run.
const useChoices = create<{
  kind: PurposeKind;
  provider?: string;
  tabId: string;
  columnList: string;
}>(() => ({ kind: 'task', tabId: '', columnList: '' }));
const choose = useChoices.setState;

export function NewTask(): ReactNode {
  const { providers, defaultProvider } = useApp((app) => app.settings);
  const { kind, provider: picked, tabId, columnList } = useChoices();
  const provider =
    providers.find(({ id }) => id === picked)?.id ?? defaultProvider ?? providers[0]?.id;
  const attached = useApp((app) => app.chrome.state === 'attached');
  const demoOnly = useApp((app) => app.info?.demoOnly);
  const [choosingSkill, setChoosingSkill] = useState(false);

  async function start(task: string): Promise<void> {
    if (!provider && !demoOnly)
      throw new Error('Choose a model first, in step 3 below. What you typed stays here.');
    if (kind === 'chat' && !(attached && tabId))
      throw new Error('Pick the tab to chat about first.');
    const columns = columnList.split(',').filter((column) => column.trim());
    const purpose = kind === 'extract' && columns.length > 0 ? { kind, columns } : { kind };
    const handed = (attached && tabId) || undefined;
    const { runId } = await send('run.start', { task, provider, purpose, tabId: handed });
    choose(useChoices.getInitialState(), true);
    showRun(runId);
  }

  return (
    <div className="screen-body">
      <div className="new-task">
        <header>
          <h1>What should Chaperone do?</h1>
          <p className="quiet">
            It works in your Chrome. The model sees placeholders instead of your details, and
            anything that matters waits for your yes.
          </p>
        </header>
        <div className="stack">
          <Composer
            draftId="new"
            label="Task"
            placeholder={EXAMPLES[kind]}
            sendLabel="Start"
            autoFocus
            onSend={start}
            onSlash={() => setChoosingSkill(true)}
          >
            <Segmented
              label="Kind of run"
              value={kind}
              options={PURPOSES}
              onChange={(chosen) => choose({ kind: chosen })}
            />
            <Button look="ghost" onClick={() => setChoosingSkill(true)}>
              Skills <kbd>/</kbd>
            </Button>
            <span className="grow" />
            {provider && (
              <Select
                label="Model"
                value={provider}
                options={Object.fromEntries(
                  providers.map(({ id, name, model }) => [id, `${name} · ${model}`]),
                )}
                onChange={(id) => choose({ provider: id })}
              />
            )}
          </Composer>
          {(attached || kind === 'chat') && (
            <TabPicker
              tabId={tabId}
              noneLabel={
                kind === 'chat' ? 'Pick the tab to chat about…' : 'In a new background tab'
              }
              onPick={(id) => choose({ tabId: id })}
            />
          )}
          {kind === 'extract' && (
            <TextField
              label="Columns"
              hint="Separated by commas. Leave it empty and the model chooses."
              placeholder="Order, Date, Total"
              value={columnList}
              onChange={(text) => choose({ columnList: text })}
            />
          )}
        </div>
        {!demoOnly && <MaskingGaps />}
        <FirstSteps />
        {choosingSkill && (
          <SkillMenu
            onPrompt={(prompt) => setDraft('new', prompt)}
            onClose={() => setChoosingSkill(false)}
          />
        )}
      </div>
    </div>
  );
}
