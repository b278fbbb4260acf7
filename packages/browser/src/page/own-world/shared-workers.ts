// A shared worker serves the person's own tabs too, so its requests cannot be held for one of them.
// In a run's tab, a page that asks for one gets a worker of its own that is started in the same way.
import { isArmed } from './host.ts';

const MARK = 'chaperone-shared:';

export function unshareWorkers(): void {
  const workers = new Map<string, Worker>();
  globalThis.SharedWorker = new Proxy(SharedWorker, {
    construct(Native, [url, given]: ConstructorParameters<typeof SharedWorker>) {
      if (!isArmed()) return new Native(url, given);
      const options = typeof given === 'string' ? { name: given } : given;
      const name = MARK + (options?.name ?? '');
      const key = `${name} ${String(url)}`;
      const worker = workers.get(key) ?? new Worker(url, { ...options, name });
      workers.set(key, worker);
      const { port1, port2 } = new MessageChannel();
      worker.postMessage(MARK, [port2]);
      return Object.assign(worker, { port: port1 });
    },
  });
}

/** In such a worker, turns each port that arrives into the `connect` event that its script expects. */
export function actAsSharedWorker(): void {
  const name: unknown = Reflect.get(globalThis, 'name');
  if (typeof name !== 'string' || !name.startsWith(MARK)) return;
  Object.defineProperty(globalThis, 'name', { value: name.slice(MARK.length) });
  Object.assign(globalThis, { onconnect: null, SharedWorkerGlobalScope: globalThis.constructor });
  globalThis.addEventListener('message', (message) => {
    message.stopImmediatePropagation();
    const connect = new MessageEvent('connect', {
      ports: [...message.ports],
      source: message.ports[0],
    });
    const handler: unknown = Reflect.get(globalThis, 'onconnect');
    if (typeof handler === 'function') handler.call(globalThis, connect);
    globalThis.dispatchEvent(connect);
  });
}
