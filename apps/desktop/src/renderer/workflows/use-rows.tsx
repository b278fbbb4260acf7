import {
  messageOf,
  type CommandResult,
  type RowChoices,
  type WorkflowInput,
  type WorkflowListing,
} from '@chaperone/core';
import { useEffect, useState, type ReactNode } from 'react';
import { Notice } from '../components/feedback.tsx';
import { send } from '../state/client.ts';
import { EncodingField, RowsTable } from './rows-file.tsx';

type Preview = CommandResult<'workflow.previewRows'>;

export interface ChosenRows {
  rowsFile?: string | undefined;
  rowChoices?: RowChoices | undefined;
}

interface Rows {
  chosen: ChosenRows;
  setFile: (file: string | undefined) => void;
  preview: Preview | undefined;
  /** The inputs that no column fills. */
  unfilled: WorkflowInput[];
  /** Those of the values that are for such inputs. */
  givenOf: (values: Record<string, string>) => Record<string, string>;
  table: ReactNode;
}

/** A rows file in a dialog, with its preview and what the person changes in that. */
export function useRows({ id, inputs }: WorkflowListing, initial: ChosenRows = {}): Rows {
  const [chosen, setChosen] = useState(initial);
  const [answer, setAnswer] = useState<{ preview?: Preview; problem?: string }>({});
  const { rowsFile, rowChoices = {} } = chosen;
  useEffect(() => {
    if (!chosen.rowsFile) return undefined;
    let wanted = true;
    send('workflow.previewRows', { id, ...chosen, rowsFile: chosen.rowsFile }).then(
      (preview) => wanted && setAnswer({ preview }),
      (error: unknown) => wanted && setAnswer({ problem: messageOf(error) }),
    );
    return () => void (wanted = false);
  }, [id, chosen]);

  const { preview, problem } = answer;
  const change = (next: RowChoices): void => setChosen({ rowsFile, rowChoices: next });
  const mayBeMisread =
    rowChoices.encoding || preview?.notes.some((note) => note.includes('not Unicode'));
  const unfilled = inputs.filter(
    ({ name }) => !rowsFile || (preview && !(name in preview.columns)),
  );
  return {
    chosen,
    preview,
    unfilled,
    givenOf: (values) =>
      Object.fromEntries(
        Object.entries(values).filter(([name]) => unfilled.some((input) => input.name === name)),
      ),
    setFile(file) {
      setAnswer({});
      setChosen({ rowsFile: file });
    },
    table: (
      <>
        <Notice>{problem}</Notice>
        {preview && (
          <RowsTable preview={preview} inputs={inputs} choices={rowChoices} onChange={change} />
        )}
        {mayBeMisread && <EncodingField choices={rowChoices} onChange={change} />}
      </>
    ),
  };
}
