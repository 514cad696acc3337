# One small record of each format that a run file may have.
rehearse:
  id: r1
  case: late
  trial: 1
  started_at: 2027-01-01T10:00:00Z
  messages: [{role: user, content: Refund me}, {role: assistant, content: Done}]
  calls: [{tool: refund, args: {amount: 5}, result: {done: true}}]
  state: {orders: {A: {status: refunded}}}
  usage: {agent: {input: 9, output: 4}}
chat:
  model: small
  tools: [{type: function, function: {name: get, parameters: {type: object}}}]
  messages:
    - {role: user, content: [{type: text, text: Hi}], timestamp: 1800000000}
    - {role: assistant, tool_calls: [{id: a, type: function, function: {name: get, arguments: '{"n": 1}'}}]}
    - {role: tool, tool_call_id: a, content: "7", timestamp: "2027-01-15T08:00:05Z"}
  response:
    choices: [{message: {role: assistant, content: Seven}}]
    usage: {prompt_tokens: 9, completion_tokens: 4, prompt_tokens_details: {cached_tokens: 2}}
responses:
  instructions: Help.
  input:
    - {type: message, role: user, content: [{type: input_text, text: Hi}]}
    - {type: function_call, call_id: a, name: get, arguments: "{}"}
    - {type: function_call_output, call_id: a, output: "1"}
  output:
    - {type: mcp_call, id: m, name: drop, arguments: "{}", error: denied}
    - {type: message, role: assistant, content: [{type: output_text, text: Done}]}
anthropic:
  system: [{type: text, text: Help.}]
  usage: {input_tokens: 5, cache_read_input_tokens: 100, output_tokens: 3}
  messages:
    - {role: user, content: Hi}
    - {role: assistant, content: [{type: thinking, thinking: Hm}, {type: tool_use, id: a, name: get, input: {n: 1}}]}
    - {role: user, content: [{type: tool_result, tool_use_id: a, content: declined, is_error: true}]}
tau-bench:
  task_id: 3
  trial: 0
  reward: 1.0
  info: {task: {instruction: Cancel., actions: [{name: cancel, kwargs: {id: 1}}]}, user_cost: 0.01}
  traj: [{role: user, content: Cancel}, {role: assistant, content: Cancelled}]
tau2-bench:
  info: {agent_info: {llm: small}, environment_info: {policy: Help., tool_defs: {pay: {}}}}
  simulations:
    - id: s1
      task_id: 4
      trial: 1
      termination_reason: max_steps
      start_time: "2027-01-01T15:09:42.5"
      duration: 1.5
      agent_cost: 0.25
      reward_info: {reward: 0.0}
      messages:
        - {role: user, content: Pay, usage: {prompt_tokens: 2, completion_tokens: 1}}
        - {role: assistant, tool_calls: [{id: a, name: pay, arguments: {n: 1}}]}
        - {role: tool, id: a, requestor: assistant, content: declined, error: true}
atif:
  schema_version: ATIF-v1.6
  session_id: s
  agent: {name: coder, model_name: small}
  steps:
    - {source: user, message: Go, timestamp: "2027-01-04T00:00:01Z"}
    - source: agent
      timestamp: "2027-01-04T00:00:03Z"
      tool_calls: [{tool_call_id: a, function_name: ls, arguments: {}}]
      observation: {results: [{source_call_id: a, content: files}]}
      metrics: {prompt_tokens: 9, completion_tokens: 4}
  final_metrics: {total_prompt_tokens: 9, total_completion_tokens: 4, total_cost_usd: 0.5}
swe-agent:
  history:
    - {role: user, content: Fix it}
    - {role: assistant, action: open a, tool_calls: [{function: {name: open, arguments: '{"path": "a"}'}}]}
  trajectory: [{action: open a, observation: text, execution_time: 0.5}]
  info: {exit_status: submitted, model_stats: {tokens_sent: 9, tokens_received: 4, instance_cost: 2}}
otlp:
  resourceSpans:
    - resource: {attributes: [{key: service.name, value: {stringValue: shop}}]}
      scopeSpans:
        - spans:
            - traceId: 0123456789abcdef0123456789abcdef
              spanId: 0123456789abcdef
              name: chat
              startTimeUnixNano: "1800000000000000000"
              endTimeUnixNano: "1800000002000000000"
              attributes:
                - {key: gen_ai.operation.name, value: {stringValue: chat}}
                - {key: gen_ai.usage.input_tokens, value: {intValue: "9"}}
                - {key: gen_ai.input.messages, value: {stringValue: '[{"role": "user", "parts": [{"type": "text", "content": "Hi"}]}]'}}
                - {key: gen_ai.response.finish_reasons, value: {arrayValue: {values: [{stringValue: stop}]}}}
            - traceId: 0123456789abcdef0123456789abcdef
              spanId: 1123456789abcdef
              parentSpanId: 0123456789abcdef
              name: get
              startTimeUnixNano: "1800000000500000000"
              endTimeUnixNano: "1800000001000000000"
              status: {code: 2, message: failed}
              attributes:
                - {key: openinference.span.kind, value: {stringValue: TOOL}}
                - {key: tool.name, value: {stringValue: get}}
                - {key: input.value, value: {stringValue: '{"n": 1}'}}
            - traceId: 0123456789abcdef0123456789abcdef
              spanId: 2123456789abcdef
              parentSpanId: 0123456789abcdef
              name: answer
              startTimeUnixNano: "1800000001100000000"
              endTimeUnixNano: "1800000001900000000"
              attributes:
                - {key: openinference.span.kind, value: {stringValue: LLM}}
                - {key: llm.output_messages.0.message.role, value: {stringValue: assistant}}
                - {key: llm.output_messages.0.message.content, value: {stringValue: Sorry}}
                - {key: llm.token_count.prompt, value: {intValue: 9}}
                - {key: llm.cost.total, value: {doubleValue: 0.01}}
