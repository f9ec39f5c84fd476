import { isJsonObject, taskNamedIn } from '#contracts';
import type { JsonObject } from '#contracts';
import { variablesOf } from '#templates';
import { branchOfChain, branchOfTask } from '#contracts/branch-names';

export function conditionVariables(event: JsonObject): JsonObject {
  const variables = variablesOf(event);
  const { chain, task } = variables;
  if (isJsonObject(chain) && typeof chain.id === 'string' && isJsonObject(chain.metadata))
    variables.chain = { ...chain, branch: branchOfChain({ id: chain.id, metadata: chain.metadata }) };
  const subject = taskNamedIn(variables);
  if (subject === undefined) return variables;
  const branch = branchOfTask(subject);
  return {
    ...variables,
    branch: variables.branch ?? branch,
    task: { ...(isJsonObject(task) && task), branch },
  };
}
