import { attachChrome, type Chrome } from '@chaperone/browser';
import type { Perceiver } from '@chaperone/core';
import { createPerceiver, defaultModelsFolder } from '@chaperone/perception';
import { startChromium, type TestChromium } from '../e2e/rig/chromium.ts';
import { startSite, type TestSite } from '../e2e/rig/site.ts';
import { type Driver, openDriver } from '../e2e/rig/tools.ts';

interface Stage {
  chromium: TestChromium;
  chrome: Chrome;
  site: TestSite;
  perceiver: Perceiver;
}

/** Runs a benchmark against a real Chromium, with every detector loaded. */
export async function withChrome(work: (stage: Stage) => Promise<void>): Promise<void> {
  const [chromium, site] = await Promise.all([startChromium(), startSite()]);
  const perceiver = createPerceiver({ modelsFolder: defaultModelsFolder() });
  try {
    console.log(await perceiver.status());
    const chrome = await attachChrome(
      { way: 'endpoint', url: chromium.endpoint },
      { dedicatedProfile: '' },
    );
    await work({ chromium, chrome, site, perceiver });
    await chrome.close();
  } finally {
    await Promise.all([chromium.stop(), site.stop(), perceiver.close()]);
  }
}

/** Each `open` is a new session, which knows no values. */
export function withLooks(
  work: (site: TestSite, open: (path: string) => Promise<Driver>) => Promise<void>,
): Promise<void> {
  return withChrome(({ chrome, site, perceiver }) => {
    let driver: Driver | undefined;
    return work(site, async (path) => {
      await driver?.session.close();
      driver = openDriver(chrome, perceiver);
      await driver.call('navigate', { url: site.url(path) });
      return driver;
    });
  });
}
