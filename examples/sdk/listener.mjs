// Prints each completed task. Stop it and start it again: it goes on where it was.
import { connect } from 'hookline';

const hookline = await connect();
const listener = hookline.listen(
  'billing',
  'task:completed',
  // An outside program may emit this type too, with an id and no task.
  ({ data }) => console.log(`bill for ${data.task?.title ?? data.taskId}`),
  {
    from: 'beginning',
  },
);
process.once('SIGTERM', listener.close).once('SIGINT', listener.close);
