import {
  capturePage,
  ignoreUnanswered,
  TabGoneError,
  type CaptureOptions,
  type PageDialog,
  type Tab,
} from '@chaperone/browser';
import {
  ChaperoneError,
  faultOf,
  intersect,
  outward,
  type Capture,
  type FieldFacts,
  type Look,
  type Masker,
  type Perceiver,
  type Raw,
  type Rect,
  type Safe,
} from '@chaperone/core';
import {
  heldContent,
  lookAt,
  lookWithout,
  MaskedPage,
  safe,
  shorten,
  wideMap,
  type HeldField,
} from '@chaperone/privacy';
import { LRUCache } from 'lru-cache';
import { Readings } from './documents/readings.ts';
import { MapThenScreenshot } from './map-then-screenshot.ts';
import { PassedMessages } from './passed-messages.ts';

export interface ViewOptions extends CaptureOptions {
  badges?: boolean;
  /** The map also has what is out of view and in closed menus, as far as there is room. */
  wide?: boolean | undefined;
  /** The part of the viewport that the screenshot is cut to. */
  crop?: Rect | undefined;
}

/** In viewport heights. Masking more than this would hold up each step. */
const MOST_PAGES_OF_A_WIDE_MAP = 8;
const RECENT_MS = 300;
const LONGEST_DIALOG = 2000;
/** In passages. A shorter page is quickly read again. */
const LONG_READING = 3000;

const stateOf = (tab: Tab): string => [tab.documentId, tab.url, tab.actedAt].join();

/** Everything that a session reads from a tab passes through here, and comes out masked. */
export class Viewer {
  /** By ref. */
  readonly held = new Map<string, HeldField>();
  /** What the model has read or written of each field's document, by ref. */
  readonly readings = new Readings();
  /** Of the pages that loaded and were read, and of the redirects to them. Raw. */
  readonly addressesRead = new Set<string>();
  /** The tabs that have not been read since a step that left out its report. */
  readonly putOff = new WeakSet<Tab>();
  /** The refs in the last page map that came with a step. */
  lastShown: ReadonlySet<string> = new Set();
  readonly perceiver: Perceiver;
  readonly messages: PassedMessages;
  private readonly masker: Masker;
  private readonly pairs = new MapThenScreenshot();
  private readonly views = new LRUCache<string, MaskedPage>({ max: 1, ttl: RECENT_MS });
  private readonly longReadings = new LRUCache<string, Raw<Capture>>({
    max: 1,
    ttl: 120_000,
    ttlAutopurge: true,
  });

  constructor(masker: Masker, perceiver: Perceiver) {
    this.masker = masker;
    this.perceiver = perceiver;
    this.messages = new PassedMessages(masker);
  }

  async page(tab: Tab, options: CaptureOptions): Promise<MaskedPage> {
    return this.mask(await this.capture(tab, options), options.signal);
  }

  /** What is in view, for the page map. */
  view(tab: Tab, options: CaptureOptions): Promise<MaskedPage> {
    return this.pairs.map((keepsPixels) => this.page(tab, { ...options, keepsPixels }));
  }

  screenshot(tab: Tab, options: ViewOptions): Promise<Look> {
    const followsMap = this.pairs.screenshot();
    return this.look(tab, {
      ...options,
      screenshot: true,
      pixelsOnly: !options.badges,
      followsMap,
    });
  }

  /** A field keeps its content when it gets another ref, so what was held stays held. */
  followRefs(tab: Tab): void {
    for (const [earlier, later] of tab.refs.takeSuccessions()) {
      const held = this.held.get(earlier);
      if (held) this.held.set(later, held);
    }
  }

  private async capture(tab: Tab, options: CaptureOptions): Promise<Raw<Capture>> {
    let detecting: Promise<unknown> | undefined;
    // This only fills the cache. Masking meets any failure again, and reports it.
    const onText: CaptureOptions['onText'] = (passages) => {
      detecting = Promise.allSettled([this.masker.detectAhead(passages, options.signal)]);
    };
    const capture = await capturePage(tab, { ...options, onText });
    await detecting;
    this.putOff.delete(tab);
    this.followRefs(tab);
    this.noteArrival(tab);
    return capture;
  }

  noteArrival(tab: Tab): void {
    this.messages.watch(tab);
    if (!tab.frames.main.failed && !tab.arrival.errorAt(tab.url))
      for (const url of [...tab.arrival.addresses, tab.url]) this.addressesRead.add(url);
  }

  keepView(tab: Tab, view: MaskedPage): void {
    this.views.set(stateOf(tab), view);
  }

  /** The view that was kept a moment ago, if nothing has been done to the tab since. */
  recentView(tab: Tab): MaskedPage | undefined {
    return this.views.get(stateOf(tab));
  }

  /**
   * The whole document. Where a call `continues` a long result, it gets the reading that the first
   * page came from, so that no row is lost or repeated between pages.
   */
  async document(
    tab: Tab,
    { continues = false, signal }: { continues?: boolean; signal: AbortSignal | undefined },
  ): Promise<MaskedPage> {
    const state = stateOf(tab);
    const kept = continues ? this.longReadings.get(state) : undefined;
    const capture = kept ?? (await this.capture(tab, { scope: 'document', signal }));
    if (capture.passages.length > LONG_READING) this.longReadings.set(state, capture);
    else this.longReadings.clear();
    return this.mask(capture, signal);
  }

  mask(capture: Raw<Capture>, signal: AbortSignal | undefined): Promise<MaskedPage> {
    return MaskedPage.of(capture, this.masker, { held: this.held, signal });
  }

  async look(tab: Tab, options: ViewOptions): Promise<Look> {
    return this.lookAt(await this.page(tab, options), options);
  }

  lookAt(page: MaskedPage, { signal, badges, crop: wanted }: ViewOptions): Promise<Look> {
    const crop = wanted && intersect(outward(wanted), { x: 0, y: 0, ...page.capture.viewport });
    return lookAt(
      page,
      { masker: this.masker, perceiver: this.perceiver, signal },
      { badges, crop },
    );
  }

  /** As `look`, but a page that cannot be read gives a look that says why, and what to do. */
  async lookOrWhyNot(tab: Tab, options: ViewOptions): Promise<Look> {
    let capture: Raw<Capture>;
    try {
      capture = await this.capture(tab, options);
    } catch (error) {
      if (
        !(error instanceof ChaperoneError) ||
        error instanceof TabGoneError ||
        faultOf(error) === 'stopped'
      )
        throw error;
      const why = tab.dialog
        ? await this.dialog(tab.dialog)
        : await this.masker.mask(error.message);
      return lookWithout(await this.address(tab.url), why, this.masker);
    }
    const view = await this.mask(capture, options.signal);
    const look = await this.lookAt(view, options);
    const { above, below } = capture.pages;
    if (!options.wide || above + below > MOST_PAGES_OF_A_WIDE_MAP) return look;
    const whole = await this.page(tab, { scope: 'document', signal: options.signal }).catch(
      ignoreUnanswered,
    );
    const isSamePage = whole?.capture.url === capture.url;
    return { ...look, pageMap: (isSamePage && wideMap(view, whole)) || look.pageMap };
  }

  async address(url: string): Promise<Safe> {
    const [masked] = await this.masker.maskPassages([
      { text: url, url, echoed: true, context: { isUrl: true } },
    ]);
    return masked?.excerpt() ?? safe``;
  }

  async dialog({ type, message, url }: PageDialog): Promise<Safe> {
    const text = shorten(await this.masker.mask(message, { url }), LONGEST_DIALOG);
    const what =
      type === 'beforeunload'
        ? safe`leave-page dialog open.`
        : safe`${type} dialog open: "${text}"`;
    return safe`The page has ${type === 'alert' ? 'an' : 'a'} ${what} Answer it with the dialog tool.`;
  }

  /** Text as it would read in a field, where the field's meaning decides what is masked. */
  async inField(field: FieldFacts, text: string, url: string): Promise<Safe> {
    const { label, type, autocomplete, hints, group } = field;
    const context = { label, group, field: { type, autocomplete, hints } };
    const [masked] = await this.masker.maskPassages([{ text, url, echoed: true, context }]);
    return masked?.excerpt() ?? safe``;
  }

  /** What a field holds, as the page map would show it. */
  async content(field: FieldFacts, url: string): Promise<Safe> {
    const held = this.held.get(field.ref);
    return held && field.value
      ? heldContent(held, field.value)
      : this.inField(field, field.value, url);
  }
}
