import { type ComponentProps, type ReactNode, useEffect, useState } from 'react';
import { capitalise } from '../../../../core/text.ts';
import type { AuditPage } from '../../../../server/accounts/audit.node.ts';
import type { Member } from '../../../../server/accounts/team.node.ts';
import { hrefTo } from '../../data/address.ts';
import {
  Card,
  type Column,
  Empty,
  Field,
  formatDateTime,
  Loaded,
  OWN_ZONE,
  PageHeader,
  Pager,
  Table,
  useApi,
  useViewer,
  type Values,
} from '../../kit.ts';

const TYPING_MS = 250;

const COLUMNS: Column<AuditPage['entries'][number]>[] = [
  { header: 'When', cell: ({ time }) => <span className="nowrap">{formatDateTime(time)}</span> },
  { header: 'Who', cell: ({ actor }) => actor },
  { header: 'What', cell: ({ action }) => capitalise(action) },
  { header: 'Study', cell: ({ study }) => study },
  {
    header: 'Participant',
    cell: ({ study, participant }) =>
      study &&
      participant && (
        <a className="mono" href={hrefTo('studies', study, 'participants', participant)}>
          {participant}
        </a>
      ),
  },
];

function queryOf({ day, ...rest }: Values): string {
  const until = day && String(Date.parse(`${day}T24:00`));
  const given = Object.entries({ ...rest, until }).filter(([, value]) => value?.trim());
  return String(new URLSearchParams(given.map(([name, value]) => [name, value.trim()])));
}

export default function AuditLogPage(): ReactNode {
  const { studies } = useViewer();
  const staff = useApi<Member[]>('/api/staff').data ?? [];
  const [filters, setFilters] = useState<Values>({});
  /** `starts` is where each page after the first began. */
  const [{ search, starts }, setView] = useState({ search: '', starts: [] as string[] });
  useEffect(() => {
    const timer = setTimeout(
      () =>
        setView((view) =>
          view.search === queryOf(filters) ? view : { search: queryOf(filters), starts: [] },
        ),
      TYPING_MS,
    );
    return () => clearTimeout(timer);
  }, [filters]);
  const after = starts.at(-1);
  const query = useApi<AuditPage>(`/api/audit/page?${search}${after ? `&after=${after}` : ''}`, {
    keep: true,
  });
  const bind = (
    name: string,
  ): Pick<ComponentProps<'input'>, 'value'> & { onChange(event: { target: { value: string } }): void } => ({
    value: filters[name] ?? '',
    onChange: ({ target }) => setFilters({ ...filters, [name]: target.value }),
  });
  return (
    <>
      <PageHeader
        title="Audit log"
        lead={`Who viewed, exported, changed or erased what, newest first. Times are in ${OWN_ZONE}.`}
      />
      <Card>
        <div className="fields narrow">
          <Field label="Action contains">
            <input type="search" maxLength={200} {...bind('words')} />
          </Field>
          <Field label="Who">
            <input list="actors" {...bind('actor')} />
          </Field>
          <Field label="In study">
            <select {...bind('study')}>
              <option value="">Any</option>
              {studies.map(({ id }) => (
                <option key={id}>{id}</option>
              ))}
            </select>
          </Field>
          <Field label="Participant">
            <input {...bind('participant')} />
          </Field>
          <Field label="On or before">
            <input type="date" max="9999-12-31" {...bind('day')} />
          </Field>
        </div>
        <datalist id="actors">
          {[...staff.map(({ name }) => name), 'command line', 'participant'].map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
        <Loaded query={query}>
          {({ entries, next }) => (
            <>
              <Table
                label="Audit log"
                columns={COLUMNS}
                rows={entries}
                pageSize={entries.length}
                empty={
                  <Empty title={next ? 'Nothing matches so far' : 'Nothing matches'}>
                    {next ? 'Next looks further back.' : 'Names and ids must be whole.'}
                  </Empty>
                }
              />
              {(after || next) && (
                <Pager
                  previous={after ? () => setView({ search, starts: starts.slice(0, -1) }) : undefined}
                  next={
                    next && next !== after ? () => setView({ search, starts: [...starts, next] }) : undefined
                  }
                >
                  Page {starts.length + 1}
                </Pager>
              )}
            </>
          )}
        </Loaded>
      </Card>
    </>
  );
}
