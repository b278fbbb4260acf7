import type { Protocol } from 'devtools-protocol';

interface Message {
  id?: number;
  sessionId?: string;
  method?: string;
  params?: Partial<
    Protocol.Fetch.RequestPausedEvent &
      Protocol.Target.AttachedToTargetEvent &
      Protocol.Target.TargetDestroyedEvent
  >;
  result?: Protocol.Target.GetTargetInfoResponse;
}

interface Ends {
  toChrome(message: string): void;
  toHost(message: string): void;
}

// Most messages are passed on unread. Our own commands count down from -1, and the host's up from 1.
const WORTH_READING =
  /^\{"(?:id":-|method":"(?:Fetch\.requestPaused|Target\.(?:attachedToTarget|targetDestroyed))")/;

/**
 * Stands between Chrome and the host. Of the page loads that the browser's own session pauses, it
 * passes on only those in a pop-up of one of our tabs, and lets the rest go by itself.
 */
export class Bystanders {
  readonly #ends: Ends;
  readonly #ours = new Set<string>();
  readonly #lookingUp = new Map<number, { text: string; requestId: string }>();
  #lastId = 0;

  constructor(ends: Ends) {
    this.#ends = ends;
  }

  receive(text: string): void {
    if (!WORTH_READING.test(text)) return this.#ends.toHost(text);
    const { id, sessionId, method, params = {}, result } = JSON.parse(text) as Message;
    if (id !== undefined) return this.#decide(id, result?.targetInfo);
    if (method === 'Fetch.requestPaused' && !sessionId && params.requestId) {
      // A top frame's id is its tab's.
      const lookUp = this.#send('Target.getTargetInfo', { targetId: params.frameId });
      this.#lookingUp.set(lookUp, { text, requestId: params.requestId });
      return;
    }
    if (params.targetInfo?.type === 'page') this.#ours.add(params.targetInfo.targetId);
    if (params.targetId) this.#ours.delete(params.targetId);
    this.#ends.toHost(text);
  }

  #decide(id: number, target: Protocol.Target.TargetInfo | undefined): void {
    const paused = this.#lookingUp.get(id);
    if (!paused) return;
    this.#lookingUp.delete(id);
    if (target?.openerId && this.#ours.has(target.openerId)) {
      this.#ours.add(target.targetId);
      this.#ends.toHost(paused.text);
    } else {
      this.#send('Fetch.continueRequest', { requestId: paused.requestId });
    }
  }

  #send(method: string, params: object): number {
    const id = --this.#lastId;
    this.#ends.toChrome(JSON.stringify({ id, method, params }));
    return id;
  }
}
