import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import type { EngineEvent, Safe } from '@chaperone/core';
import { linesOf, safe, shorten } from '@chaperone/privacy';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '@chaperone/runs/files';
import { createStream, type RotatingFileStream } from 'rotating-file-stream';
import { diagnosticLogOf } from './home.ts';

const ROTATION = { size: '1M', rotate: 2 } as const;
const LONGEST_REASON = 300;

/** What a person can attach to a report of a fault. It takes only masked text, and no run depends on it. */
export class DiagnosticLog {
  readonly #file: string;
  #stream: RotatingFileStream | undefined;

  constructor(home: string) {
    this.#file = diagnosticLogOf(home);
  }

  write(text: Safe, runId?: string): void {
    const line = { version: 1, time: new Date().toISOString(), pid: process.pid, runId, text };
    this.#open()?.write(`${JSON.stringify(line)}\n`);
  }

  /** Logs how runs and Chrome fare, and why a run failed. */
  note(event: EngineEvent): void {
    if (event.type === 'chrome.changed') {
      const { status } = event;
      this.write(
        safe`Chrome: ${status.state}${'problem' in status && status.problem ? ', after a fault' : ''}`,
      );
    }
    if (event.type !== 'run.entry') return;
    const { entry, runId } = event;
    if (entry.type === 'step' && entry.step.outcome?.fault) {
      const { number, tool, outcome } = entry.step;
      this.write(safe`Step ${number}, ${tool}: ${outcome.fault ?? 'failed'}`, runId);
    }
    if (entry.type !== 'end') return;
    const reason = entry.status === 'failed' && linesOf(entry.answer).at(-1);
    this.write(
      safe`Run ended: ${entry.status}. ${reason ? shorten(reason, LONGEST_REASON) : ''}`,
      runId,
    );
  }

  async close(): Promise<void> {
    const stream = this.#stream;
    this.#stream = undefined;
    if (stream) await Promise.allSettled([once(stream.end(), 'finish')]);
  }

  #open(): RotatingFileStream | undefined {
    if (this.#stream) return this.#stream;
    const { dir, base } = path.parse(this.#file);
    try {
      mkdirSync(dir, { recursive: true, mode: PRIVATE_FOLDER });
    } catch {
      // A data folder that cannot be written is reported by whatever needs it.
      return undefined;
    }
    const stream = createStream(base, { ...ROTATION, path: dir, mode: PRIVATE_FILE });
    // The next line tries afresh, since a full disk may have room again by then.
    stream.on('error', () => (this.#stream = undefined));
    return (this.#stream = stream);
  }
}
