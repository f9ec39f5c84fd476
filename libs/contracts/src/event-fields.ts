/**
 * Templates, the editor's completions and docs/events.md go by these fields. test/event-fields.spec.ts checks them
 * against the types of the events.
 */

export interface EventGroup {
  title: string;
  types: Record<string, readonly [when: string, fields?: Record<string, string>]>;
  /** The fields that all of `types` share, each with its meaning. A field has no value where it does not apply. */
  fields: Record<string, string>;
}

const CHAIN = {
  chainId: "The chain's id",
  chain: 'The chain as it now stands: `title`, `status`, `review`, `dependsOn`, `metadata`',
  requestId: 'The request that the chain was made for',
  workflowId: 'The workflow that the chain belongs to',
  reason: 'What was given with the command',
} as const;

const WORK = {
  taskId: 'The task that it is about',
  chainId: "The chain that it is about, or that task's",
  workflowId: 'The workflow that it is about',
} as const;

const SESSION = { sessionId: "The session's id", role: 'Its role', ...WORK } as const;
const RUN = { runner: 'The runner that it runs on' } as const;
const RUN_START = { ...RUN, model: 'The model that it asks for' } as const;
const RESULT = {
  output: 'Its answer as `stdout`, and its `usage`',
  error: 'Why it did not succeed',
} as const;
const HOOK = { hookId: "The hook's id", hookName: 'Its name' } as const;

export const EVENT_GROUPS = [
  {
    title: 'Tasks',
    types: {
      'task:created': ['It was added. An imported task fires no hook.'],
      'task:ready': ['It left the backlog'],
      'task:started': ['Work on it began'],
      'task:submitted': ['It was handed in for review'],
      'task:approved': ['It passed review'],
      'task:rejected': ['A reviewer or the merge queue sent it back'],
      'task:blocked': [
        'It cannot go on without a person',
        { rejectionLimit: 'Set if too many rejections blocked it' },
      ],
      'task:unblocked': ['The block was lifted'],
      'task:reopened': ['It was done or cancelled, and is open again'],
      'task:edited': [
        'Its text, priority or dependencies changed, or a rewrite of its target gave it another commit',
      ],
      'task:cancelled': ['It was given up'],
      'task:retried': ['A person had it tried again'],
      'task:taken': ['A person took it, to work on it themselves'],
      'task:released': ['They gave it back to its agent'],
      'task:joined': ["Its commit is on its chain's branch, where it waits to land"],
      'task:landed': ['Its commit is on the target branch'],
      'task:completed': ['It is done'],
      'task:reverted': ['The target branch no longer holds its work'],
    },
    fields: {
      taskId: "The task's id, without its chain's",
      task: 'The task as it now stands: `title`, `body`, `status`, `priority`, `dependsOn`, `rejections`, `lastRejection`, `file`, `metadata`',
      previousStatus: 'For a blocked task, the status that `unblock` restores',
      commitHash: 'The submitted commit, and once it has landed, the commit that brought it',
      chainBranch: "On `task:joined`: the branch's `commit`, and whether it `isFailing` verify",
      sessionId: 'The session that made the move',
      ...CHAIN,
    },
  },
  {
    title: 'Chains',
    types: {
      'chain:created': ['It was added'],
      'chain:started': ['Its first task started'],
      'chain:completed': ['Its last task is done'],
      'chain:approved': ['It was approved as a whole'],
      'chain:rejected': ['It was rejected as a whole'],
    },
    fields: CHAIN,
  },
  {
    title: 'Workflows',
    types: {
      'workflow:started': [
        'It began',
        { variables: 'What it was given, which all its events also have by name' },
      ],
      'workflow:paused': ['It was paused'],
      'workflow:resumed': ['It was resumed'],
      'workflow:completed': ['It left its last stage'],
      'workflow:cancelled': ['It was cancelled or discarded', { discarded: 'Which of the two' }],
      'workflow:approval-requested': ['A gate waits for a person', { prompt: "The gate's question" }],
      'workflow:approved': ['A person passed that gate', { approvedBy: 'Who' }],
      'workflow:rejected': ['It was sent back', { to: 'The stage that it goes back to' }],
      'workflow:chain-attached': ['A chain joined it'],
      'workflow:stalled': ['It cannot go on without a person'],
      'stage:entered': ['It entered a stage'],
      'stage:exited': ['It left a stage'],
    },
    fields: {
      workflowId: "The workflow's id",
      template: "Its template's name",
      requestId: 'The request that it was started for',
      input: 'The text that it was started with',
      stageName: "The stage's name",
      stageIndex: "The stage's place, from 0",
      stageType: "The stage's `type`",
      chainId: 'Its latest chain',
      chainIds: 'All of its chains',
      reason: 'What was given with the command, or why it has stalled',
    },
  },
  {
    title: 'Sessions and questions',
    types: {
      'session:created': [
        'An agent was asked for',
        {
          prompt: 'What it is told',
          context: 'The values that it is given',
          retryOf: 'The session whose work it takes over',
        },
      ],
      'session:started': ['Its CLI began', RUN_START],
      'session:parked': [
        'It waits for its runner to work again',
        {
          ...RUN,
          cause: '`usage-limit`, `signed-out`, `no-credit`, `outage` or `checkout`',
          reason: 'That in words',
          until: 'When it is tried again',
        },
      ],
      'session:held': ['A budget stops it', { reason: 'The budget', until: 'Set if it goes on by itself' }],
      'session:released': ['A person lifted that'],
      'session:resumed': ['Its CLI began again', RUN_START],
      'session:completed': ['It ended well', RESULT],
      'session:failed': ['It failed', RESULT],
      'session:cancelled': ['It was stopped', RESULT],
      'session:abandoned': [
        'It ended without moving its task',
        {
          taskStatus: "That task's status",
          error: RESULT.error,
          next: '`retry` or `block`, if Hookline does either',
        },
      ],
      'question:asked': [
        'It asked a person',
        { questionId: "The question's id", text: 'The question', options: 'The answers that it offers' },
      ],
      'question:answered': [
        'It got its answer',
        { questionId: "The question's id", text: 'The question', answer: 'The answer' },
      ],
    },
    fields: SESSION,
  },
  {
    title: "Agents' own hooks",
    types: {
      'agent:session-started': ['An agent CLI opened a conversation'],
      'agent:prompted': ['It was given a prompt'],
      'agent:tool-requested': ['It is about to use a tool'],
      'agent:tool-finished': ['It has used one'],
      'agent:stopping': ['It is about to end its turn'],
      'agent:session-ended': ['It closed the conversation'],
    },
    fields: {
      agent: '`claude`, `codex`, `copilot` or `gemini`',
      agentSession: "The CLI's own id for the conversation",
      cwd: 'The folder that it works in',
      prompt: 'The prompt',
      tool: '`shell`, `edit`, `read`, `fetch`, `mcp` or `other`',
      toolName: "The CLI's own name for the tool",
      toolInput: "The tool's arguments",
      command: 'The whole command line',
      fileName: "The file's path in the workspace; a list if there are several",
      trimmed: 'Set if long input was cut',
      denied: 'Whether a guard refused it',
      reason: 'What that guard said',
      gaveUpAfter: 'Set if a stop passed only because it had been refused this often',
      ...SESSION,
      sessionId: "Hookline's session, if Hookline started the agent",
    },
  },
  {
    title: 'Attention',
    types: {
      'attention:raised': ['Something needs a person'],
      'attention:cleared': ['It no longer does', { dismissed: 'Set if a person dismissed it' }],
    },
    fields: {
      id: "The item's id",
      kind: 'Its kind, such as `question` or `blocked`',
      subject: 'What it is about',
      text: 'What happened',
      since: 'When',
      command: 'What to type',
      remedy: 'That command as data',
      dismissible: 'Set if it can be dismissed',
      ...WORK,
      sessionId: 'The session that it is about',
      executionId: 'The execution that it is about',
      questionId: 'The question that it is about',
      options: 'The answers that this question offers',
    },
  },
  {
    title: 'Messages',
    types: { 'message:posted': ['A message was put in an inbox'] },
    fields: {
      messageId: "The message's id",
      target: 'The inbox: a role, a session or `task:ID`',
      role: "The same, but a session's role for a session",
      content: 'Its text',
      metadata: 'The values that came with it',
      from: 'The person, role or hook that wrote it',
      meantFor: 'The work whose agent alone may take it, such as `workflow:WF-1`',
      sentFrom: 'Or else the workflow, chain and task that it came from',
      forAuthor: 'Set if it is to a task that was not in review, so that no reviewer may take it',
    },
  },
  {
    title: 'Schedules',
    types: {
      'schedule:due': ["A schedule's time has come"],
      'schedule:missed': ['It passed while Hookline was down, and `missed` is `skip`'],
    },
    fields: {
      scheduledAt: 'The time that was due',
      scheduledDate: "Its day, in the schedule's time zone",
      late: 'Set if it passed while Hookline was down',
      ...HOOK,
    },
  },
  {
    title: 'Specs',
    types: {
      'spec:status-changed': [
        "A spec's status line changed",
        { oldStatus: 'What it was', newStatus: 'What it is' },
      ],
      'spec:step-completed': ['One of its documents was written', { operation: 'The step, such as `plan`' }],
    },
    fields: {
      specId: "The name of the spec's folder",
      specPath: 'The path of its file',
      feature: "The feature's name",
      branch: 'The branch that is checked out',
      changeAuthor: 'Who made the change',
    },
  },
  {
    title: 'Files',
    types: {
      'file:created': ['A watched file appeared'],
      'file:changed': ['Its content changed'],
      'file:deleted': ['It went'],
    },
    fields: {
      fileName: 'Its path in the workspace',
      baseName: 'The last part of that path',
      branch: 'The branch that is checked out',
      operation: '`create`, `change` or `delete`',
    },
  },
  {
    title: 'git',
    types: {
      'git:committed': ['A commit was made'],
      'git:merged': ['A merge was made'],
      'git:checked-out': ['Another branch was checked out'],
      'git:pushed': ['A branch was pushed'],
    },
    fields: {
      operation: 'Such as `commit` or `push`',
      branch: 'The branch',
      commitHash: 'The commit',
      commitMessage: 'Its message',
      remote: 'Where it was pushed to',
      tag: 'The tag, in place of a branch',
      feature: "The feature in a spec's branch name",
    },
  },
  {
    title: 'Pull requests',
    types: { 'git:pull-request-created': ['A pull request was opened'] },
    fields: {
      prNumber: 'Its number',
      title: 'Its title',
      url: 'Its address',
      branch: 'Its branch',
      baseBranch: 'Its target',
      commitHash: 'Its commit',
      repository: '`owner/name`',
      operation: '`pull-request-created`',
    },
  },
  {
    title: 'Executions',
    types: {
      'execution:succeeded': ['A run of a hook ended well'],
      'execution:failed': ['One of its actions failed'],
      'execution:timed-out': ['One took too long'],
      'execution:interrupted': ['One lost its worker, and is not safe to repeat'],
      'execution:cancelled': ['It was stopped'],
      'execution:skipped': ['A limit kept it from running'],
    },
    fields: {
      executionId: "The execution's id",
      ...HOOK,
      eventId: 'The event that it ran for',
      eventType: "That event's type",
      error: 'Why it did not succeed',
    },
  },
  {
    title: 'Guards',
    types: {
      'hook:passed': ["A transition's guards let it happen"],
      'hook:refused': [
        'They refused it',
        {
          reason: 'Why',
          guards: 'Those that failed, each with `hookName`, `executionId`, `status`, `error` and `output`',
        },
      ],
    },
    fields: {
      'move.of': '`task` or `chain`',
      'move.subject': 'Which one',
      'move.verb': 'The transition, such as `submit`',
      sessionId: 'The session that asked for it',
      automatic: 'Set if Hookline itself asked',
    },
  },
  {
    title: 'Definitions',
    types: {
      'hook:defined': [
        'A hook was added or changed',
        { hook: 'The hook, with its `name` and `file`', version: 'Its version' },
      ],
      'hook:removed': ['It was removed', HOOK],
      'hook:disabled': ['It was switched off', HOOK],
      'hook:enabled': ['It was switched on', HOOK],
      'hook:configured': ['The configuration changed', { config: 'All of it' }],
      'hook:checked': [
        'The errors and warnings in the files changed',
        { diagnostics: 'Each with `severity`, `file`, `line` and `message`' },
      ],
      'hook:file-taken': [
        'A definition file went into force, or out of it',
        {
          path: 'The file',
          content: 'Its `text`, or an `error`; none if it was removed',
          by: '`start`, `save`, `target`, `landing` or `accept`',
        },
      ],
      'hook:files-seen': [
        'The definition files changed in the checkout or on the target',
        {
          checkout: 'By path, a `digest` of each file',
          target: 'Its `branch` and `commit`',
          differing: 'The files that the checkout does not have as they are in force',
          asked: 'Those of them that a person is asked about',
        },
      ],
      'hook:files-accepted': ['`hookline definitions accept` was run'],
      'hook:template-defined': ['A workflow template was added or changed', { template: 'The template' }],
      'hook:template-removed': ['It was removed', { name: 'Its name' }],
      'hook:work-paused': ['`hookline pause` was run'],
      'hook:work-resumed': ['`hookline resume` was run'],
    },
    fields: {},
  },
] as const satisfies EventGroup[];

export const EVENT_FIELDS: ReadonlyMap<string, string[]> = new Map(
  EVENT_GROUPS.flatMap(({ types, fields }: EventGroup) =>
    Object.entries(types).map(([type, [, own]]) => [type, Object.keys({ ...fields, ...own })]),
  ),
);
