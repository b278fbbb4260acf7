// Draws a note for the person in a blank tab. All of its words go in as text, never as markup.

export interface Note {
  title: string;
  text: string;
  /** What it asks for, if anything. */
  wants?: 'answer' | 'file' | 'files' | 'done';
}

const STYLE = `
  :root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
  body { max-width: 46rem; margin: 3rem auto; padding: 0 1.5rem }
  h1 { font-size: 1.25rem }
  p { white-space: pre-wrap; overflow-wrap: anywhere }
  small { display: block; margin-top: 2rem; opacity: 0.75 }
  form { display: flex; gap: 0.75rem; align-items: center }
  input, button { font: inherit; padding: 0.4rem 0.8rem }
  input { flex: 1 }`;

function add<Tag extends keyof HTMLElementTagNameMap>(
  parent: Element,
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
): HTMLElementTagNameMap[Tag] {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

/** Resolves with the person's words or files, once they have given them. */
export function show({ title, text, wants }: Note): Promise<string | File[]> {
  document.title = `Chaperone: ${title}`;
  add(document.head, 'style', { textContent: STYLE });
  add(document.body, 'h1', { textContent: title });
  add(document.body, 'p', { textContent: text });
  const form = wants && add(document.body, 'form');
  add(document.body, 'small', {
    textContent: `The model wrote this, and Chaperone put your real values in. No run can read this tab.${
      wants ? ' Close it to refuse.' : ''
    }`,
  });
  if (!form) return Promise.resolve('');
  const field =
    wants === 'done'
      ? undefined
      : add(form, 'input', {
          type: wants === 'answer' ? 'text' : 'file',
          multiple: wants === 'files',
          required: true,
          ariaLabel: wants === 'answer' ? 'Your answer' : 'The file',
        });
  add(form, 'button', { textContent: wants === 'done' ? 'Give the tab back' : 'Continue' });
  field?.focus();
  return new Promise((resolve) => {
    form.addEventListener('submit', (event) => {
      event.preventDefault();
      resolve(field?.files ? [...field.files] : (field?.value ?? ''));
    });
  });
}
