#!/bin/bash
# Fuzzes every operation of the OpenAPI document with Schemathesis (pip install schemathesis), on a platform of its own.
# Arguments go to `st run`, such as --seed 7 --max-examples 200. The platform's log is printed at the end.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
url=http://127.0.0.1:${PORT:-8471}
home=$(mktemp -d)
cd "$home"

# Any build that is due happens here, with the caller's environment.
"$root/rehearse" --help >/dev/null

# With no provider's key in its environment, it has no connection.
env -i PATH="$PATH" HOME="$HOME" ${JAVA_HOME:+JAVA_HOME="$JAVA_HOME"} REHEARSE_HOME="$home/home" \
    REHEARSE_ALLOWED_HOSTS=127.0.0.1 REHEARSE_JAVA_OPTS=-Xmx512m "$root/rehearse" up --port "${url##*:}" &
platform=$!
trap 'kill $platform; wait $platform || true; cat home/platform.log; rm -rf "$home"' EXIT
until curl -sf "$url/q/health/ready" >/dev/null; do
    kill -0 $platform
    sleep 1
done

api() { curl -sS --fail-with-body -H "Authorization: Bearer $(cat home/admin.key)" "$url/api/v1/$1" "${@:2}"; }
api suites --data-binary '{name: shop, rules: [{name: short, max_steps: 9}]}'
api threads --data-binary '{"id": "t", "messages": [{"role": "user", "content": "Hi"}]}'
batch=$(api 'imports?suite=shop' --data-binary "@$root/examples/refunds/recorded/runs.jsonl" | jq -r .batch)
run=$(api "reports/$batch/progress?wait=30s" >/dev/null && api "reports/$batch" | jq -r '.runs[0].id')

# Real names take it past the 404s.
cat >schemathesis.toml <<TOML
[parameters]
"path.suite" = "shop"
"path.batch" = "$batch"
"query.a" = "$batch"
"query.b" = "$batch"
"query.wait" = "1s"

[[operations]]
include-path-regex = "/runs/.id"
parameters = { "path.id" = "$run" }
TOML

# What stores an address is left out, so that no generated one is ever looked up or called.
st run "$url/q/openapi" --url "$url" --header "Authorization: Bearer $(cat home/admin.key)" \
    --exclude-name-regex '^POST /api/v1/(connections|destinations)|^DELETE /api/v1/(projects|suites)' \
    --checks not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance \
    --phases coverage,fuzzing --max-examples 20 --request-timeout 20 --continue-on-failure "$@"
