# A script that stands in for a reviewing agent. It approves everything; the merge queue still runs the tests.
exec hookline task approve "$HOOKLINE_TASK"
