import type { AttentionFact } from '#attention';
import type {
  AgentFact,
  DefinitionFact,
  Fact,
  HooklineEvent,
  OpenedPullRequest,
  ScheduleFact,
} from '#contracts';
import type { ExecutionFact } from '#engine';
import type { MessageFact, SessionFact } from '#sessions';
import type { BoardFact } from '#tasks';
import type { WorkflowFact } from '#workflows';

type Spec = { specId: string; specPath: string; feature: string; branch?: string; changeAuthor?: string };

type KnownFact =
  | BoardFact
  | WorkflowFact
  | SessionFact
  | MessageFact
  | AgentFact
  | AttentionFact
  | ExecutionFact
  | DefinitionFact
  | ScheduleFact
  | Fact<'spec:status-changed', Spec & { oldStatus?: string; newStatus: string }>
  | Fact<'spec:step-completed', Partial<Spec> & { operation: string }>
  | Fact<
      `file:${'created' | 'changed' | 'deleted'}`,
      { operation: string; fileName: string; baseName: string; branch?: string }
    >
  | Fact<
      `git:${'committed' | 'merged' | 'checked-out' | 'pushed'}`,
      {
        operation: string;
        commitHash: string;
        commitMessage?: string;
        branch?: string;
        remote?: string;
        tag?: string;
        feature?: string;
      }
    >
  | Fact<'git:pull-request-created', OpenedPullRequest & { operation: string }>;

type BuiltInData = { [Known in KnownFact as Known['type']]: Known['data'] };

/**
 * The `data` of each event type, as Hookline itself emits it. Add your own types with
 * `declare module 'hookline' { interface EventData { 'deploy:finished': { url: string } } }`.
 */
// oxlint-disable-next-line typescript/no-empty-object-type -- only an interface can be augmented
export interface EventData extends BuiltInData {}

type Named<Type> = Type extends keyof EventData ? HooklineEvent<Fact<Type, EventData[Type]>> : never;

/** What a type or a pattern such as `task:*` gives. */
export type EventOf<Pattern extends string> = Pattern extends keyof EventData
  ? Named<Pattern>
  : Pattern extends `${infer Area}:*`
    ? [Extract<keyof EventData, `${Area}:${string}`>] extends [never]
      ? HooklineEvent
      : Named<Extract<keyof EventData, `${Area}:${string}`>>
    : HooklineEvent;
