import type { Protocol } from 'devtools-protocol';
import { ignoreUnanswered, ProtocolError, type Session } from '../cdp/connection.ts';
import { World } from './world.ts';

export class Frame {
  readonly id: string;
  parent: Frame | undefined;
  session: Session;
  url = 'about:blank';
  /** It shows Chrome's error page, and `url` is what failed to load. */
  failed = false;
  mimeType = '';
  /** Goes up with each new document, and when the frame goes. */
  generation = 0;
  /** Refs by the ids of this document's script. */
  readonly refs = new Map<string, string>();
  private installing: Promise<World> | undefined;
  /** Its `<iframe>`, once `owner` has been asked. */
  ownerNode: number | undefined;

  constructor(id: string, session: Session) {
    this.id = id;
    this.session = session;
  }

  /** The address that its content belongs to: blank and inline frames belong to their parent. */
  get sourceUrl(): string {
    return /^(about|data|blob):|^:?$/.test(this.url) && this.parent
      ? this.parent.sourceUrl
      : this.url.replace(/^blob:(?=http)/, '');
  }

  /** The outermost frame of its session, whose viewport DevTools measures from. */
  get sessionRoot(): Frame {
    return this.parent?.session === this.session ? this.parent.sessionRoot : this;
  }

  async world(): Promise<World> {
    const { generation } = this;
    const installing = (this.installing ??= World.create(this.session, this.id));
    try {
      const world = await installing;
      if (generation !== this.generation)
        throw new ProtocolError('a call', 'the page was replaced.');
      return world;
    } catch (error) {
      if (this.installing === installing) this.installing = undefined;
      throw error;
    }
  }

  /** Its `<iframe>`, which the parent's script is told of the first time. */
  async owner(parent: Frame): Promise<number> {
    this.ownerNode ??= (
      await parent.session.send('DOM.getFrameOwner', { frameId: this.id })
    ).backendNodeId;
    const world = await parent.world();
    if (!world.learned.has(this.ownerNode)) {
      await world.teach('learnFrameOwner', this.ownerNode, this.id);
      world.learned.add(this.ownerNode);
    }
    return this.ownerNode;
  }

  /** The script and its ids live on. Only the handle on it is taken again. */
  forgetWorld(): void {
    this.installing = undefined;
  }

  forgetDocument(): void {
    this.generation++;
    this.forgetWorld();
    this.refs.clear();
  }
}

/** A tab's frames, across all the processes that they live in. */
export class Frames {
  readonly main: Frame;
  private readonly byId = new Map<string, Frame>();
  private readonly navigatedIn = new WeakMap<Frame, Session>();

  constructor(targetId: string, session: Session) {
    this.main = new Frame(targetId, session);
    this.byId.set(targetId, this.main);
  }

  get(id: string | undefined): Frame | undefined {
    return id === undefined ? undefined : this.byId.get(id);
  }

  all(): Frame[] {
    return [...this.byId.values()];
  }

  childrenOf(parent: Frame): Frame[] {
    return this.all().filter((frame) => frame.parent === parent);
  }

  /** Tells a frame's script which of its elements holds which frame. Returns those frames. */
  async introduceChildren(parent: Frame): Promise<Frame[]> {
    const children = this.childrenOf(parent);
    await Promise.all(children.map((child) => child.owner(parent).catch(ignoreUnanswered)));
    return children;
  }

  async follow(session: Session): Promise<void> {
    session.on('Page.frameAttached', ({ frameId, parentFrameId }) =>
      this.place(frameId, parentFrameId, session),
    );
    session.on('Page.frameNavigated', (event) => {
      const frame = this.record(event.frame, session);
      frame.forgetDocument();
      this.navigatedIn.set(frame, session);
      // Children of the document before. Those in other processes go when their session does.
      for (const child of this.childrenOf(frame)) if (child.session === session) this.remove(child);
    });
    session.on('Page.navigatedWithinDocument', ({ frameId, url }) => {
      const frame = this.get(frameId);
      if (frame) frame.url = url;
    });
    session.on('Page.frameDetached', ({ frameId, reason }) => {
      // A swap moves the frame to another process, whose session takes it over.
      if (reason !== 'swap') this.remove(this.get(frameId));
    });
    session.onClose(() => {
      for (const frame of this.all()) if (frame.session === session) this.remove(frame);
    });
    await Promise.all([session.send('Page.enable'), this.refresh(session)]);
  }

  async refresh(session: Session): Promise<void> {
    const addTree = ({ frame, childFrames = [] }: Protocol.Page.FrameTree): void => {
      // An event can overtake this answer, and is then the newer of the two.
      const known = this.get(frame.id);
      if (!known || this.navigatedIn.get(known) !== session) this.record(frame, session);
      childFrames.forEach(addTree);
    };
    addTree((await session.send('Page.getFrameTree')).frameTree);
  }

  private place(id: string, parentId: string | undefined, session: Session): Frame {
    const frame = this.get(id) ?? new Frame(id, session);
    this.byId.set(id, frame);
    frame.parent = this.get(parentId) ?? frame.parent;
    if (frame.session !== session) frame.forgetDocument();
    frame.session = session;
    return frame;
  }

  private record(described: Protocol.Page.Frame, session: Session): Frame {
    const frame = this.place(described.id, described.parentId, session);
    const url = described.unreachableUrl ?? described.url + (described.urlFragment ?? '');
    frame.url = url.length > 1 ? url : 'about:blank';
    frame.mimeType = described.mimeType;
    frame.failed = described.unreachableUrl !== undefined;
    return frame;
  }

  private remove(frame: Frame | undefined): void {
    if (!frame) return;
    frame.forgetDocument();
    for (const child of this.childrenOf(frame)) this.remove(child);
    if (frame !== this.main) this.byId.delete(frame.id);
  }
}
