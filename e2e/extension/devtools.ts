import { expect } from 'vitest';
import { evaluateIn, sendTo } from '../rig/devtools.ts';
import { PANEL_URL, type BrowserWithExtension } from './rig.ts';

/** Opens DevTools on a tab. Playwright does not drive that window, so this speaks the protocol. */
export async function openDevTools({ chromium }: BrowserWithExtension, tabId: string) {
  const toBrowser = (method: string, params = {}) => sendTo(chromium, 'browser', method, params);
  const { targetId } = await toBrowser('Target.openDevTools', { targetId: tabId });
  const inDevTools = (code: string) =>
    evaluateIn(
      chromium,
      targetId,
      `(async () => {
        const { InspectorView } = await import('./ui/legacy/legacy.js');
        const { TargetManager } = await import('./core/sdk/sdk.js');
        const view = InspectorView.InspectorView.instance();
        const ours = view.tabbedPane.tabIds().find((id) => id.includes('Chaperone'));
        ${code}
      })()`,
    );
  const panelFrame = async () =>
    (await toBrowser('Target.getTargets')).targetInfos.find(
      ({ type, url }: any) => type === 'iframe' && url === PANEL_URL,
    )?.targetId;
  const inPanel = async (expression: string) =>
    evaluateIn(chromium, await panelFrame(), expression);
  await expect
    .poll(() => evaluateIn(chromium, targetId, 'document.querySelector(".root-view") !== null'))
    .toBe(true);
  await expect.poll(() => inDevTools('return ours')).toBeTruthy();

  return {
    inPanel,
    /** Selects an element in Elements, and goes to our panel. */
    async inspect(selector: string) {
      const expression = `inspect(document.querySelector('${selector}'))`;
      await inDevTools(`await TargetManager.TargetManager.instance().primaryPageTarget().runtimeAgent()
        .invoke_evaluate(${JSON.stringify({ expression, includeCommandLineAPI: true })})`);
      const selected = `return (await view.panel('elements')).selectedDOMNode()?.simpleSelector()`;
      await expect.poll(() => inDevTools(selected)).toContain(selector);
      await inDevTools('await view.showPanel(ours)');
    },
    async type(text: string) {
      // The panel may open on the tab's last run.
      const toTaskBox = `[...document.querySelectorAll('button')]
          .find((button) => (button.ariaLabel ?? button.innerText).trim() === 'New task')?.click();
        document.querySelector('[aria-label=Start]') !== null`;
      await expect.poll(() => inPanel(toTaskBox)).toBe(true);
      await inPanel(`document.querySelector('textarea').focus();
        document.execCommand('insertText', false, ${JSON.stringify(text)})`);
      await inPanel(`document.querySelector('[aria-label=Start]').click()`);
    },
    close: () => toBrowser('Target.closeTarget', { targetId }),
  };
}
