// The thread on which a model's code runs, in QuickJS. The code can reach one function, which passes
// text to the host and back.
import { parentPort, workerData } from 'node:worker_threads';
import bundled from '@jitl/quickjs-singlefile-cjs-release-sync';
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSDeferredPromise,
} from 'quickjs-emscripten-core';

/** Each is followed by a wait, so the time until it was spent on computing. */
export type SandboxMessage =
  | { type: 'started' }
  | { type: 'ask'; text: string }
  | { type: 'done'; text: string }
  | { type: 'failed'; text: string }
  | { type: 'out-of-memory' };

// Its types describe an ES module, and it is a CommonJS one.
const { default: variant } = bundled as unknown as { default: typeof bundled };

const PAGE_BYTES = 65_536;
const FIRST_PAGES = 256;
// The allocator asks for plenty first, and then for less.
const TRIES_TO_GROW = 3;
const STACK_BYTES = 256 * 1024;

const tell = (message: SandboxMessage): void => parentPort?.postMessage(message);
const nextAnswer = (): Promise<string> =>
  new Promise((resolve) => parentPort?.once('message', resolve));

async function run(memoryBytes: number): Promise<SandboxMessage> {
  // QuickJS's own memory limit does not hold, and that of WebAssembly does.
  const maximum = memoryBytes / PAGE_BYTES;
  const wasmMemory = new WebAssembly.Memory({ initial: FIRST_PAGES, maximum });
  const grow = wasmMemory.grow.bind(wasmMemory);
  let refusals = 0;
  wasmMemory.grow = (pages) => {
    try {
      const before = grow(pages);
      refusals = 0;
      return before;
    } catch (error) {
      // Told from here, because the code could catch the failure and go on.
      if (++refusals === TRIES_TO_GROW) tell({ type: 'out-of-memory' });
      throw error;
    }
  };
  const quickJs = await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory }));
  const runtime = quickJs.newRuntime({ maxStackSizeBytes: STACK_BYTES });
  const vm = runtime.newContext();
  const questions: { text: string; answer: QuickJSDeferredPromise }[] = [];
  const ask = vm.newFunction('ask', (text) => {
    const answer = vm.newPromise();
    questions.push({ text: vm.getString(text), answer });
    return answer.handle;
  });

  tell({ type: 'started' });
  // The script's value is a function. It gets `ask`, and resolves with text.
  const script = await nextAnswer();
  try {
    const main = vm.unwrapResult(vm.evalCode(script, 'batch'));
    const outcome = vm.unwrapResult(vm.callFunction(main, vm.undefined, ask));
    // One question at a time, so that no step starts after an earlier one has ended the code.
    for (;;) {
      runtime.executePendingJobs();
      const state = vm.getPromiseState(outcome);
      if (state.type === 'fulfilled') return { type: 'done', text: vm.getString(state.value) };
      if (state.type === 'rejected') return { type: 'failed', text: vm.getString(state.error) };
      const question = questions.shift();
      if (!question)
        return { type: 'failed', text: 'The code waits for something that never comes.' };
      tell({ type: 'ask', text: question.text });
      vm.newString(await nextAnswer()).consume(question.answer.resolve);
    }
  } catch (error) {
    return { type: 'failed', text: String(error) };
  }
}

void run(workerData as number).then(tell);
