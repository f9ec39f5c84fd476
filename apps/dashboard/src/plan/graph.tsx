import { Graph, layout } from '@dagrejs/dagre';
import type { EdgeLabel, GraphLabel, NodeLabel, Point } from '@dagrejs/dagre';
import { useMemo } from 'react';
import type { ReactNode } from 'react';
import type { PlanGraph } from '#contracts';
import { to } from '../parts/links.js';
import { Status, toneOf } from '../parts/status.js';
import { RowLink } from '../parts/table.js';
import './graph.css';

const NODE = { width: 196, height: 58 };

type Links = [subject: string, after: string[]][];

/** Tasks from left to right, with an arrow from each to those that follow it. */
export function TaskGraph({ items }: PlanGraph): ReactNode {
  // A change of status moves nothing, so it needs no new layout.
  const links = JSON.stringify(items.map(({ subject, after }) => [subject, after]));
  const graph = useMemo(() => laidOut(JSON.parse(links) as Links), [links]);
  const { width, height } = graph.graph();
  return (
    <div className="graph">
      <svg width={width} height={height} aria-hidden>
        <marker id="arrow" viewBox="0 0 8 8" refX={8} refY={4} markerWidth={6} markerHeight={6} orient="auto">
          <path d="M0 0L8 4L0 8z" />
        </marker>
        {graph.edges().map((edge) => (
          <path
            key={`${edge.v} ${edge.w}`}
            d={curveThrough(graph.edge(edge).points ?? [])}
            markerEnd="url(#arrow)"
          />
        ))}
      </svg>
      <ol aria-label="Tasks">
        {items.map(({ subject, title, status, after }) => {
          const { x = 0, y = 0 } = graph.node(nodeName(subject));
          return (
            <li
              key={subject}
              className={toneOf(status)}
              style={{ ...NODE, left: x - NODE.width / 2, top: y - NODE.height / 2 }}
              title={`${subject}: ${title}`}
            >
              <RowLink to={to.task(subject)}>
                <span className="clipped">{title}</span>
                <small>
                  <Status of={status} />
                  <span className="clipped muted">{subject}</span>
                </small>
                {after.length > 0 && <span className="unseen">after {after.join(', ')}</span>}
              </RowLink>
            </li>
          );
        })}
      </ol>
    </div>
  );
}

function laidOut(links: Links): Graph<GraphLabel, NodeLabel, EdgeLabel> {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ rankdir: 'LR', nodesep: 14, ranksep: 48, marginx: 14, marginy: 14 });
  for (const [subject] of links) graph.setNode(nodeName(subject), { ...NODE });
  for (const [subject, after] of links)
    for (const before of after) graph.setEdge(nodeName(before), nodeName(subject), {});
  layout(graph);
  return graph;
}

/** The library uses a node's name as a key of a plain object, where a task named `constructor` would clash. */
function nodeName(subject: string): string {
  return `task ${subject}`;
}

/** From the first point to the last, bending at those between. */
function curveThrough([first, ...rest]: Point[]): string {
  const parts = rest.map(({ x, y }, index) => {
    const next = rest[index + 1];
    return next ? `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}` : `L${x} ${y}`;
  });
  return `M${first?.x} ${first?.y}${parts.join('')}`;
}
