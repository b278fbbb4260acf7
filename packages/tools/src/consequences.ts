import type { Action, Permit } from '@chaperone/core';
import type { Consequence } from './tool-session.ts';
import type { Workspace } from './workspace.ts';

function activates(action: Action): boolean {
  if (action.kind === 'click')
    return !action.element.href?.startsWith('http') || action.element.href.includes('#');
  return ['press', 'drag', 'dialog', 'protected'].includes(action.kind);
}

/** Tells how far a call got, by what policy let through and what the page then sent. */
export class Consequences {
  #since = 0;
  #reached: Consequence = 'none';

  noteAuthorised(action: Action, { asked }: Permit): void {
    if (asked && (activates(action) || action.kind === 'click')) this.#reached = 'sent';
    else if (activates(action) && this.#reached === 'none') this.#reached = 'pressed';
  }

  begin(): void {
    this.#since = performance.now();
    this.#reached = 'none';
  }

  end(workspace: Workspace): Consequence {
    const requests = (workspace.existing?.list() ?? []).flatMap(({ traffic }) => traffic.recent);
    const posted = requests.some(
      ({ startedAt, method }) => startedAt >= this.#since && method !== 'GET',
    );
    return posted && this.#reached === 'pressed' ? 'sent' : this.#reached;
  }
}
