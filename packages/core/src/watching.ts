import type { MaskedWrite } from './actions.ts';
import type { Safe } from './brands.ts';
import type { Fault } from './errors.ts';
import type { Point, Rect, Size } from './geometry.ts';
import type { Look } from './masking.ts';

/** An unmasked frame of the tab, for the person's own screen. Never stored. */
export interface LiveFrame {
  jpegBase64: string;
  /** In CSS pixels, as regions and targets are. */
  viewport: Size;
  scroll: Point;
}

/** Someone who is shown a tab's frames. */
export interface FrameViewer {
  /** In pixels of their screen. A wider frame would cost more and show no more. */
  width: number;
  show(frame: LiveFrame): void;
}

export interface Step {
  /** Counts from 1 within a run. */
  number: number;
  tool: Safe;
  input: Safe<Record<string, unknown>>;
  /** For a timeline: `Click “Pay $84.10”`. */
  summary: Safe;
  /** Absent while the step is under way. */
  outcome?: {
    text: Safe;
    fault?: Fault;
    /** It was cut off, or failed, after the site may have got it. */
    uncertain?: boolean;
    /** The person said no on its card. */
    denied?: boolean;
  };
}

/** Whoever follows a run: the live view, the history, a terminal. */
export interface Watcher {
  /** Called when a step starts, and again with the same number whenever more is known. */
  step(step: Step): void;
  /** Called when a write leaves or is held back, and again with the same number when it is answered. */
  write?(write: MaskedWrite): void;
  /** The action waits for this, so that the ghost cursor can arrive first. */
  aim(target: { bounds: Rect; point: Point }, signal?: AbortSignal): Promise<void>;
  /** Whether someone sees the boxes of a look that has no screenshot. Measuring them takes time. */
  showsBoxes(): boolean;
  /** How long a cursor in the Chrome tab itself takes to the target. With 0, none is drawn. */
  glideInTabMs?(): number;
  look(look: Look): void;
}
