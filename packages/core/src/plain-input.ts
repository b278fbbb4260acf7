import type { z } from 'zod';
import { ChaperoneError } from './errors.ts';

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  int: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  array: 'a list',
};
const FORMAT_NAMES: Record<string, string> = {
  url: 'an address that starts with http:// or https://',
  date: 'a date, written as YYYY-MM-DD',
};

/** The rest of a sentence that starts with the field's name. A schema's own message comes first. */
function complaint(issue: z.core.$ZodRawIssue): string {
  const unit = issue.origin === 'string' ? ' characters' : issue.origin === 'array' ? ' items' : '';
  switch (issue.code) {
    case 'invalid_type':
      if (issue.input === undefined) return 'is missing.';
      return `must be ${TYPE_NAMES[issue.expected] ?? 'a set of named values'}.`;
    case 'too_small':
      if (unit && issue.minimum === 1) return 'must not be empty.';
      return `must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}${unit}.`;
    case 'too_big':
      return `must be ${issue.inclusive ? 'at most' : 'less than'} ${issue.maximum}${unit}.`;
    case 'invalid_value':
      return `must be ${issue.values.map(String).join(' or ')}.`;
    case 'invalid_format':
      return `must be ${FORMAT_NAMES[issue.format] ?? 'written in its usual form'}.`;
    case 'unrecognized_keys':
      return `has a name that is not known: ${issue.keys.join(', ')}.`;
    default:
      return 'is not valid.';
  }
}

/**
 * Parses what a person entered, or says in plain sentences what is wrong with it. `labels` gives
 * what a form calls each key. Any other field is named by its path.
 */
export function parsePlainly<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  labels: Record<string, string> = {},
): z.output<Schema> {
  const parsed = schema.safeParse(input, { error: complaint });
  if (parsed.success) return parsed.data;
  const sentences = parsed.error.issues.map(({ path, message }) => {
    const isWholeSentence = /^[A-Z]/.test(message);
    const field = labels[String(path.at(-1))] ?? (path.join('.') || 'It');
    return isWholeSentence ? message : `${field} ${message}`;
  });
  throw new ChaperoneError('bad-input', sentences.join('\n'));
}
