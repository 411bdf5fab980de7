#!/bin/sh
# A scripted agent. It answers at once, or after AGENT_SLEEP seconds.
cat >/dev/null
[ -z "$AGENT_SLEEP" ] || [ "$HIVE_ROLE" = reflector ] || sleep "$AGENT_SLEEP"
case $HIVE_ROLE in
  planner) echo '{"summary": "Add the bound.", "steps": ["Edit src/clamp.js"]}' ;;
  executor) [ -z "$AGENT_PATCH" ] || { git apply "$AGENT_PATCH" && echo Done; exit; }
    echo "exports.clamp = (n) => Math.min(n, 10); // $$" >src/clamp.js && echo Done ;;
  builder) echo "$HIVE_TASK_TITLE" >"notes/$((${HIVE_TASK_TITLE#task } % 50)).txt" && echo Done ;;
  reflector) echo '{"lessons": []}' ;;
  *) echo '{"verdict": "pass", "score": 90}' ;;
esac
