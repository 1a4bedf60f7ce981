import { type ReactNode, useState } from 'react';
import { capitalise } from '../../../../core/text.ts';
import type { Recommendations } from '../../../../server/community/contract.ts';
import { Badge, Card, Empty, Field, Loaded, Options, useApi, useOrigin, useStudy } from '../../kit.ts';
import { queryOf, STAGES } from './words.ts';

interface RecommendedProps {
  title: string;
  reader: { name: string } | { stage: string };
  actions?: ReactNode;
}

export function RecommendedPosts({ title, reader, actions }: RecommendedProps): ReactNode {
  const query = useApi<Recommendations>(`${useStudy().api}/community/recommendations${queryOf(reader)}`);
  return (
    <Card
      title={title}
      note="A model’s guess. Nobody has checked these for safe advice, so read one before you pass it on."
      actions={actions}
    >
      <Loaded query={query}>
        {({ posts }) =>
          posts.length === 0 ? (
            <Empty title="Nothing to recommend yet">
              Posts are taken only from members who opted in and who seem to be staying off cigarettes.
            </Empty>
          ) : (
            <ul className="post-list">
              {posts.map(({ id, author, reason, excerpt }) => (
                <li key={id}>
                  <div className="row">
                    <Badge tone="good">{capitalise(reason)}</Badge>
                    <span className="soft">
                      By {author} (id {id})
                    </span>
                  </div>
                  <p>{excerpt}</p>
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
    </Card>
  );
}

export function RecommendationsTab(): ReactNode {
  const { api } = useStudy();
  const origin = useOrigin();
  const [stage, setStage] = useState('after-relapse');
  return (
    <>
      <RecommendedPosts
        title="Posts for a stage"
        reader={{ stage }}
        actions={
          <Field label="Stage">
            <select value={stage} onChange={({ target }) => setStage(target.value)}>
              <Options of={Object.entries(STAGES).map(([id, { name }]) => [id, name])} />
            </select>
          </Field>
        }
      />
      <Card title="For one member, or by API">
        <p>
          The page of a member who opted in has posts chosen for their stage and for what they wrote. A
          program gets the same with a coordinator’s token:
        </p>
        <pre>
          {[`stage=${stage}`, 'name=NAME&count=5']
            .map((query) => `GET ${origin}${api}/community/recommendations?${query}`)
            .join('\n')}
        </pre>
      </Card>
    </>
  );
}
