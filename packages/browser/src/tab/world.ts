import { ChaperoneError } from '@chaperone/core';
import type { Protocol } from 'devtools-protocol';
import { ignoreUnanswered, type Session } from '../cdp/connection.ts';
import type * as entry from '../page/entry.ts';
import entryScript from '../page/entry.ts?page-script';

export type PageApi = typeof entry;
export type PageResult<Name extends keyof PageApi> = Awaited<ReturnType<PageApi[Name]>>;

export const WORLD_NAME = 'chaperone';
// Under a symbol, because an element's id could shadow a named global.
const INSTALLED = `globalThis[Symbol.for('${WORLD_NAME}')]`;
export const WORLD_SCRIPT = `${INSTALLED} ??= ${entryScript}`;

type AsyncName = {
  [Name in keyof PageApi]: ReturnType<PageApi[Name]> extends Promise<unknown> ? Name : never;
}[keyof PageApi];

// No promise settles while a page is paused, so only these are awaited.
const ASYNC: Record<AsyncName, true> = {
  aim: true,
  focusAndSelect: true,
  focusOn: true,
  selectSpan: true,
  paste: true,
  settledFieldState: true,
  leave: true,
  scrollList: true,
  untilQuiet: true,
  drawSource: true,
  ownBytes: true,
  send: true,
};

const DISPATCH = 'function (name, ...rest) { return this[name](...rest); }';
const TEMPORARY = 'chaperone-temporary';
const ANSWER_MS = 8000;
const LARGE_PAGE_ANSWER_MS = 60_000;

/** Our script threw inside the page. */
class PageScriptError extends ChaperoneError {
  constructor(details: Protocol.Runtime.ExceptionDetails) {
    const [reason] = (details.exception?.description ?? details.text).split('\n');
    super('failed', `Reading the page failed: ${reason}`);
  }
}

export interface InspectedNode {
  backendNodeId: number;
  localName: string;
  shadowRoot?: { value: { backendNodeId: number; mode: string } } | null;
}

/** Our isolated world in one document. */
export class World {
  readonly session: Session;
  readonly contextId: number;
  /** Closed shadow roots and frame owners that the script has been told of. */
  readonly learned = new Set<number>();
  /** On a very large page even one layout can take longer than a stuck script is waited for. */
  isLarge = false;
  private readonly objectId: string | undefined;
  private documentHandle: string | undefined;

  static async create(session: Session, frameId: string, ms = ANSWER_MS): Promise<World> {
    const deadline = { label: 'The page’s answer', ms };
    const isolated = { frameId, worldName: WORLD_NAME };
    const { executionContextId: contextId } = await session.send(
      'Page.createIsolatedWorld',
      isolated,
      deadline,
    );
    const evaluate = (expression: string): Promise<Protocol.Runtime.EvaluateResponse> =>
      session.send('Runtime.evaluate', { expression, contextId }, deadline);
    // Only a document that is older than the run lacks the script.
    let installed = await evaluate(INSTALLED);
    if (!installed.result.objectId) installed = await evaluate(WORLD_SCRIPT);
    if (installed.exceptionDetails) throw new PageScriptError(installed.exceptionDetails);
    return new World(session, contextId, installed.result.objectId);
  }

  private constructor(session: Session, contextId: number, objectId: string | undefined) {
    this.session = session;
    this.contextId = contextId;
    this.objectId = objectId;
  }

  async call<Name extends keyof PageApi>(
    name: Name,
    ...args: Parameters<PageApi[Name]>
  ): Promise<PageResult<Name>> {
    const result = await this.invoke(name, byValue(args), {
      returnByValue: true,
      awaitPromise: name in ASYNC,
    });
    return result.value as PageResult<Name>;
  }

  /** A handle on the node that a function returns. It lasts until `releaseHandles`. */
  async handle<Name extends keyof PageApi>(
    name: Name,
    ...args: Parameters<PageApi[Name]>
  ): Promise<string> {
    return (await this.invoke(name, byValue(args), {})).objectId ?? '';
  }

  /**
   * A handle on the session's top document in the page's own world, where `document` cannot be
   * forged. Asked for listeners through a handle of ours, Chrome crashes the tab a page or two later.
   */
  async document(): Promise<string> {
    this.documentHandle ??= (
      await this.session.send('Runtime.evaluate', { expression: 'document' })
    ).result.objectId;
    return this.documentHandle ?? '';
  }

  /** DevTools' view of the elements that a survey returns, which includes their closed roots. */
  async survey(...args: Parameters<PageApi['surveySome']>): Promise<InspectedNode[] | undefined> {
    const { deepSerializedValue } = await this.invoke('surveySome', byValue(args), {
      serializationOptions: {
        serialization: 'deep',
        maxDepth: 1,
        additionalParameters: { maxNodeDepth: 0 },
      },
    });
    const nodes = deepSerializedValue?.value as { value: InspectedNode }[] | undefined;
    return nodes?.map(({ value }) => value);
  }

  /** Hands the script a node that only DevTools can find. */
  async teach(
    name: 'learnShadowRoot' | 'learnFrameOwner' | 'learnWheelListener',
    backendNodeId: number,
    ...rest: string[]
  ): Promise<void> {
    const node = { backendNodeId, executionContextId: this.contextId, objectGroup: TEMPORARY };
    const { object } = await this.session.send('DOM.resolveNode', node);
    await this.invoke(name, [{ objectId: object.objectId }, ...byValue(rest)], {});
  }

  releaseHandles(): void {
    void this.session
      .send('Runtime.releaseObjectGroup', { objectGroup: TEMPORARY })
      .catch(ignoreUnanswered);
  }

  private async invoke(
    name: string,
    args: Protocol.Runtime.CallArgument[],
    options: Partial<Protocol.Runtime.CallFunctionOnRequest>,
  ): Promise<Protocol.Runtime.RemoteObject> {
    const { result, exceptionDetails } = await this.session.send(
      'Runtime.callFunctionOn',
      {
        objectId: this.objectId,
        functionDeclaration: DISPATCH,
        arguments: [{ value: name }, ...args],
        objectGroup: TEMPORARY,
        ...options,
      },
      { label: 'The page’s answer', ms: this.isLarge ? LARGE_PAGE_ANSWER_MS : ANSWER_MS },
    );
    if (exceptionDetails) throw new PageScriptError(exceptionDetails);
    return result;
  }
}

function byValue(args: unknown[]): Protocol.Runtime.CallArgument[] {
  return args.map((value) => ({ value }));
}
