// Asked for its next step, a model of a few billion parameters guesses. Asked one narrow question,
// it is mostly right. So the guide keeps track of the task, and makes calls of the model's answers.
// They are judged and put on cards like any others.
import type { Masker, ProtectedClass, Safe } from '@chaperone/core';
import { classesWorded, orderedBy } from '@chaperone/policy';
import { joinSafe, safe } from '@chaperone/tools';
import type { TranscriptEntry } from '../transcript.ts';
import type { Move } from './form-filling.ts';
import { pastSteps, type PastStep } from './past-steps.ts';
import {
  isSearch,
  isTickBox,
  plainPage,
  type Control,
  type Form,
  type PlainPage,
} from './plain-page.ts';
import { Questions, type Ask } from './questions.ts';

export const GUIDED_TOOLS = ['click', 'type', 'select', 'check', 'press'];

const STEPS_FOR_A_QUESTION = 4;
const WRONG_BUTTONS_PER_STEP = 2;
const TRIES_PER_FORM = 2;
const MOST_FIELDS = 16;
const COSTLY: ProtectedClass[] = ['buy', 'delete'];
const FOR_THE_VAULT = /password|card number|security code|\bcv[cv]\b/i;
const SITE = /(?<![\w@.[-])(?:[a-z\d-]+\.)+[a-z]{2,}(?![\w@-]|\.\w)/g;

const click = ({ ref }: Control): Move[] => [{ name: 'click', input: { ref } }];
const controlsOf = ({ fields, button }: Form): Control[] => (button ? [...fields, button] : fields);
const leadsTo = ({ label }: Control, pageName: string): boolean =>
  ` ${pageName}`.toLowerCase().endsWith(` ${label.toLowerCase()}`);
const keyOf = (form: Form): string => controlsOf(form).at(-1)?.label ?? '';

/** The guide knows only the request and its own steps. More words from the person may change the task. */
function isBeyondGuide(entry: TranscriptEntry): boolean {
  if (entry.kind !== 'exchange') return entry.kind !== 'remark';
  return entry.results.some(({ call, answers }) => answers || call.name === 'ask_person');
}

/** The steps speak for themselves, and cannot claim what did not happen. */
function report(steps: PastStep[], lead?: Safe, gaveUp = lead !== undefined): Move[] {
  const lines = steps.filter(({ tool }) => tool !== 'done').map(({ line }) => safe`- ${line}`);
  const hasChanged = steps.some(({ change }) => change);
  const plain = hasChanged ? safe`This is what I did:` : safe`I sent no change. I only did this:`;
  const answer = joinSafe([lead ?? plain, ...lines]);
  return [{ name: 'done', input: { answer, gave_up: gaveUp } }];
}

/** Works out the steps of one request. */
export class Guide {
  readonly #task: Safe;
  readonly #ordered: ProtectedClass[];
  readonly #questions: Questions;
  /** The prose of each page that it has seen, by address, the latest last. */
  readonly #pages = new Map<string, Safe[]>();
  /** The links followed since the site last changed. */
  readonly #followed = new Set<string>();
  /** The names of the pages seen since then. */
  readonly #visited = new Set<string>();
  readonly #tries = new Map<string, number>();
  readonly #relevant = new Set<string>();
  #isQuestion: boolean | undefined;
  /** The form that the last step filled in. */
  #filled: string | undefined;

  constructor(task: Safe, ask: Ask, masker: Pick<Masker, 'partsOf'>) {
    this.#task = task;
    this.#ordered = orderedBy(task);
    this.#questions = new Questions(task, ask, masker);
  }

  /** Undefined where the step needs the model's own choice among its tools. */
  async next(entries: TranscriptEntry[], pageMap: Safe | undefined): Promise<Move[] | undefined> {
    if (entries.slice(1).some(isBeyondGuide)) return undefined;
    const steps = pastSteps(entries);
    const last = steps.at(-1);
    // Whatever the model thinks is left to do, it is not led to a second purchase.
    const final = steps.findLast(({ change, isCutOff }) => isCutOff || change?.isPurchase);
    if (final?.change?.outcome === 'accepted') return report(steps);
    if (final)
      return report(
        steps,
        safe`I stopped, so as not to repeat a change. Check on the site how far it got.`,
      );

    const page = pageMap && plainPage(pageMap);
    // After a failure or a no, the guide would only look for another way.
    if (!page || steps.some(({ failed }) => failed)) return undefined;
    const sites = this.#task.toLowerCase().match(SITE) ?? [];
    const isElsewhere = sites.length > 0 && !sites.some((site) => page.address.includes(site));
    if (!last && isElsewhere) return undefined;

    const isNewPage = !this.#pages.delete(page.address);
    this.#pages.set(page.address, page.prose);
    if (last?.change) for (const seen of [this.#followed, this.#visited]) seen.clear();
    this.#visited.add(page.name);
    this.#isQuestion ??= await this.#questions.wantsOnlyToKnow();
    if (this.#isQuestion) return this.#seek(page, steps);
    // A change that leads to a new page with one form, as a basket does, goes on in that form.
    const [only, ...others] = page.forms.filter((form) => !isSearch(form));
    if (last?.change && isNewPage && only && others.length === 0) this.#relevant.add(keyOf(only));
    return this.#work(page, steps);
  }

  async #seek(page: PlainPage, steps: PastStep[]): Promise<Move[] | undefined> {
    const found = await this.#questions.answerOn(page);
    if (found) return [{ name: 'done', input: { answer: found } }];
    const searches = page.forms.filter((form) => isSearch(form) && this.#isOpen(form, steps));
    const ways = [...this.#openLinks(page), ...searches.flatMap(({ fields }) => fields)];
    const mayGoOn = steps.length < STEPS_FOR_A_QUESTION;
    const way = mayGoOn && (await this.#questions.linkToAnswer(page, ways));
    const search = way && searches.find(({ fields }) => fields.includes(way));
    if (way) return search ? this.#search(search) : this.#follow(way);
    if (!page.isWhole) return undefined;
    const answer = await this.#questions.answerFrom([...this.#pages.values()]);
    return [{ name: 'done', input: { answer } }];
  }

  async #work(page: PlainPage, steps: PastStep[]): Promise<Move[] | undefined> {
    const filled = page.forms.find((form) => keyOf(form) === this.#filled);
    this.#filled = undefined;
    if (filled?.button && (await this.#isRelevant(filled.button))) {
      if (!(await this.#questions.holdsBack())) return click(filled.button);
      return report(steps, safe`I filled in the form, and left it for you to send.`, false);
    }
    const faulted = page.forms.find((form) => isFaulted(form) && this.#tries.has(keyOf(form)));
    if (faulted && !this.#isOpen(faulted, steps))
      return report(steps, safe`The form wants something that I do not have. I got this far:`);
    if (faulted) return this.#use(faulted);
    // A purchase would have ended the task already, whatever the model makes of a full basket.
    const mayBeDone = steps.length > 0 && !this.#ordered.includes('buy');
    if (mayBeDone && !(await this.#questions.isAnythingLeft(steps))) return report(steps);

    for (let wrong = 0; ; wrong++) {
      const forms = page.forms.filter(
        (form) => wrong < WRONG_BUTTONS_PER_STEP && this.#isOpen(form, steps),
      );
      const controls = [...this.#openLinks(page), ...forms.flatMap(controlsOf)];
      const control = await this.#questions.nextControl(page, steps, controls);
      if (!control) break;
      const form = forms.find((each) => controlsOf(each).includes(control));
      if (!form) return this.#follow(control);
      if (isSearch(form)) return this.#search(form);
      // A tick box may work by itself, whatever button follows it.
      if (await this.#isRelevant(isTickBox(control) ? control : (form.button ?? control))) {
        const moves = await this.#use(form);
        if (moves?.length !== 0) return moves;
      }
      this.#tries.set(keyOf(form), TRIES_PER_FORM);
    }
    return page.isWhole ? report(steps, safe`I found no way to finish this.`) : undefined;
  }

  /** A wrong link costs a step, but a wrong button changes something. So it gets a second look. */
  async #isRelevant(control: Control): Promise<boolean> {
    const { label } = control;
    if (!this.#relevant.has(label) && (await this.#questions.isRelevant(control)))
      this.#relevant.add(label);
    return this.#relevant.has(label);
  }

  /** Links back to a page that it has left come only when there are no others. */
  #openLinks({ links, name }: PlainPage): Control[] {
    const open = links.filter(
      (link) =>
        !this.#isAgainstOrders(link.label) &&
        !/current|selected/.test(link.states) &&
        !leadsTo(link, name) &&
        !this.#followed.has(link.label),
    );
    const fresh = open.filter((link) => ![...this.#visited].some((each) => leadsTo(link, each)));
    return fresh.length > 0 ? fresh : open;
  }

  /** No button sends a change twice. The steps tell that for the time before an interruption too. */
  #isOpen(form: Form, steps: PastStep[]): boolean {
    const key = keyOf(form);
    if (this.#isAgainstOrders(key)) return false;
    if (steps.some(({ change, line }) => change && line.includes(`“${key}”`))) return false;
    return (this.#tries.get(key) ?? 0) < (isFaulted(form) ? TRIES_PER_FORM : 1);
  }

  /** To a small model "Cancel order" looks like a step in ordering something. */
  #isAgainstOrders(label: string): boolean {
    const costly = classesWorded(label).filter((each) => COSTLY.includes(each));
    return this.#ordered.length > 0 && costly.some((each) => !this.#ordered.includes(each));
  }

  #follow(link: Control): Move[] {
    this.#followed.add(link.label);
    return click(link);
  }

  async #search(form: Form): Promise<Move[]> {
    this.#tries.set(keyOf(form), TRIES_PER_FORM);
    const input = { ref: form.fields[0]?.ref, text: await this.#questions.searchWords() };
    return [
      { name: 'type', input },
      { name: 'press', input: { key: 'Enter' } },
    ];
  }

  async #use(form: Form): Promise<Move[] | undefined> {
    const { fields, button } = form;
    const needsVault = fields.some(
      ({ value, label, states }) => !value && FOR_THE_VAULT.test(label + states),
    );
    if (needsVault || fields.length > MOST_FIELDS) return undefined;
    const key = keyOf(form);
    this.#tries.set(key, (this.#tries.get(key) ?? 0) + 1);
    const moves =
      fields.length > 0 ? await this.#questions.fill(fields, [...this.#pages.values()]) : [];
    if (moves.length === 0) return button ? click(button) : [];
    // The button waits for the next step, when the page has shown what it makes of the values.
    this.#filled = key;
    return moves;
  }
}

function isFaulted({ fields }: Form): boolean {
  return fields.some(({ states }) => states.includes('invalid'));
}
