import { messageOf } from '#contracts';
import { digestOf } from '#contracts/branch-names';
import { GithubContract } from './github-contract.js';
import { GithubOperations, NOT_FOUND } from './github-operations.js';
import type { Input } from './github-operations.js';
import { GithubRepository } from './github-repository.js';
import { Receiver } from './receiver.js';
import type { Received, Reply } from './receiver.js';

export const GITHUB_TOKEN = 'token-of-the-fake';

/** GitHub cannot run here. This serves the one repository `acme/shop`, and holds both sides to GitHub's OpenAPI description. */
export class FakeGithub extends Receiver {
  readonly shop = new GithubRepository();
  readonly issues = this.shop.issues;
  /** What did not fit the description. */
  readonly violations: string[] = [];
  /** Each request that fitted it, with its answer's status. */
  readonly served: { operation: string; status: number; input: Input; time: number }[] = [];
  /** The next write takes effect, and is answered so. */
  spoilNextWrite?: Reply;
  /** Every request is answered so, and has no effect. */
  outage?: Reply;
  /** Each request whose address matches is answered so. */
  refusal?: Reply & { url: RegExp };
  /** Called when an operation has taken effect, before its answer is sent. */
  onServed?: (operation: string) => void;
  private contract!: GithubContract;
  private operations!: GithubOperations;

  override async start(): Promise<void> {
    this.contract = new GithubContract();
    await super.start();
    this.operations = new GithubOperations(this.shop, this.contract, this.url);
  }

  calls(operation: string): FakeGithub['served'] {
    return this.served.filter((each) => each.operation === operation);
  }

  protected override answer(request: Received): Reply {
    const { method, url, headers } = request;
    if (headers.authorization !== `token ${GITHUB_TOKEN}`)
      return { status: 401, body: { message: 'Bad credentials' } };
    const queued = this.outage ?? (this.refusal?.url.test(url) ? this.refusal : this.replies.shift());
    if (queued) return queued;
    try {
      const input = JSON.parse(request.body || '{}') as Input;
      if (url.startsWith('/logs/')) return this.operations.log(Number(url.slice('/logs/'.length)));
      if (url === '/graphql') return this.operations.graphql(input);
      return this.rest(request, input);
    } catch (error) {
      this.violations.push(`${method} ${url}: ${messageOf(error)}`);
      return { status: 400, body: { message: this.violations.at(-1) } };
    }
  }

  private rest({ method, url, headers }: Received, input: Input): Reply {
    const time = performance.now();
    const target = new URL(url, this.url);
    const { operation, params } = this.contract.route(method, target);
    const { operationId } = operation;
    this.contract.checkRequest(operation, target.searchParams, input);
    let reply =
      params.slice(0, 2).join('/') === 'acme/shop'
        ? this.operations.serve(operationId, params.slice(2), input, target)
        : NOT_FOUND;

    const etag =
      method === 'GET' && reply.status === 200 ? `"${digestOf(JSON.stringify(reply))}"` : undefined;
    if (etag !== undefined && headers['if-none-match'] === etag) reply = { status: 304 };
    else if (reply !== NOT_FOUND) this.contract.checkAnswer(operation, reply.status, reply.body);
    this.served.push({ operation: operationId, status: reply.status, input, time });
    this.onServed?.(operationId);
    const spoilt = method === 'GET' ? undefined : this.spoilNextWrite;
    if (spoilt) this.spoilNextWrite = undefined;
    return spoilt ?? { ...reply, headers: { ...reply.headers, ...(etag && { etag }) } };
  }
}
