import { createHash } from 'node:crypto';
import { markSafe, type Safe, type Screenshot } from '@chaperone/core';
import { LRUCache } from 'lru-cache';

// Far more than any request carries, and small enough to hold for the life of the process.
const REMEMBERED_IMAGES = 4096;
const sealed = new LRUCache<string, true>({ max: REMEMBERED_IMAGES });

function fingerprint(base64: string): string {
  return createHash('sha256').update(base64).digest('base64');
}

/** Vouches for a screenshot that has been painted over. The gate lets no other image out. */
export function sealImage(screenshot: Screenshot): Safe<Screenshot> {
  sealed.set(fingerprint(screenshot.base64), true);
  return markSafe(screenshot);
}

export function isSealedImage(base64: string): boolean {
  return sealed.get(fingerprint(base64)) ?? false;
}
