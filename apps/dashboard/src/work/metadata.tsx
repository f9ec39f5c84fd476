import type { ReactNode } from 'react';
import type { TaskDetail } from '#attention/api';
import { Panel } from '../parts/page.js';
import { withoutEmpty, Fields } from '../parts/text.js';

export function MetadataAndHooks({ metadata, hooks }: Pick<TaskDetail, 'metadata' | 'hooks'>): ReactNode {
  return Object.entries({ Metadata: metadata, 'Its own hooks': hooks }).map(
    ([title, fields]) =>
      Object.keys(withoutEmpty(fields)).length > 0 && (
        <Panel key={title} title={title}>
          <div className="padded">
            <Fields of={fields} />
          </div>
        </Panel>
      ),
  );
}
