import type { MenuChoice } from '../messages.ts';

const TITLES: Record<MenuChoice['action'], string> = {
  ask: 'Ask about “%s”',
  mask: 'Always mask “%s”',
};

/** Each choice opens the panel, which carries it out and says how that went. */
export function offerContextMenu(onChoice: (windowId: number, choice: MenuChoice) => void): void {
  chrome.runtime.onInstalled.addListener(() => {
    const documentUrlPatterns = ['http://*/*', 'https://*/*'];
    for (const [id, title] of Object.entries(TITLES))
      chrome.contextMenus.create({ id, title, contexts: ['selection'], documentUrlPatterns });
  });
  chrome.contextMenus.onClicked.addListener(({ menuItemId, selectionText }, tab) => {
    if (!tab || !selectionText) return;
    // At once, while Chrome still counts this as the person's own gesture.
    chrome.sidePanel.open({ windowId: tab.windowId }).catch(console.warn);
    onChoice(tab.windowId, { action: menuItemId as MenuChoice['action'], text: selectionText });
  });
}
