import { Graph, layout } from '@dagrejs/dagre';
import type { Edge, EdgeLabel, GraphLabel, NodeLabel } from '@dagrejs/dagre';
import { useMemo } from 'react';
import type { ReactNode } from 'react';
import type { PlanGraph } from '#tasks/api';
import { to } from '../parts/links.js';
import { Status, toneOf } from '../parts/status.js';
import { RowLink } from '../parts/table.js';
import './graph.css';

const NODE = { width: 240, height: 58 };
const COLUMN_GAP = 64;
const ARROW = 6;

type Layout = Graph<GraphLabel, NodeLabel, EdgeLabel>;
type Links = [subject: string, after: string[]][];

export function TaskGraph({
  items,
  pauses,
}: Pick<PlanGraph, 'items'> & { pauses: Map<string | undefined, string> }): ReactNode {
  // A change of status moves nothing, so it needs no new layout.
  const links = JSON.stringify(items.map(({ subject, after }) => [subject, after]));
  const graph = useMemo(() => laidOut(JSON.parse(links) as Links), [links]);
  const { width, height } = graph.graph();
  return (
    <div className="graph">
      <svg width={width} height={height} aria-hidden>
        <marker
          id="arrow"
          viewBox="0 0 8 8"
          refX={8}
          refY={4}
          markerWidth={ARROW}
          markerHeight={ARROW}
          orient="auto"
        >
          <path d="M0 0L8 4L0 8z" />
        </marker>
        {graph.edges().map((edge) => (
          <path key={`${edge.v} ${edge.w}`} d={pathOf(graph, edge)} markerEnd="url(#arrow)" />
        ))}
      </svg>
      <ol aria-label="Tasks">
        {items.map(({ subject, title, status: own, after }) => {
          const status = pauses.get(subject) ?? own;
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

function laidOut(links: Links): Layout {
  const graph: Layout = new Graph();
  graph.setGraph({ rankdir: 'LR', nodesep: 14, ranksep: COLUMN_GAP, marginx: 14, marginy: 14 });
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

/**
 * An arrow bends only between columns, so it passes behind no task. The layout gives an edge a point at each end, in
 * each gap, and in each column that it crosses.
 */
function pathOf(graph: Layout, edge: Edge): string {
  const crossings = (graph.edge(edge).points ?? []).slice(1, -1).filter((_, index) => index % 2 === 1);
  const stops = [graph.node(edge.v), ...crossings, graph.node(edge.w)];
  return stops
    .map(({ x = 0, y = 0 }, index) => {
      const [left, right] = [x - NODE.width / 2, x + NODE.width / 2];
      if (index === 0) return `M${right} ${y}`;
      const bend = left - COLUMN_GAP / 2;
      const curve = `C${bend} ${stops[index - 1]?.y} ${bend} ${y} ${left - ARROW} ${y}`;
      return `${curve}H${index === stops.length - 1 ? left : right}`;
    })
    .join('');
}
