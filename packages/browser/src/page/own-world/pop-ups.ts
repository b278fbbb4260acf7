// A pop-up's first request is guarded only round an action. Chrome blocks a pop-up that no click asked
// for, unless the person has exempted the site. In a run's tab, no site is exempt.
import { isArmed } from './host.ts';

function isUnprompted(target: string): boolean {
  const staysHere =
    ['_self', '_top', '_parent', window.name].includes(target) || Object.hasOwn(window, target);
  return isArmed() && !staysHere && !navigator.userActivation.isActive;
}

function opensUnprompted(element: unknown): boolean {
  const isLink = element instanceof HTMLAnchorElement && !element.hasAttribute('download');
  if (!isLink && !(element instanceof HTMLFormElement)) return false;
  const target = element.getAttribute('target') || document.querySelector('base')?.target;
  return isUnprompted(target || '_self');
}

function refuseUnprompted(prototype: object, method: string): void {
  const native = Reflect.get(prototype, method) as () => void;
  const guarded = new Proxy(native, {
    apply: (_, element: unknown) => (opensUnprompted(element) ? undefined : native.call(element)),
  });
  Reflect.set(prototype, method, guarded);
}

export function blockUnpromptedPopUps(): void {
  globalThis.open = new Proxy(open, {
    apply: (native, _, args: Parameters<typeof open>) =>
      isUnprompted(args[1] || '_blank') ? null : native(...args),
  });
  // Neither of these two raises an event that reaches the window.
  refuseUnprompted(HTMLAnchorElement.prototype, 'click');
  refuseUnprompted(HTMLFormElement.prototype, 'submit');
  const stop = (event: Event, kind: typeof HTMLElement): void => {
    if (event.composedPath().some((each) => each instanceof kind && opensUnprompted(each)))
      event.preventDefault();
  };
  addEventListener('click', (event) => stop(event, HTMLAnchorElement), true);
  addEventListener('submit', (event) => stop(event, HTMLFormElement), true);
}
