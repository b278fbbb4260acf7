import type { AllowedChange } from '@chaperone/core';
import type { ReactNode } from 'react';
import { Button } from '../components/button.tsx';
import { Panel, Row, Section } from '../components/layout.tsx';
import { MaskedText } from '../components/text.tsx';
import { changeSettings, useApp } from '../state/app-state.ts';
import { attempt } from '../state/toasts.ts';

export function AllowedChanges(): ReactNode {
  const allowed = useApp((app) => app.settings.allowedChanges);
  const revoke = (change: AllowedChange): void =>
    attempt(changeSettings({ allowedChanges: allowed.filter((other) => other !== change) }));
  return (
    <Section
      title="Changes that are always allowed"
      hint="You allow these on a card. Purchases and permissions are asked about every time."
    >
      <Panel>
        {allowed.map((change) => (
          <Row
            key={change.site + change.kind}
            title={change.site}
            hint={<MaskedText>{change.description}</MaskedText>}
          >
            <Button aria-label={`Revoke: ${change.description}`} onClick={() => revoke(change)}>
              Revoke
            </Button>
          </Row>
        ))}
        {allowed.length === 0 && <Row title={<span className="quiet">None</span>} />}
      </Panel>
    </Section>
  );
}
