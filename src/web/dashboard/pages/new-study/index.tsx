import { type ReactNode, useState } from 'react';
import { protocolTemplate } from '../../../../trial/templates/index.ts';
import { hrefTo } from '../../data/address.ts';
import { Card, Field, Form, go, PageHeader, post, useViewer, type Values } from '../../kit.ts';
import { withValue } from '../protocol/yaml.ts';

const TEMPLATES = [
  {
    id: 'trial',
    name: 'A trial of support at risky moments',
    about:
      'A week of baseline, then 13 weeks in which chance decides whether a risky moment brings a message.',
  },
  {
    id: 'sensors',
    name: 'Phone movement around smoking',
    about:
      'People log cigarettes, lapses and cravings while their phone records motion. Nobody gets messages.',
  },
  {
    id: 'photos',
    name: 'Photos of daily surroundings',
    about:
      'People photograph where they are, and only features leave the phone. The first time, the server downloads an image model from huggingface.co.',
  },
];

function idFrom(title: string): string {
  const words =
    title
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? [];
  return words.slice(0, 4).join('-').slice(0, 40);
}

export default function NewStudyPage(): ReactNode {
  const { studies, isDemo } = useViewer();
  const [title, setTitle] = useState('');
  const [typedId, setId] = useState<string>();
  const id = typedId ?? idFrom(title);
  async function create({ template, simulated }: Values): Promise<void> {
    const changes = { id, title, simulated: isDemo || Boolean(simulated) };
    const text = Object.entries(changes).reduce(
      (own, [key, value]) => withValue(own, [key], value),
      protocolTemplate(template),
    );
    await post('/api/studies', { text });
    go(hrefTo('studies', id, 'protocol'));
  }
  return (
    <>
      <PageHeader
        title={studies.length === 0 ? 'Your first study' : 'New study'}
        lead="Start from a ready protocol. Next you make its contacts and consent your own, then invite staff and participants."
      />
      <Card>
        <Form submit="Create study" onSubmit={create}>
          <fieldset>
            <legend>Template</legend>
            <div className="fields">
              {TEMPLATES.map((template, index) => (
                <div key={template.id} className="choice">
                  <Field label={template.name} hint={template.about}>
                    <input type="radio" name="template" value={template.id} defaultChecked={index === 0} />
                  </Field>
                </div>
              ))}
            </div>
          </fieldset>
          <div className="fields">
            <Field label="Title" hint="Participants see it.">
              <input required value={title} onChange={({ target }) => setTitle(target.value)} />
            </Field>
            <Field label="Short id" hint="Small letters, digits and hyphens. It cannot change later.">
              <input
                required
                pattern="[a-z0-9][a-z0-9\-]{0,39}"
                value={id}
                onChange={({ target }) => setId(target.value)}
              />
            </Field>
          </div>
          <Field label="For practice only" hint="It is marked as simulated everywhere, for good.">
            <input type="checkbox" name="simulated" defaultChecked={isDemo} disabled={isDemo} />
          </Field>
        </Form>
      </Card>
    </>
  );
}
