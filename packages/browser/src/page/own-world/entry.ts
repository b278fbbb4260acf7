// Runs in the page's own world, and in its workers, before any of their scripts. It holds what
// DevTools cannot. A page can see it and work round it, so nothing that it says is trusted.
import { isArmed } from './host.ts';
import { actAsSharedWorker, unshareWorkers } from './shared-workers.ts';
import { holdSocketMessages } from './sockets.ts';

export { answer, arm, disarm } from './host.ts';

const sentAgain = new Set<string>();

export function hideRedirect(url: string): void {
  const before = Object.getOwnPropertyDescriptor(Response.prototype, 'redirected');
  if (sentAgain.size === 0) {
    Object.defineProperty(Response.prototype, 'redirected', {
      get(this: Response) {
        return !sentAgain.has(this.url) && before?.get?.call(this) === true;
      },
    });
  }
  sentAgain.add(url);
}

/** Pop-ups are guarded only round an action. Chrome blocks the others too, unless a site is exempt. */
function blockUnpromptedPopUps(): void {
  globalThis.open = new Proxy(open, {
    apply(native, _, args: Parameters<typeof open>) {
      const [, target = ''] = args;
      const isPopUp = !['_self', '_top', '_parent'].includes(target) && !(target in frames);
      return isArmed() && isPopUp && !navigator.userActivation.isActive ? null : native(...args);
    },
  });
}

holdSocketMessages();
if ('document' in globalThis) {
  unshareWorkers();
  blockUnpromptedPopUps();
} else {
  actAsSharedWorker();
}
