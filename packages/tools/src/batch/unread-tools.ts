import { parse, type AnyNode } from 'acorn';
import { ancestor } from 'acorn-walk';

/** The name is called, and the call, awaited or not, is a statement by itself. */
function isCalledForEffect(path: AnyNode[]): boolean {
  const [name, call, holder, outer] = path.toReversed();
  const statement = holder?.type === 'AwaitExpression' ? outer : holder;
  return (
    call?.type === 'CallExpression' &&
    call.callee === name &&
    statement?.type === 'ExpressionStatement'
  );
}

/** The functions whose results a batch's code never looks at. Their steps need not work out a report. */
export function unreadTools(code: string): Set<string> {
  const [unread, read] = [new Set<string>(), new Set<string>()];
  try {
    ancestor(parse(`(async () => {${code}\n})`, { ecmaVersion: 'latest' }), {
      Identifier: ({ name }, _, path) => (isCalledForEffect(path) ? unread : read).add(name),
    });
  } catch {
    // The sandbox says what is wrong with the code.
    return new Set();
  }
  return new Set([...unread].filter((name) => !read.has(name)));
}
