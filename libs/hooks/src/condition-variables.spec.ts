import { tmpdir } from 'node:os';
import { expect, it } from '@jest/globals';
import { Worktree } from '#checkouts/git';
import { branchOfChain } from '#contracts/branch-names';
import { Workspace } from '#workspace';
import { conditionVariables } from './condition-variables.js';

it.each(['login', 'v1..2', 'a.lock'])("gives %s the branches that a worker's templates have", (id) => {
  const branchOf = (subject: string) => new Worktree(new Workspace(tmpdir()), subject).branch;
  const chain = { id, metadata: {} };
  expect(conditionVariables({ data: { taskId: id } }).branch).toBe(branchOf(id));
  expect(conditionVariables({ data: { taskId: id, chainId: id, chain } })).toMatchObject({
    branch: branchOf(`${id}/${id}`),
    task: { branch: branchOf(`${id}/${id}`) },
    chain: { branch: branchOfChain(chain) },
  });
});

it('keeps a branch that the event or the chain names', () => {
  const data = { taskId: 'a', branch: 'main', chain: { id: 'c', metadata: { branch: 'release' } } };
  expect(conditionVariables({ data })).toMatchObject({ branch: 'main', chain: { branch: 'release' } });
});
