/** The outermost `{…}` stretches of a text. The last is `open` if the text ends inside it. */
export function bracedStretches(text: string): { source: string; open: boolean }[] {
  const stretches = [];
  let depth = 0;
  let start = 0;
  let inString = false;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (inString) {
      if (character === '\\') at++;
      else if (character === '"') inString = false;
    } else if (character === '"') inString = depth > 0;
    else if (character === '{' && depth++ === 0) start = at;
    else if (character === '}' && depth > 0 && --depth === 0) {
      stretches.push({ source: text.slice(start, at + 1), open: false });
    }
  }
  if (depth > 0) stretches.push({ source: text.slice(start), open: true });
  return stretches;
}
