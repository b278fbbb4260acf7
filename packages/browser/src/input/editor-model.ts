// The way to a code editor's own model, which lives in the page's world.
import { ChaperoneError, type FieldDocument } from '@chaperone/core';
import { z } from 'zod';
import { ignoreLostTarget, type Session } from '../cdp/connection.ts';
import type { ModelChange } from '../page/documents/editor-models.ts';
import modelsScript from '../page/documents/editor-models.ts?page-script';
import type { World } from '../tab/world.ts';
import type { PageElement } from './element.ts';

const FIND = `function (objects) { return ${modelsScript}.modelOf(this, objects); }`;
const USE = `function (change) { return ${modelsScript}.use(this, change); }`;
const SEARCH = 'chaperone-editor-search';

const Offset = z.number().int().min(0);
const State = z.object({
  text: z.string(),
  selection: z.tuple([Offset, Offset]),
  readOnly: z.boolean(),
});

/** Handles on the models found so far, by their element's id. They last as long as the world does. */
const found = new WeakMap<World, Map<string, string>>();

/** A bundled Monaco is linked from nowhere, so it is looked for among all the page's objects. */
async function allObjects(session: Session, objectId: string): Promise<string | undefined> {
  const { result } = await session.send('Runtime.callFunctionOn', {
    objectId,
    functionDeclaration: 'function () { return Object.prototype; }',
    objectGroup: SEARCH,
  });
  const { objects } = await session.send(
    'Runtime.queryObjects',
    { prototypeObjectId: result.objectId ?? '', objectGroup: SEARCH },
    { label: 'Finding the editor', ms: 30_000 },
  );
  return objects.objectId;
}

async function findModel(world: World, id: string): Promise<string | undefined> {
  const { session } = world;
  const { node } = await session.send('DOM.describeNode', {
    objectId: await world.handle('elementOf', id),
  });
  const { object } = await session.send('DOM.resolveNode', { backendNodeId: node.backendNodeId });
  const objectId = object.objectId ?? '';
  const look = async (among?: string): Promise<string | undefined> => {
    const call = { objectId, functionDeclaration: FIND, arguments: [{ objectId: among }] };
    const { result, exceptionDetails } = await session.send('Runtime.callFunctionOn', call);
    return exceptionDetails ? undefined : result.objectId;
  };
  try {
    return (await look()) ?? (await look(await allObjects(session, objectId)));
  } finally {
    void session
      .send('Runtime.releaseObjectGroup', { objectGroup: SEARCH })
      .catch(ignoreLostTarget);
  }
}

/** Makes a change, if there is one, and reads the editor. */
export async function askEditorModel(
  editor: PageElement,
  change?: ModelChange,
): Promise<FieldDocument> {
  const world = await editor.world();
  const models = found.get(world) ?? new Map<string, string>();
  found.set(world, models);
  const objectId = models.get(editor.id) ?? (await findModel(world, editor.id));
  const call = { objectId, functionDeclaration: USE, arguments: [{ value: change }] };
  const answer = objectId
    ? await world.session.send('Runtime.callFunctionOn', { ...call, returnByValue: true })
    : undefined;
  const state = State.safeParse(answer?.result.value).data;
  if (!objectId || !state) {
    // Monaco replaces its element when it is given another file. If so, this rejects as stale.
    await editor.facts();
    throw new ChaperoneError(
      'failed',
      `The editor ${editor.ref} does not give its text, so it cannot be read or changed safely. Hand the tab to the person.`,
    );
  }
  models.set(editor.id, objectId);
  if (state.readOnly && change?.text !== undefined)
    throw new ChaperoneError('failed', `${editor.ref} is read-only, so nothing was changed.`);
  const [start, end] = state.selection;
  return { kind: 'code', text: state.text, marks: [], selection: { start, end } };
}
