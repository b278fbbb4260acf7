import { Notification, shell, type BrowserWindow } from 'electron';

export interface News {
  /** Never a real value, here or in the body: the system shows notifications on the lock screen. */
  title: string;
  body?: string;
  /** A run waits on it. */
  isUrgent?: boolean;
  onClick(): void;
}

/** Shows a system notification unless the window has the focus. Gives the way to take it back. */
export type Notify = (news: News) => () => void;

const MOST_HELD = 50;

/** Linux desktops read a body as markup, and a page could put a link or a picture in one. */
const withoutMarkup = (text: string): string => text.replaceAll('<', '‹').replaceAll('>', '›');

/** For a desktop with no notifications, and for macOS, which refuses those of an unsigned app. */
function signalOtherwise(window: BrowserWindow, { isUrgent }: News): void {
  if (window.isDestroyed()) return;
  if (isUrgent) shell.beep();
  // A window that was closed to the tray has no button to flash. It comes back without taking the keyboard.
  if (isUrgent && !window.isVisible()) window.showInactive();
  window.flashFrame(true);
}

export function createNotifier(window: BrowserWindow, icon: string): Notify {
  // One that has been garbage-collected no longer hears its click.
  let held: Notification[] = [];
  window.on('focus', () => window.flashFrame(false));
  return (news) => {
    // A window that has just been hidden still has the focus for a moment.
    const isWatched = !window.isDestroyed() && window.isVisible() && window.isFocused();
    if (isWatched) return () => {};
    if (!Notification.isSupported()) {
      signalOtherwise(window, news);
      return () => {};
    }
    const { title, body = '' } = news;
    const notification = new Notification({ title, body: withoutMarkup(body), icon });
    held = [...held.slice(1 - MOST_HELD), notification];
    notification.on('failed', () => signalOtherwise(window, news));
    notification.on('click', () => news.onClick()).show();
    return () => notification.close();
  };
}
