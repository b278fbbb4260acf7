import type { TabPlace } from '@chaperone/core';
import { create } from 'zustand';
import { placeOf } from '../messages.ts';

export const isInDevTools = chrome.devtools !== undefined;

/** The tab that the panel is about: the one in front in its window or, in DevTools, the inspected one. */
export const useFrontTab = create<{ tab?: chrome.tabs.Tab }>(() => ({}));

async function frontTab(): Promise<chrome.tabs.Tab | undefined> {
  if (isInDevTools) return chrome.tabs.get(chrome.devtools.inspectedWindow.tabId);
  return (await chrome.tabs.query({ active: true, currentWindow: true }))[0];
}

export function followFrontTab(): void {
  const update = (): void => void frontTab().then((tab) => useFrontTab.setState({ tab }));
  chrome.tabs.onActivated.addListener(update);
  chrome.tabs.onUpdated.addListener((tabId) => {
    if (tabId === useFrontTab.getState().tab?.id) update();
  });
  update();
}

/** Asked afresh, because a tab's place changes when another is moved or closed. */
export async function currentPlaceOf(tabId: number | undefined): Promise<TabPlace | undefined> {
  return tabId === undefined ? undefined : placeOf(await chrome.tabs.get(tabId));
}
