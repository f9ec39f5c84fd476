// Prints each completed task. Stop it and start it again: it goes on where it was.
import { connect } from 'hookline';

const hookline = await connect();
// An outside program may emit this type too, with an id and no task.
const bill = ({ data }) => console.log(`bill for ${data.task?.title ?? data.taskId}`);
const listener = hookline.listen('billing', 'task:completed', bill, { from: 'beginning' });
process.once('SIGTERM', listener.close).once('SIGINT', listener.close);
