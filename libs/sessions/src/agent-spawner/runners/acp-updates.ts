import { isJsonObject, valueAt } from '#contracts';
import type { Json, JsonObject } from '#contracts';
import type { Usage } from '../usage.js';
import { callText, contentOf, listAt, numberAt, textAt } from './events.js';
import { endOfMessage } from './report.js';
import type { RunReport, TranscriptLine } from './report.js';

const COPILOT = 'Copilot';

export class AcpUpdates {
  private readonly calls = new Map<string, JsonObject>();
  private readonly denied = new Set<string>();

  private isRefusalLast = false;

  constructor(
    private readonly report: RunReport,
    private readonly agentName?: string,
  ) {}

  read(update: Json | undefined): TranscriptLine[] {
    if (!isJsonObject(update)) return [];
    switch (textAt(update, 'sessionUpdate') ?? '') {
      case 'agent_message_chunk':
        return this.readText(contentOf(update.content));
      case 'tool_call':
      case 'tool_call_update':
        return [...endOfMessage(this.report), ...this.readCall(update)];
      case 'usage_update':
        if (textAt(update, 'cost.currency') === 'USD')
          this.report.totals = { costUsd: numberAt(update, 'cost.amount') };
        return [];
      default:
        return [];
    }
  }

  callOf(id: string): JsonObject | undefined {
    return this.calls.get(id);
  }

  deny(call: JsonObject): TranscriptLine[] {
    const text = textOf(call);
    this.denied.add(textAt(call, 'toolCallId') ?? '');
    this.isRefusalLast = true;
    this.report.denials.push(text);
    return [...endOfMessage(this.report), { kind: 'denial', text }];
  }

  takeLastRefusal(): boolean {
    const was = this.isRefusalLast;
    this.isRefusalLast = false;
    return was;
  }

  count({ inputTokens, outputTokens }: Usage): void {
    const { requests } = this.report;
    // Copilot counts from the start of its process, and the others from the start of the prompt.
    requests.set(this.agentName === COPILOT ? 'all' : `${requests.size}`, { inputTokens, outputTokens });
  }

  private readText(text: string): TranscriptLine[] {
    const { report } = this;
    // Copilot sends its own notices as if its model had said them, and ends a turn that has failed as any other.
    if (this.agentName === COPILOT && /^(Info|Warning|Error): /.test(text)) {
      const isError = text.startsWith('Error');
      if (isError) report.error = text;
      return [...endOfMessage(report), { kind: isError ? 'error' : 'note', text }];
    }
    report.pieces.push(text);
    // An answer after an error means that the agent recovered from the error.
    [report.error, this.isRefusalLast] = [undefined, false];
    return [];
  }

  private readCall(update: JsonObject): TranscriptLine[] {
    const id = textAt(update, 'toolCallId') ?? '';
    const before = this.calls.get(id);
    const call = withUpdate(before, update);
    const isOver = call.status === 'completed' || call.status === 'failed';
    const isNews = !before || (!isOver && textOf(call) !== textOf(before));
    const lines: TranscriptLine[] = isNews ? [{ kind: 'tool', text: textOf(call) }] : [];
    this.calls.set(id, call);
    if (!isOver) return lines;
    this.calls.delete(id);
    if (this.denied.delete(id)) return lines;
    const blocks = listAt(call, 'content').map(
      (each) => textAt(each, 'path') ?? valueAt(each, 'content') ?? '',
    );
    const text = contentOf(blocks) || contentOf(call.rawOutput);
    return [...lines, { kind: call.status === 'failed' ? 'error' : 'result', text }];
  }
}

/** An update has only what has changed, and `null` or nothing for the rest. */
export function withUpdate(call: JsonObject | undefined, update: JsonObject): JsonObject {
  return {
    ...call,
    ...Object.fromEntries(Object.entries(update).filter(([, value]) => (value ?? null) !== null)),
  };
}

function textOf(call: JsonObject): string {
  const name = textAt(call, 'name') ?? textAt(call, 'title') ?? 'a tool';
  return call.rawInput === undefined ? (textAt(call, 'title') ?? name) : callText(name, call.rawInput);
}
