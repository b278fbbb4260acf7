import { ChaperoneError, delay, isRecord, type Safe } from '@chaperone/core';
import { z } from 'zod';
import type { Call } from '../call.ts';
import { takesRef } from '../ref.ts';
import type { Answer, HostRequest } from './globals.ts';
import { BatchJobs, type BatchItem } from './job.ts';
import { Steps } from './steps.ts';

const Asked = z.discriminatedUnion('ask', [
  z.object({ ask: z.literal('call'), name: z.string(), input: z.unknown() }),
  z.object({ ask: z.literal('wait'), ms: z.number() }),
  z.object({ ask: z.literal('log'), text: z.string() }),
  z.object({ ask: z.literal('begin-job'), refs: z.array(z.unknown()) }),
  z.object({ ask: z.literal('begin-item') }),
  z.object({ ask: z.literal('end-item'), failed: z.boolean() }),
  z.object({ ask: z.literal('end-job') }),
]) satisfies z.ZodType<HostRequest>;

// Whatever is written into a page, or comes back masked, can be a guess at a masked value. So code may
// write no more than a model could in one reply.
const MOST_WRITTEN = 60_000;
const MOST_WAITING_MS = 120_000;
const SHORTEST_WAIT_MS = 50;
const MOST_STEPS_BACK = 6;

/** A control that `elements` gave stands for its ref. */
const withBareRefs = (key: string, value: unknown): unknown =>
  key !== '' && isRecord(value) && 'ref' in value && 'row' in value ? value.ref : value;

/** Answers what a batch's code asks. */
export class BatchHost {
  readonly steps: Steps;
  readonly jobs: BatchJobs;
  readonly logged: string[] = [];
  /** What the steps that gave data said of it, beyond how much there was. */
  readonly cautions = new Set<Safe>();
  readonly #call: Call;
  readonly #unreadTools: Set<string>;
  #written = 0;
  #waitedMs = 0;
  #itemBeganAt: string | undefined;

  constructor(call: Call, unreadTools: Set<string>) {
    this.#call = call;
    this.#unreadTools = unreadTools;
    this.steps = new Steps(call);
    this.jobs = new BatchJobs(call.session.approvals, this.steps);
  }

  /** Rejects when the code may not go on. */
  async answer(text: string): Promise<string> {
    const question = Asked.parse(JSON.parse(text, withBareRefs));
    const { input, text: logged, refs } = question as Record<string, unknown>;
    this.#written += JSON.stringify(input ?? logged ?? refs ?? '').length;
    if (this.#written > MOST_WRITTEN) {
      throw new ChaperoneError(
        'failed',
        `One batch may pass ${MOST_WRITTEN.toLocaleString('en')} characters to its tools. Go on in another.`,
      );
    }
    return JSON.stringify(await this.#answer(question));
  }

  async #answer(question: HostRequest): Promise<Answer> {
    switch (question.ask) {
      case 'call':
        return this.#step(question.name, question.input);
      case 'wait':
        return this.#wait(Math.max(question.ms, SHORTEST_WAIT_MS));
      case 'log':
        return { value: void this.logged.push(question.text) };
      case 'begin-job':
        return this.#beginJob(question.refs);
      case 'begin-item':
        this.#itemBeganAt = (await this.#call.session.workspace.currentTab())?.url;
        return { value: this.jobs.beginItem() };
      case 'end-item':
        if (question.failed && this.#call.session.approvals.job?.isLeftOut) await this.#leaveItem();
        return { value: this.jobs.endItem(question.failed) };
      case 'end-job':
        return { value: this.jobs.end() };
    }
  }

  async #step(name: string, given: unknown): Promise<Answer> {
    const shape = this.#call.ways.tools.find((tool) => tool.name === name)?.input.shape ?? {};
    // `click(ref)` and `navigate(url)` can only mean one thing.
    const [first] = takesRef(shape.ref) && name !== 'scroll' ? ['ref'] : Object.keys(shape);
    const input = first && typeof given === 'string' ? { [first]: given } : given;
    const { text, fault, data } = await this.steps.take(name, input, this.#unreadTools.has(name));
    if (data && text.includes('\n')) this.cautions.add(text);
    return fault ? { error: text } : { value: data ?? text };
  }

  /** An item that is unticked on its own card stops halfway, and the next one must start from the list. */
  async #leaveItem(): Promise<void> {
    const tab = await this.#call.anyTab();
    const { element } = this.#call.session.approvals.latest?.cause ?? {};
    if (tab.url === this.#itemBeganAt && element?.isInPopUp && !tab.dialog)
      await this.steps.take('press', { key: 'Escape' });
    for (let left = MOST_STEPS_BACK; left > 0; left--) {
      if (tab.dialog)
        await this.steps.take('dialog', { accept: tab.dialog.type === 'beforeunload' });
      else if (tab.url === this.#itemBeganAt) return;
      else await this.steps.take('back', {});
    }
  }

  async #wait(ms: number): Promise<Answer> {
    this.#waitedMs += ms;
    if (this.#waitedMs > MOST_WAITING_MS) {
      throw new ChaperoneError(
        'timeout',
        `One batch may sleep for ${MOST_WAITING_MS / 1000} seconds. Use wait_for.`,
      );
    }
    await delay(ms, this.#call.signal);
    return {};
  }

  async #beginJob(given: unknown[]): Promise<Answer> {
    if (this.jobs.isUnderWay)
      return { error: 'Another each is under way. Await it, and inside it use a for loop.' };
    // An item is a ref, a target, or the arguments of a call that hold one.
    const refs = given.map((each) => (isRecord(each) ? (each.ref ?? each.target ?? each) : each));
    const { value, error } = await this.#step('elements', { refs });
    if (error !== undefined) return { error };
    const items = value as BatchItem[];
    if (new Set(items.map(({ ref }) => ref)).size < items.length)
      return { error: 'each was given the same ref twice.' };
    const facts = items.map(async ({ ref }) => (await this.#call.element(ref)).facts());
    this.jobs.begin(items, await Promise.all(facts));
    return {};
  }
}
