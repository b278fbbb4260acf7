// Real editors. `window.saved()` gives what each would save, and is the judge.
import { LinkNode } from '@lexical/link';
import { ListItemNode, ListNode, registerList } from '@lexical/list';
import { $generateHtmlFromNodes, $generateNodesFromDOM } from '@lexical/html';
import { HeadingNode, QuoteNode, registerRichText } from '@lexical/rich-text';
import { basicSetup, EditorView as CodeMirror } from 'codemirror';
import { $getRoot, createEditor } from 'lexical';
import { baseKeymap } from 'prosemirror-commands';
import { keymap } from 'prosemirror-keymap';
import { DOMParser as SchemaParser, DOMSerializer, Schema } from 'prosemirror-model';
import { schema as basic } from 'prosemirror-schema-basic';
import { addListNodes, splitListItem } from 'prosemirror-schema-list';
import { EditorState } from 'prosemirror-state';
import { EditorView } from 'prosemirror-view';
import 'prosemirror-view/style/prosemirror.css';
import { editor as monaco } from 'monaco-editor/editor/editor.api';
import Quill from 'quill';
import 'quill/dist/quill.core.css';

const root = document.getElementById('root');
const { content } = window;
const parsed = () => new DOMParser().parseFromString(content, 'text/html');

const editors = {
  textarea() {
    const field = root.appendChild(document.createElement('textarea'));
    field.value = content;
    return () => field.value;
  },
  codemirror() {
    const height = CodeMirror.theme({ '&': { height: '300px' } });
    const view = new CodeMirror({ doc: content, extensions: [basicSetup, height], parent: root });
    return () => view.state.doc.toString();
  },
  monaco() {
    root.style.height = '300px';
    const editor = monaco.create(root, { value: content });
    window.openFile = (text) => editor.setModel(monaco.createModel(text));
    return () => editor.getValue();
  },
  contenteditable() {
    Object.assign(root, { contentEditable: true, innerHTML: content });
    return () => root.innerHTML;
  },
  prosemirror() {
    const nodes = addListNodes(basic.spec.nodes, 'paragraph block*', 'block');
    const schema = new Schema({ nodes, marks: basic.spec.marks });
    const doc = SchemaParser.fromSchema(schema).parse(parsed().body);
    const state = EditorState.create({
      doc,
      plugins: [keymap({ Enter: splitListItem(schema.nodes.list_item) }), keymap(baseKeymap)],
    });
    const view = new EditorView(root, { state });
    return () => {
      const holder = document.createElement('div');
      holder.append(DOMSerializer.fromSchema(schema).serializeFragment(view.state.doc.content));
      return holder.innerHTML;
    };
  },
  quill() {
    const quill = new Quill(root);
    quill.setContents(quill.clipboard.convert({ html: content }));
    return () => quill.getSemanticHTML().replaceAll('&nbsp;', ' ');
  },
  lexical() {
    root.contentEditable = true;
    const editor = createEditor({
      nodes: [HeadingNode, QuoteNode, ListNode, ListItemNode, LinkNode],
    });
    editor.setRootElement(root);
    registerRichText(editor);
    registerList(editor);
    editor.update(() => $getRoot().append(...$generateNodesFromDOM(editor, parsed())));
    return () => editor.read(() => $generateHtmlFromNodes(editor));
  },
};

window.saved = editors[root.dataset.editor]();
