/** How messages are put to an agent that is at work. */
export function unreadMessagesText(messages: { from?: string; content: string }[]): string {
  const quoted = messages.map(({ from = 'unknown', content }) => `A message from ${from}: ${content}`);
  return [...quoted, 'Act on that before you go on.'].join('\n\n');
}
