import { availableParallelism } from 'node:os';
import { messageOf } from '@chaperone/core';
import type * as Runtime from 'onnxruntime-node';
import { lazy } from '../lazy.ts';

const MOST_THREADS = 4;
// CoreML's older format has no operators for parts of a transformer.
const COREML_CREATE_MLPROGRAM = 0x010;

type LoadedRuntime = Pick<typeof Runtime, 'InferenceSession' | 'Tensor'> & { isNative: boolean };

async function loadWebAssembly(): Promise<LoadedRuntime> {
  const { InferenceSession, Tensor, env } = await import('onnxruntime-web');
  // Its threads would be outside this process's ban on the network.
  env.wasm.numThreads = 1;
  return { InferenceSession, Tensor, isNative: false };
}

/** The native runtime has no build for Intel Macs, and on Windows it needs a library that may be missing. */
export const loadRuntime = lazy(async (): Promise<LoadedRuntime> => {
  // Read once, as the library loads. Without it ONNX Runtime reports to Microsoft.
  process.env.ORT_DISABLE_TELEMETRY = '1';
  // The Windows build ignores that, and Node cannot reach its other switch.
  if (process.platform === 'win32' && !process.env.CHAPERONE_DEVICE) return loadWebAssembly();
  try {
    const { InferenceSession, Tensor } = await import('onnxruntime-node');
    return { InferenceSession, Tensor, isNative: true };
  } catch (nativeError) {
    return loadWebAssembly().catch(() => {
      const [cause] = messageOf(nativeError).split('\n');
      throw new Error(`ONNX Runtime runs neither natively nor as WebAssembly: ${cause}`);
    });
  }
});

export function sessionOptions(
  device: string,
  session: Record<string, string> = {},
): Runtime.InferenceSession.SessionOptions {
  return {
    executionProviders: [
      device === 'coreml' ? { name: device, coreMlFlags: COREML_CREATE_MLPROGRAM } : device,
    ],
    intraOpNumThreads: Math.min(MOST_THREADS, availableParallelism()),
    enableMemPattern: false,
    logSeverityLevel: 4,
    // A spinning thread takes a core from Chrome, which is drawing the page at the same time.
    extra: { session: { ...session, intra_op: { allow_spinning: '0' } } },
  };
}
