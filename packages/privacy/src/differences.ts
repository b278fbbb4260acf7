const WORDS_OF_CONTEXT = 6;

/**
 * Two versions of a text, without the start and the end that they share. The cuts fall at spaces, and
 * a placeholder holds none, so masked text stays as safe as it was.
 */
export function whereTheyDiffer<Text extends string>(was: Text, now: Text): [Text, Text] {
  const [before, after] = [was.split(/(?<=\s)(?=\S)/), now.split(/(?<=\s)(?=\S)/)];
  const isSame = (index: number): boolean => before.at(index)?.trim() === after.at(index)?.trim();
  const most = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < most && isSame(start)) start++;
  while (start + end < most && isSame(-1 - end)) end++;
  const [head, tail] = [Math.max(start - WORDS_OF_CONTEXT, 0), Math.max(end - WORDS_OF_CONTEXT, 0)];
  const cut = (words: string[]): Text =>
    `${head > 0 ? '…' : ''}${words.slice(head, words.length - tail).join('')}${tail > 0 ? '…' : ''}` as Text;
  return [cut(before), cut(after)];
}
