import { EventEmitter } from 'node:events';
import { ChaperoneError, withDeadline } from '@chaperone/core';
import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;

export interface Transport {
  send(message: string): void;
  onMessage(listener: (message: string) => void): void;
  onClose(listener: () => void): void;
  close(): void;
}

/** Chrome answered a command with an error, or the command's target went away. */
export class ProtocolError extends ChaperoneError {
  constructor(method: string, reason: string) {
    super('failed', `Chrome could not do ${method}: ${reason}`);
  }
}

/** The tab, frame, worker or request that a command was meant for has closed or crashed. */
export class LostTargetError extends ProtocolError {}

// Chrome gives all of these the same error code, so only its words tell them from other failures.
const TARGET_IS_GONE =
  /no target with given id|(?:no session with|session with given) id|target (?:navigated or )?(?:closed|crashed)|invalid interceptionid/i;

/** For a command that no longer matters once its target has closed or crashed. */
export function ignoreLostTarget(error: unknown): undefined {
  if (error instanceof LostTargetError) return undefined;
  throw error;
}

/**
 * For a reading or a decoration that the caller can do without, because the page may be busy or
 * replaced. It is never for a command that installs or applies a guard.
 */
export function ignoreUnanswered(error: unknown): undefined {
  if (error instanceof ChaperoneError && ['failed', 'timeout'].includes(error.fault))
    return undefined;
  throw error;
}

function protocolError(method: string, reason: string): ProtocolError {
  return new (TARGET_IS_GONE.test(reason) ? LostTargetError : ProtocolError)(method, reason);
}

interface Message {
  id?: number;
  sessionId?: string;
  method?: string;
  params?: { sessionId?: string };
  result?: unknown;
  error?: { message: string };
}

interface Call {
  method: string;
  sessionId: string;
  resolve(result: unknown): void;
  reject(error: Error): void;
}

const DEFAULT_DEADLINE_MS = 15_000;

/** The browser itself, or one target in it. */
export class Session {
  readonly id: string;
  readonly events = new EventEmitter().setMaxListeners(0);
  closed = false;
  /** Sees each command before it is sent, and throws to refuse it. */
  beforeCommand: ((method: string, params: unknown) => void) | undefined;
  private readonly connection: Connection;

  constructor(connection: Connection, id: string) {
    this.connection = connection;
    this.id = id;
  }

  async send<Method extends keyof Commands>(
    method: Method,
    params?: Commands[Method]['paramsType'][0],
    { ms = DEFAULT_DEADLINE_MS, label = `Chrome's answer to ${method}` } = {},
  ): Promise<Commands[Method]['returnType']> {
    if (this.closed) throw new LostTargetError(method, 'its target is closed.');
    this.beforeCommand?.(method, params);
    const answer = this.connection.call(method, params, this.id);
    return withDeadline(answer as Promise<Commands[Method]['returnType']>, { label, ms });
  }

  /** Returns the function that stops listening. */
  on<Name extends keyof Events>(
    name: Name,
    listener: (event: Events[Name][0]) => void,
  ): () => void {
    this.events.on(name, listener);
    return () => this.events.off(name, listener);
  }

  onClose(listener: () => void): () => void {
    this.events.once('close', listener);
    return () => this.events.off('close', listener);
  }

  child(sessionId: string): Session {
    return this.connection.session(sessionId);
  }
}

export class Connection {
  readonly browser: Session;
  private readonly transport: Transport;
  private readonly sessions = new Map<string, Session>();
  private readonly calls = new Map<number, Call>();
  private lastId = 0;

  constructor(transport: Transport) {
    this.transport = transport;
    this.browser = this.session('');
    transport.onMessage((text) => this.receive(JSON.parse(text) as Message));
    transport.onClose(() => this.endAll());
  }

  session(id: string): Session {
    const session = this.sessions.get(id) ?? new Session(this, id);
    this.sessions.set(id, session);
    return session;
  }

  call(method: string, params: unknown, sessionId: string): Promise<unknown> {
    const id = ++this.lastId;
    return new Promise((resolve, reject) => {
      this.calls.set(id, { method, sessionId, resolve, reject });
      this.transport.send(
        JSON.stringify({ id, method, params, sessionId: sessionId || undefined }),
      );
    });
  }

  close(): void {
    this.transport.close();
    this.endAll();
  }

  private receive({ id, sessionId = '', method, params, result, error }: Message): void {
    if (id !== undefined) {
      const call = this.calls.get(id);
      this.calls.delete(id);
      if (error) call?.reject(protocolError(call.method, error.message));
      else call?.resolve(result);
    } else if (method) {
      if (method === 'Target.detachedFromTarget' && params?.sessionId) this.end(params.sessionId);
      this.sessions.get(sessionId)?.events.emit(method, params);
    }
  }

  private endAll(): void {
    // The browser's session first, so that tabs can tell a lost Chrome from being closed.
    for (const id of this.sessions.keys()) this.end(id);
  }

  private end(sessionId: string): void {
    const session = this.sessions.get(sessionId);
    if (!session) return;
    this.sessions.delete(sessionId);
    session.closed = true;
    session.events.emit('close');
    session.events.removeAllListeners();
    for (const [id, call] of this.calls) {
      if (call.sessionId !== sessionId) continue;
      this.calls.delete(id);
      call.reject(new LostTargetError(call.method, 'its target is closed.'));
    }
  }
}
