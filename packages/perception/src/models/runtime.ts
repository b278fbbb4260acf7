import { availableParallelism } from 'node:os';
import { hasCode, messageOf } from '@chaperone/core';
import type * as Runtime from 'onnxruntime-node';

const MOST_THREADS = 4;
// CoreML's older format has no operators for parts of a transformer.
const COREML_CREATE_MLPROGRAM = 0x010;

/** ONNX Runtime itself cannot run here, which no download of a model mends. */
export class RuntimeUnavailableError extends Error {}

export function whyRuntimeFails(
  error: unknown,
  { platform, arch } = process as Pick<NodeJS.Process, 'platform' | 'arch'>,
): string {
  if (platform === 'darwin' && arch === 'x64') return 'ONNX Runtime has no build for Intel Macs';
  if (platform === 'win32' && hasCode(error, 'ERR_DLOPEN_FAILED'))
    return 'ONNX Runtime did not load, and needs the Microsoft Visual C++ Redistributable';
  return `ONNX Runtime did not load: ${messageOf(error).split('\n', 1).join('')}`;
}

export function loadRuntime(): Promise<typeof Runtime> {
  // Read once, as the library loads. Without it ONNX Runtime reports to Microsoft.
  process.env.ORT_DISABLE_TELEMETRY = '1';
  return import('onnxruntime-node').catch((error: unknown) => {
    throw new RuntimeUnavailableError(whyRuntimeFails(error));
  });
}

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
