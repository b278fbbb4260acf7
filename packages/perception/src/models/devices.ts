import { existsSync } from 'node:fs';

/** A model loaded on one device. */
export interface Runner<Input, Output> {
  run(input: Input): Promise<Output>;
  release(): Promise<void>;
}

export interface Trial<Input, Output> {
  /** From the smallest up, so that a device which crawls is dropped before it has cost much. */
  inputs: Input[];
  agree(a: Output, b: Output): boolean;
}

const NAMES: Record<string, string> = {
  cpu: 'CPU',
  dml: 'DirectML',
  coreml: 'CoreML',
  cuda: 'CUDA',
  webgpu: 'WebGPU',
};
const HOPELESS = { times: 5, ms: 50 };

/** ONNX Runtime's providers that are worth a trial on this machine. */
export function likelyDevices(): string[] {
  const { CHAPERONE_DEVICE, VK_ICD_FILENAMES } = process.env;
  if (CHAPERONE_DEVICE) return CHAPERONE_DEVICE === 'cpu' ? [] : [CHAPERONE_DEVICE];
  if (process.platform === 'darwin') return ['coreml', 'webgpu'];
  const hasNvidia = existsSync('/dev/nvidia0');
  const hasVulkan = hasNvidia || existsSync('/dev/dri') || VK_ICD_FILENAMES !== undefined;
  return [...(hasNvidia ? ['cuda'] : []), ...(hasVulkan ? ['webgpu'] : [])];
}

/** The second run counts: the first compiles kernels. */
async function timed<I, O>(runner: Runner<I, O>, input: I): Promise<{ ms: number; output: O }> {
  await runner.run(input);
  const started = performance.now();
  const output = await runner.run(input);
  return { ms: performance.now() - started, output };
}

/** Runs a model on the CPU, or on a device that has proved both right and faster. */
export class FastestDevice<Input, Output> {
  readonly #cpu: Runner<Input, Output>;
  #chosen: { name: string; runner: Runner<Input, Output> } | undefined;
  readonly #notes: string[] = [];

  constructor(cpu: Runner<Input, Output>) {
    this.#cpu = cpu;
  }

  /** The device in use, and why the others are not. */
  describe(): string {
    const name = this.#chosen?.name ?? 'CPU';
    return this.#notes.length > 0 ? `${name} (${this.#notes.join('; ')})` : name;
  }

  async run(input: Input): Promise<Output> {
    const chosen = this.#chosen;
    try {
      if (chosen) return await chosen.runner.run(input);
    } catch {
      // Its message could quote the input.
      this.#notes.push(`${chosen?.name} failed in use`);
      this.#chosen = undefined;
    }
    return this.#cpu.run(input);
  }

  async tryDevice(
    device: string,
    open: () => Promise<Runner<Input, Output>>,
    trial: Trial<Input, Output>,
  ): Promise<void> {
    const name = NAMES[device] ?? device;
    let runner: Runner<Input, Output> | undefined;
    let fault: string | undefined;
    try {
      runner = await open();
      fault = await this.#faultOf(runner, trial);
    } catch {
      // The runtime's message is a line of C++ source, and no driver is the usual cause.
      fault = 'did not start';
    }
    if (fault) this.#notes.push(`${name} ${fault}`);
    const loser = fault ? runner : this.#chosen?.runner;
    if (!fault && runner) this.#chosen = { name, runner };
    await loser?.release();
  }

  passOver(device: string, why: string): void {
    this.#notes.push(`${NAMES[device] ?? device} ${why}`);
  }

  /** Lets go of the chosen device, and forgets the trial. */
  async returnToCpu(): Promise<void> {
    const chosen = this.#chosen;
    this.#chosen = undefined;
    this.#notes.length = 0;
    await chosen?.runner.release();
  }

  async release(): Promise<void> {
    await this.returnToCpu();
    await this.#cpu.release();
  }

  async #faultOf(
    runner: Runner<Input, Output>,
    trial: Trial<Input, Output>,
  ): Promise<string | undefined> {
    for (const input of trial.inputs) {
      const holder = await timed(this.#chosen?.runner ?? this.#cpu, input);
      const challenger = await timed(runner, input);
      if (!trial.agree(holder.output, challenger.output)) return 'gave other answers';
      const limit =
        input === trial.inputs.at(-1) ? holder.ms : holder.ms * HOPELESS.times + HOPELESS.ms;
      if (challenger.ms > limit) {
        return `was slower: ${Math.round(challenger.ms)} ms against ${Math.round(holder.ms)}`;
      }
    }
    return undefined;
  }
}
