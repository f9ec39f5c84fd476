const READS_CLOCK =
  "NewExpression[callee.name='Date'][arguments.length=0], MemberExpression[object.name='Date'][property.name='now']";

const noClock = {
  create: (context) => ({
    [READS_CLOCK]: (node) =>
      context.report({ node, message: 'Rules are pure: take the time as an argument.' }),
  }),
};

export default { meta: { name: 'hookline' }, rules: { 'no-clock': noClock } };
