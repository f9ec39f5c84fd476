import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { CostShare, Report } from '#attention/api';
import { dollars } from '#contracts';
import { to } from '../parts/links.js';
import { Panel } from '../parts/page.js';

export function Costs({ cost, costs: { byDay, byRole, byTask } }: Report): ReactNode {
  return (
    cost > 0 && (
      <div className="columns three">
        <Shares title="Cost by day" shares={byDay.toReversed()} />
        <Shares title="Cost by role" shares={byRole} />
        <Shares title="Cost by task" shares={byTask} linkTo={to.task} />
      </div>
    )
  );
}

interface Props {
  title: string;
  shares: CostShare[];
  linkTo?: (name: string) => string;
}

function Shares({ title, shares, linkTo }: Props): ReactNode {
  const most = shares.reduce((top, { cost }) => Math.max(top, cost), Number.MIN_VALUE);
  return (
    <Panel title={title}>
      <ul className="shares padded" tabIndex={0} aria-label={title}>
        {shares.map(({ name, cost, costIsPartial }) => (
          <li key={name}>
            <span className="clipped">{linkTo ? <Link to={linkTo(name)}>{name}</Link> : name}</span>
            <span className="bar" style={{ width: `${(100 * cost) / most}%` }} />
            <span className="figure">
              {cost === 0 && costIsPartial ? 'not reported' : dollars(cost, costIsPartial)}
            </span>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
