import { createBirpc, type BirpcReturn } from 'birpc';
import type { ParentChannel } from './channel.ts';
import {
  ChaperoneError,
  detailOf,
  faultOf,
  messageOf,
  type Fault,
  type FaultDetail,
} from './errors.ts';

/** The other end's functions. `$close(error)` rejects the calls that still wait. */
export type Rpc<Remote extends object> = BirpcReturn<Remote, object>;

/** birpc keeps a failure under `e`. An error loses its class between processes, so it travels as a value. */
type Message<Failure> = { e?: Failure };

/**
 * Requests and replies over a channel, in both directions. A call has no deadline of its own, and a
 * failure arrives as a `ChaperoneError` with the fault that it had.
 */
export function connectRpc<Remote extends object>(
  channel: ParentChannel,
  local: object = {},
): Rpc<Remote> {
  return createBirpc<Remote, object>(local, {
    post: (message) => channel.post(message),
    on: (listener) => channel.onMessage(listener),
    timeout: -1,
    resolver: (name, found) => (Object.hasOwn(local, name) ? found : undefined),
    serialize: ({ e, ...message }: Message<unknown>) =>
      e
        ? { ...message, e: { fault: faultOf(e), message: messageOf(e), detail: detailOf(e) } }
        : message,
    deserialize: ({
      e,
      ...message
    }: Message<{ fault: Fault; message: string; detail?: FaultDetail }>) =>
      e ? { ...message, e: new ChaperoneError(e.fault, e.message, { detail: e.detail }) } : message,
  });
}
