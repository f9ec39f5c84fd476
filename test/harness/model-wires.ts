/** What a model answers: text, or a call of a tool. `namespace` is for the Responses API, which groups MCP tools. */
export type Reply = ({ text: string } | { tool: string; input: object; namespace?: string }) & {
  /** In place of the usual count, on the Messages API. */
  inputTokens?: number;
};

/** One provider's way to write a reply: as one body, or as the events of a stream. */
export interface Wire {
  whole(reply: Reply, id: string, model: string): object;
  stream(reply: Reply, id: string, model: string): object[];
}

export const USAGE = { input_tokens: 10, output_tokens: 2 };

const callOf = (reply: Reply) =>
  'tool' in reply && { name: reply.tool, arguments: JSON.stringify(reply.input) };

const messages = {
  whole: (reply: Reply, id: string, model: string) => ({
    ...{ id, model, type: 'message', role: 'assistant' },
    usage: { ...USAGE, input_tokens: reply.inputTokens ?? USAGE.input_tokens },
    content: [
      'tool' in reply
        ? { type: 'tool_use', id, name: reply.tool, input: reply.input }
        : { type: 'text', text: reply.text },
    ],
    stop_reason: 'tool' in reply ? 'tool_use' : 'end_turn',
  }),
  stream(reply: Reply, id: string, model: string) {
    const { content, stop_reason, ...message } = this.whole(reply, id, model);
    const [empty, delta] =
      'tool' in reply
        ? [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(reply.input) }]
        : [{ text: '' }, { type: 'text_delta', text: reply.text }];
    return [
      { type: 'message_start', message: { ...message, content: [], stop_reason: null } },
      { type: 'content_block_start', index: 0, content_block: { ...content[0], ...empty } },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason }, usage: message.usage },
      { type: 'message_stop' },
    ];
  },
};

const responses = {
  whole: (reply: Reply, id: string, model: string) => ({
    ...{ id, model, created_at: 1, usage: { ...USAGE, total_tokens: 12 } },
    output: [
      'tool' in reply
        ? { type: 'function_call', id, call_id: id, namespace: reply.namespace, ...callOf(reply) }
        : {
            ...{ type: 'message', role: 'assistant', id },
            content: [{ type: 'output_text', text: reply.text, annotations: [] }],
          },
    ],
  }),
  stream(reply: Reply, id: string, model: string) {
    const response = this.whole(reply, id, model);
    return [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', output_index: 0, item: response.output[0] },
      { type: 'response.completed', response },
    ];
  },
};

const completions = {
  whole(reply: Reply, id: string, model: string) {
    const call = callOf(reply);
    const message = {
      role: 'assistant',
      content: 'text' in reply ? reply.text : '',
      tool_calls: call ? [{ index: 0, id, type: 'function', function: call }] : undefined,
    };
    return {
      ...{ id, model, choices: [{ index: 0, message, finish_reason: call ? 'tool_calls' : 'stop' }] },
      usage: { prompt_tokens: 10, completion_tokens: 2, total_tokens: 12 },
    };
  },
  stream(reply: Reply, id: string, model: string) {
    const { choices, ...rest } = this.whole(reply, id, model);
    return [{ ...rest, choices: choices.map(({ message, ...choice }) => ({ ...choice, delta: message })) }];
  },
};

const gemini = {
  whole(reply: Reply, id: string, model: string) {
    const part =
      'tool' in reply ? { functionCall: { name: reply.tool, args: reply.input } } : { text: reply.text };
    return {
      ...{ responseId: id, modelVersion: model },
      candidates: [{ index: 0, content: { role: 'model', parts: [part] }, finishReason: 'STOP' }],
      usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 2, totalTokenCount: 12 },
    };
  },
  stream(reply: Reply, id: string, model: string) {
    return [this.whole(reply, id, model)];
  },
};

/** By the last part of a request's path. */
export const WIRES: Record<string, Wire | undefined> = {
  ...{ messages, responses, completions },
  ...{ generateContent: gemini, streamGenerateContent: gemini },
};
