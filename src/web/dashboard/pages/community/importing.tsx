import { type ReactNode, useState } from 'react';
import { sum } from '../../../../core/numbers.ts';
import { whole } from '../../../../core/text.ts';
import type { Sources } from '../../../../server/community/contract.ts';
import { ask, Card, Field, Form, Options, post, useStudy, type Values } from '../../kit.ts';

const FORMATS = {
  table: {
    name: 'A table of posts',
    hint: 'CSV, TSV, xlsx, JSON Lines or Parquet, with the columns id, thread, time and text, and perhaps author, parent, title and status.',
  },
  discourse: {
    name: 'Discourse',
    hint: 'Topics or pages of posts, saved as JSON. Choose as many as you like.',
  },
  reddit: { name: 'Reddit', hint: 'Pushshift or Arctic Shift dumps of one subreddit.' },
  convokit: { name: 'ConvoKit', hint: 'utterances.jsonl, with conversations.json for the titles.' },
};

function TableSettings(): ReactNode {
  return (
    <div className="fields">
      <Field label="Time zone" hint="For times that name none.">
        <select name="timezone">
          {[...new Set(['UTC', ...Intl.supportedValuesOf('timeZone')])].map((zone) => (
            <option key={zone}>{zone}</option>
          ))}
        </select>
      </Field>
      <Field label="Order of day and month" hint="For dates like 01/05/2024.">
        <select name="dates">
          <option value="">Work it out</option>
          <option value="day-first">Day first</option>
          <option value="month-first">Month first</option>
        </select>
      </Field>
    </div>
  );
}

export function ImportCard({ limits }: Pick<Sources, 'limits'>): ReactNode {
  const { api } = useStudy();
  const [format, setFormat] = useState<keyof typeof FORMATS>('table');
  const [progress, setProgress] = useState('');
  const most = `${limits.bytes / 1e6} MB, ${whole(limits.files)} files and ${whole(limits.posts)} posts`;

  async function send({ timezone, dates }: Values, form: HTMLFormElement): Promise<void> {
    const input = form.elements.namedItem('files') as HTMLInputElement;
    const files = Array.from(input.files ?? []);
    if (files.length > limits.files || sum(files.map(({ size }) => size)) > limits.bytes)
      throw new Error(`One import takes up to ${most}. Import these in parts.`);
    if (!isSecureContext) throw new Error('Importing needs HTTPS, as the files may hold private messages.');
    const path = `${api}/community/imports/${crypto.randomUUID()}`;
    for (const [index, file] of files.entries()) {
      setProgress(`Sending file ${index + 1} of ${files.length}…`);
      await ask('PUT', `${path}/${encodeURIComponent(file.name)}`, file);
    }
    await post(path, { format, timezone, dates: dates || undefined });
    input.value = '';
  }

  return (
    <Card
      title="Import from files"
      note={`Up to ${most} at a time. Importing a post again makes no second copy.`}
    >
      <Form
        submit="Import"
        onSubmit={(values, form) => send(values, form).finally(() => setProgress(''))}
        others={<span role="status">{progress}</span>}
      >
        <Field label="Format" hint={FORMATS[format].hint}>
          <select value={format} onChange={({ target }) => setFormat(target.value as typeof format)}>
            <Options of={Object.entries(FORMATS).map(([id, { name }]) => [id, name])} />
          </select>
        </Field>
        <Field label="Files">
          <input name="files" type="file" multiple required />
        </Field>
        {format === 'table' && <TableSettings />}
      </Form>
    </Card>
  );
}
