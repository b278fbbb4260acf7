// A checkbox that is only drawn: a small box with no input behind it, and perhaps a caption.
const CALLED_A_BOX = /check-?(box|mark)|tick-?box/i;
const SAYS_TICKED = /(^|[\s_-])(checked|selected|active|on)(\s|$)/;

const classesOf = (element: Element): string => element.getAttribute('class') ?? '';

function isBox(element: Element): boolean {
  if (!CALLED_A_BOX.test(classesOf(element)) || /[\p{L}\p{N}]/u.test(element.textContent))
    return false;
  const { width, height } = element.getBoundingClientRect();
  const hasOutline = parseFloat(getComputedStyle(element).borderTopWidth) > 0;
  return hasOutline && width >= 10 && width <= 28 && Math.abs(width - height) < 2;
}

/** A row that starts with a box does something else when it is clicked, so only a label stands for its box. */
function boxOf(element: Element): Element | undefined {
  if (element.childElementCount > 2) return undefined;
  const isLabel = element.localName === 'label' || CALLED_A_BOX.test(classesOf(element));
  if (!isLabel || element.querySelector('input,[role]')) return undefined;
  // The box may be the artwork of an input beside it, which has the state.
  if (element.parentElement?.querySelector(':scope > input') || element.closest('label')?.control)
    return undefined;
  return [element, ...element.children].find(isBox);
}

export function drawnCheckboxState(element: Element): 'checked' | 'unchecked' | undefined {
  const box = boxOf(element);
  if (!box) return undefined;
  if ([box, element].some((each) => SAYS_TICKED.test(classesOf(each)))) return 'checked';
  // Where only a mark that may not show could tell, no state is better than a wrong one.
  const isEmpty = !box.firstElementChild && !box.textContent.trim();
  return isEmpty &&
    ['::before', '::after'].every((pseudo) => getComputedStyle(box, pseudo).content === 'none')
    ? 'unchecked'
    : undefined;
}
