import { data, receipt } from '#engine/api';
import type { RouteTable } from '#engine/api';

export const WEBHOOK_ROUTES = {
  'POST /v1/webhooks/github': {
    operation: 'Webhooks.github',
    summary: "Take a delivery from GitHub, which is signed with the webhook's secret",
    allow: 'signed',
    headers: ['x-hub-signature-256', 'x-github-event', 'x-github-delivery'],
    // The signature is of the exact bytes, so the handler parses them once it has checked it.
    uncheckedBody: data,
    status: 202,
    answer: receipt,
  },
} satisfies RouteTable;
