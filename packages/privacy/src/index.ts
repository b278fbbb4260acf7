export { createGate } from './gate.ts';
export { createMasker } from './masker.ts';
export { testCard } from './test-card.ts';
export * from './look/index.ts';
export { redactedText } from './redacted-text.ts';
export { jsonOfSafe, replaceInSafe } from './safe-edits.ts';
export { OwnValueFinder } from './own-values.ts';
export { whereTheyDiffer } from './differences.ts';
