import { accessOf, hasName } from '#actions/github';
import type { GithubClient } from '#actions/github';
import type { IssueText } from '../reads.js';

/** Only GraphQL has the history of an issue's body. The `diff` of an edit is the whole body after it. */
const HISTORY = `query IssueHistory($owner: String!, $repo: String!, $number: Int!) {
  repository(owner: $owner, name: $repo) {
    issue(number: $number) {
      title body createdAt lastEditedAt author { login }
      userContentEdits(first: 100) { nodes { editedAt deletedAt diff editor { __typename login } } }
      timelineItems(last: 100, itemTypes: [LABELED_EVENT, RENAMED_TITLE_EVENT]) {
        nodes {
          ... on LabeledEvent { createdAt label { name } actor { __typename login } }
          ... on RenamedTitleEvent { previousTitle currentTitle actor { __typename login } }
        }
      }
    }
  }
}`;

/** `null` is an account that was deleted. */
type Actor = { __typename: string; login: string } | null;
type Labelling = { createdAt: string; label: { name: string }; actor: Actor };
type Renaming = { previousTitle: string; currentTitle: string; actor: Actor };

interface History extends IssueText {
  createdAt: string;
  lastEditedAt: string | null;
  author: { login: string } | null;
  userContentEdits: {
    nodes: { editedAt: string; deletedAt: string | null; diff: string | null; editor: Actor }[];
  } | null;
  timelineItems: { nodes: (Labelling | Renaming)[] };
}

type WriterTest = (actor: Actor) => Promise<boolean>;

/** An issue's text as it stood when the label was last put on, or as someone with write access has left it since. */
export async function issueText(
  client: GithubClient,
  { number, label }: { number: number; label: string },
): Promise<IssueText | { refusal: string }> {
  const { repository } = await client.octokit.graphql<{ repository: { issue: History } }>(HISTORY, {
    ...client.repo,
    number,
  });
  const { issue } = repository;
  const events = issue.timelineItems.nodes;
  const labelling = events.findLast(
    (each): each is Labelling => 'label' in each && hasName([label], each.label.name),
  );
  if (!labelling) return { refusal: 'GitHub does not show when it was labelled' };
  if (await isLabelledByTemplate(client, issue, labelling))
    return {
      refusal: `its label came from its author, ${issue.author?.login}, who has no triage or write access`,
    };

  const isWriter: WriterTest = async (actor) =>
    actor?.__typename === 'User' && (await accessOf(client, actor.login)).canWrite;
  const body = await trustedBody(issue, labelling, isWriter);
  if (body === undefined)
    return { refusal: 'it was edited after it was labelled, and GitHub no longer has the earlier text' };

  const renamings = events.slice(events.indexOf(labelling)).filter((each) => 'previousTitle' in each);
  let title = renamings[0]?.previousTitle ?? issue.title;
  for (const { actor, currentTitle } of renamings) if (await isWriter(actor)) title = currentTitle;
  return {
    title:
      title
        .replace(/\p{Cc}+/gu, ' ')
        .trim()
        .toWellFormed() || `Issue #${number}`,
    body: body.replaceAll('\0', '').replaceAll('\r\n', '\n').toWellFormed(),
  };
}

/** An issue template puts its labels on in the name of whoever fills it in. Nobody else can label without access. */
async function isLabelledByTemplate(
  client: GithubClient,
  { author }: History,
  { actor }: Labelling,
): Promise<boolean> {
  if (actor?.__typename !== 'User' || actor.login !== author?.login) return false;
  const { role, canWrite } = await accessOf(client, actor.login);
  return !canWrite && role !== 'triage';
}

async function trustedBody(
  issue: History,
  labelling: Labelling,
  isWriter: WriterTest,
): Promise<string | undefined> {
  if (issue.lastEditedAt === null || issue.lastEditedAt < labelling.createdAt) return issue.body;
  const edits = (issue.userContentEdits?.nodes ?? []).toSorted((a, b) =>
    b.editedAt.localeCompare(a.editedAt),
  );
  for (const edit of edits) {
    // Times are whole seconds, so an edit in the label's own second counts as later. The oldest entry is the first text.
    const isFirstText = edit === edits.at(-1) && edit.editedAt === issue.createdAt;
    if (edit.editedAt < labelling.createdAt || isFirstText || (await isWriter(edit.editor)))
      return edit.deletedAt === null ? (edit.diff ?? '') : undefined;
  }
  return undefined;
}
