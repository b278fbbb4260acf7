import type { MaskedWrite } from '@chaperone/core';
import { complaintsOf, type Call, type Complaints, type Tool } from '@chaperone/tools';
import type { TabWatch } from './row-watch.ts';

const NONE: Complaints = { errors: [], invalid: [], holdsEntries: false };

/** Reads a job's tab between its steps, which adds none to the timeline. */
export class SessionWatch implements TabWatch {
  #session: Call['session'] | undefined;
  #signal: AbortSignal | undefined;

  /** The same tools. The first call shows which session they belong to. */
  through(tools: Tool[]): Tool[] {
    return tools.map((tool) => ({
      ...tool,
      run: (call, input) => {
        this.#session = call.session;
        this.#signal = call.signal;
        return tool.run(call, input);
      },
    }));
  }

  async takeWrites(): Promise<MaskedWrite[]> {
    return (await this.#session?.writes.take()) ?? [];
  }

  async complaints(entered: string[]): Promise<Complaints> {
    const tab = this.#session?.workspace.existing?.current;
    if (tab?.navigating && !tab.ended) await tab.arrived(this.#signal);
    const isReadable = tab && !tab.ended && !tab.interrupted && !tab.guard.personInControl;
    return isReadable ? complaintsOf(tab, entered) : NONE;
  }
}
