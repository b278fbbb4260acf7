import {
  passageChanged,
  type Edit,
  type Handle,
  type Replay,
  type Reversal,
} from '@chaperone/approvals';
import { ChaperoneError, type ApprovalRequest, type ElementFacts } from '@chaperone/core';
import type { Run } from '@chaperone/runs';
import { defineTool, safe, siteOf, type Call, type Tool } from '@chaperone/tools';
import { z } from 'zod';
import { findColumn, findControl, isSameValue, currentValue, type Renamed } from './finding.ts';

const LOOKS = 5;
const LOOK_AFTER_MS = 600;

/** The change was left as it is, for the reason given. */
export class LeftAlone extends Error {}

interface Sighting {
  edit: Edit;
  facts: ElementFacts;
  value: string;
}

/** Puts changes back through the page: open the place, check it, set the old value, save, and read it back. */
export class Undoer {
  readonly #run: () => Run;
  #look: ((call: Call) => Promise<void>) | undefined;
  #renamed: Renamed = [];
  /** The site on which an old value is being saved just now. */
  #savesOn: string | undefined;

  constructor(run: () => Run) {
    this.#run = run;
  }

  /** Reads the real page, for this run alone. */
  readonly tool: Tool = defineTool({
    name: 'find_again',
    description: 'Find what was changed.',
    input: z.object({}),
    effect: 'reads',
    run: async (call) => {
      await call.announce('read', safe`Find what was changed`);
      await this.#look?.(call);
      return safe`Looked.`;
    },
  });

  /** The person's yes to undoing covers the saving of old values, and nothing that the way there sets off. */
  covers({ site, classes }: ApprovalRequest): boolean {
    return site === this.#savesOn && classes.every((each) => each === 'account');
  }

  /** Gives the names of the fields that it did not have to set, because they held their old values. */
  async putBack(reversal: Reversal): Promise<string[]> {
    const { edits, saves, url } = reversal;
    this.#renamed = edits.map(({ was, now }) => [was, now]);
    // All of it is checked before any of it is touched, since a field may save itself.
    const seen = await this.#visit(reversal);
    const theirs = seen.find(
      ({ edit, value }) =>
        !isSameValue(edit, value, edit.now) && !isSameValue(edit, value, edit.was),
    );
    if (theirs) throw new LeftAlone(`“${theirs.facts.name || 'Its text'}” has been changed since.`);
    // A field such as a comment on the edit starts afresh each time.
    const stale = seen
      .filter(({ edit, value }) => !isSameValue(edit, value, edit.was))
      .map(({ edit }) => edit);
    if (stale.length === 0)
      throw new LeftAlone(
        'Its fields are as they were before. What the site keeps elsewhere, such as a new note, is still there.',
      );

    const { records } = this.#run().approvals;
    const before = records.writes.at(-1)?.number ?? 0;
    const set = async (sighting: Sighting): Promise<void> => {
      if (!stale.includes(sighting.edit)) return;
      this.#savesOn = siteOf(url);
      await this.#setBack(sighting);
    };
    try {
      const isAllInView = edits.slice(1).every(({ openers }) => openers.length === 0);
      if (isAllInView) for (const edit of edits) await set(await this.#sight(edit, false));
      else await this.#visit(reversal, set);
      for (const save of saves) await this.#replay(save);
      await this.#run().session.awaitAutosave(this.#run().signal);
    } finally {
      this.#savesOn = undefined;
    }
    const sent = records.writes.filter(
      (it) => it.number > before && !it.takenFor && it.state === 'sent',
    );
    if (sent.length === 0)
      throw new LeftAlone('The old value was entered, but the page did not save it.');

    this.#renamed = [];
    const after = await this.#visit(reversal);
    if (after.some(({ edit, value }) => !isSameValue(edit, value, edit.was)))
      throw new LeftAlone('The old value was sent, but a fresh load does not show it.');
    return edits.filter((edit) => !stale.includes(edit)).map(({ control }) => control.name);
  }

  async #call(tool: string, input: object): Promise<void> {
    const run = this.#run();
    const { fault, text, fatal } = await run.session.call(tool, input, run.signal);
    if (fault === 'stopped' || fatal) throw new ChaperoneError(fault ?? 'failed', text);
    if (fault) throw new LeftAlone(text.split('\n', 1).join(''));
  }

  async #inPage<Found>(
    look: (call: Call) => Promise<Found | undefined>,
    looks = LOOKS,
  ): Promise<Found | undefined> {
    let found: Found | undefined;
    this.#look = async (call) => {
      for (let left = looks; left > 0; left--) {
        found = await look(call);
        if (found !== undefined || left === 1) return;
        await call.untilChanged(LOOK_AFTER_MS);
      }
    };
    await this.#call(this.tool.name, {});
    return found;
  }

  /** Loads the place afresh, in a new tab so that nothing unsaved is left in it, and goes to each field. */
  async #visit(
    { url, edits }: Reversal,
    each?: (sighting: Sighting) => Promise<void>,
  ): Promise<Sighting[]> {
    const { session } = this.#run();
    if (session.tabId()) await this.#call('tabs', { action: 'close' });
    await this.#call('navigate', { url });
    const seen: Sighting[] = [];
    for (const edit of edits) {
      const sighting = await this.#sight(edit, true);
      seen.push(sighting);
      await each?.(sighting);
    }
    return seen;
  }

  async #sight(edit: Edit, opens: boolean): Promise<Sighting> {
    const { control, kind, was, now, openers } = edit;
    const look = async (call: Call): Promise<Sighting | undefined> => {
      // A card is known by its own words, and a drawn menu may be called after its choice.
      const handle = kind === 'move' ? { ...control, item: undefined } : control;
      const facts = await findControl(
        call,
        handle,
        kind === 'radio' ? [] : this.#renamed,
        kind === 'menu' ? [was, now] : [],
      );
      return facts && { edit, facts, value: await currentValue(call, edit, facts) };
    };
    const onlyShow = openers.every((opener) => opener.tool === 'click' && opener.onlyShows);
    // A section that the site remembers as open would be shut by the same press.
    const shown = opens && onlyShow && openers.length > 0 ? await this.#inPage(look, 2) : undefined;
    for (const opener of opens && !shown ? openers : [])
      await this.#replay(opener, { mayBeGone: true });
    const sighting = shown ?? (await this.#inPage(look));
    if (!sighting) throw new LeftAlone('Its field could not be found on the page again.');
    return sighting;
  }

  #find(handle: Handle, looks?: number): Promise<ElementFacts | undefined> {
    return this.#inPage((call) => findControl(call, handle, this.#renamed), looks);
  }

  async #replay(step: Replay, { mayBeGone = false } = {}): Promise<void> {
    if (step.tool === 'press') return this.#call('press', { key: step.key });
    if (step.tool === 'dialog') return this.#call('dialog', { accept: true });
    const ref = (await this.#find(step.control))?.ref;
    // A notice that was dismissed then does not come again.
    if (!ref && mayBeGone) return;
    if (!ref) throw new LeftAlone('The button that saves it could not be found again.');
    if (step.tool === 'type') return this.#call('type', { ref, text: step.text });
    return this.#call('click', { ref, double: step.double, right: step.right });
  }

  async #setBack({ edit: { kind, was, now, control }, facts: { ref } }: Sighting): Promise<void> {
    switch (kind) {
      case 'text':
        return this.#call('type', { ref, text: was });
      case 'rich text':
        return this.#call('edit', { ref, ...passageChanged(was, now) });
      case 'menu':
        return this.#call('select', { ref, option: was });
      case 'tick':
        return this.#call('check', { ref, checked: was === 'true' });
      case 'radio': {
        const other = await this.#inPage((call) =>
          findControl(call, { ...control, name: was }, []),
        );
        if (!other) throw new LeftAlone('The old choice is no longer offered.');
        return this.#call('click', { ref: other.ref });
      }
      case 'move': {
        const column = await this.#inPage((call) => findColumn(call, was));
        if (!column) throw new LeftAlone('Its old column could not be found.');
        return this.#call('drag', { ref, to: column.ref });
      }
    }
  }
}
