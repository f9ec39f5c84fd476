import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { UseQueryResult } from '@tanstack/react-query';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { areaOf, isJsonObject, MANUAL } from '#contracts';
import type { Variable } from '#hooks/api';
import { api } from '../../connection/api.js';
import { QueryResult, Empty, Panel } from '../../parts/page.js';
import { plain } from '../../parts/text.js';
import { TRIGGERS } from './typing.js';

export function useVariables(given: string[] = []): UseQueryResult<Variable[]> {
  const [triggers, setTriggers] = useState([MANUAL]);
  if (given.length > 0 && given.join() !== triggers.join()) setTriggers(given);
  return useQuery({
    queryKey: ['variables', triggers],
    queryFn: async () => {
      const all = (await Promise.all(triggers.map(api.hooks.variables))).flatMap(({ items }) => items);
      return [...new Map(all.map((variable) => [variable.name, variable])).values()];
    },
    placeholderData: keepPreviousData,
  });
}

export function Variables({
  query,
  onPick,
}: {
  query: UseQueryResult<Variable[]>;
  onPick: (name: string) => void;
}): ReactNode {
  return (
    <QueryResult query={query}>
      {(variables) => (
        <ul className="reference variables">
          {variables.map(({ name, example }) => (
            <li key={name}>
              <button
                className="quiet"
                title={`Insert {{${name}}}`}
                onClick={() => {
                  onPick(name);
                }}
              >
                <code>{name}</code>
                <span className="clipped push">
                  {example !== undefined && JSON.stringify(example).slice(0, 80)}
                </span>
              </button>
            </li>
          ))}
        </ul>
      )}
    </QueryResult>
  );
}

export function Triggers({ onPick }: { onPick: (type: string) => void }): ReactNode {
  return (
    <>
      <ul className="reference items triggers">
        {[...new Set(TRIGGERS.map(areaOf))].map((area) => (
          <li key={area}>
            {TRIGGERS.filter((type) => areaOf(type) === area).map((type) => (
              <button
                key={type}
                className="quiet"
                title={`Make ${type} the trigger`}
                onClick={() => {
                  onPick(type);
                }}
              >
                <code>{type}</code>
              </button>
            ))}
          </li>
        ))}
      </ul>
      <footer className="muted">Any event that you emit can be a trigger too.</footer>
    </>
  );
}

/** A server's tools are listed only on request, since listing them starts the server. */
export function Tools(): ReactNode {
  const tools = useQuery({
    queryKey: ['tools'],
    queryFn: api.agents.tools,
    enabled: false,
    gcTime: Infinity,
  });
  return (
    <Panel
      title="MCP tools"
      aside={
        <button aria-disabled={tools.isFetching} onClick={() => void tools.refetch({ cancelRefetch: false })}>
          List tools
        </button>
      }
    >
      {tools.isPending && !tools.isFetching ? (
        <Empty>Listing them starts the workspace's MCP servers.</Empty>
      ) : (
        <QueryResult query={tools}>
          {({ items }) =>
            items.length === 0 ? (
              <Empty>
                No MCP servers. Add one to .mcp.json, or under mcpServers in .hookline/config.yaml.
              </Empty>
            ) : (
              <ul className="items reference" tabIndex={0}>
                {items.flatMap(({ server, tools: own, error }) => [
                  error !== undefined && (
                    <li key={server}>
                      <code>{server}</code>
                      <p className="bad">{plain(error)}</p>
                    </li>
                  ),
                  ...own.map(({ name, description = '', inputSchema: { properties } }) => (
                    <li key={`${server}/${name}`}>
                      <code>
                        {server}/{name}({isJsonObject(properties) && Object.keys(properties).join(', ')})
                      </code>
                      <p className="muted">{plain(description)}</p>
                    </li>
                  )),
                ])}
              </ul>
            )
          }
        </QueryResult>
      )}
    </Panel>
  );
}
