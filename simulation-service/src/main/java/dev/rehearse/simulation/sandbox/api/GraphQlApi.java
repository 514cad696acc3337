package dev.rehearse.simulation.sandbox.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.text.Words;
import graphql.ExecutionInput;
import graphql.ExecutionResult;
import graphql.GraphQL;
import graphql.execution.ResultNodesInfo;
import graphql.schema.idl.RuntimeWiring;
import graphql.schema.idl.SchemaGenerator;
import graphql.schema.idl.SchemaParser;
import graphql.validation.QueryComplexityLimits;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Serves /graphql, by POST and GET. */
final class GraphQlApi {

    static final int MAX_DEPTH = 20;
    static final int MAX_FIELDS = 1000;
    static final int MAX_VALUES = 100_000;

    private final String schema;
    private final GraphQlWiring wiring;
    private @Nullable GraphQL engine;

    GraphQlApi(String schema, GraphQlWiring wiring) {
        this.schema = schema;
        this.wiring = wiring;
    }

    Reply serve(ApiRequest request) {
        GraphQlExecution execution = new GraphQlExecution(request);
        try {
            ExecutionInput input = input(request, execution);
            ExecutionResult result = engine().execute(input);
            execution.checkAllowed();
            ResultNodesInfo values = input.getGraphQLContext().get(ResultNodesInfo.RESULT_NODES_INFO);
            // Past its limit the library answers null, with no error.
            if (values != null && values.isMaxResultNodesExceeded()) {
                throw new Refusal(400, "The answer would hold more than " + Words.count(MAX_VALUES, "value") + ".");
            }
            return new Reply(200, Json.tree(result.toSpecification())).about(execution.rootFields());
        } catch (Refusal refusal) {
            ObjectNode body = Json.object();
            body.putArray("errors").addObject().put("message", refusal.reason());
            return new Reply(refusal.status(), body, refusal.reply().headers(), execution.rootFields());
        }
    }

    /** Built on first use, so that a sandbox is not kept waiting for it. */
    private synchronized GraphQL engine() {
        if (engine == null) {
            engine = GraphQL.newGraphQL(new SchemaGenerator()
                            .makeExecutableSchema(
                                    new SchemaParser().parse(schema),
                                    RuntimeWiring.newRuntimeWiring()
                                            .wiringFactory(wiring)
                                            .build()))
                    .build();
        }
        return engine;
    }

    private static ExecutionInput input(ApiRequest request, GraphQlExecution execution) {
        JsonNode asked = switch (request.method()) {
            case "POST" -> request.objectBody();
            case "GET" -> {
                ObjectNode query = request.queryAsJson();
                request.parameter("variables")
                        .ifPresent(text -> query.set("variables", ApiRequest.json("variables", text.getBytes(UTF_8))));
                yield query;
            }
            default -> throw Refusal.wrongMethod(request, List.of("GET", "POST"));
        };
        if (!asked.path("query").isTextual()) {
            throw new Refusal(400, "query must be the text of a GraphQL document.");
        }
        if (asked.hasNonNull("variables") && !asked.get("variables").isObject()) {
            throw new Refusal(400, "variables must be a JSON object.");
        }
        if (asked.hasNonNull("operationName") && !asked.get("operationName").isTextual()) {
            throw new Refusal(400, "operationName must be text.");
        }
        Map<String, Object> variables = new HashMap<>();
        asked.path("variables")
                .forEachEntry((name, value) -> variables.put(name, Json.MAPPER.convertValue(value, Object.class)));
        return ExecutionInput.newExecutionInput(asked.get("query").asText())
                .operationName(asked.path("operationName").textValue())
                .variables(variables)
                .locale(Locale.ENGLISH)
                .graphQLContext(Map.of(
                        GraphQlExecution.class, execution,
                        ResultNodesInfo.MAX_RESULT_NODES, MAX_VALUES,
                        QueryComplexityLimits.KEY,
                                QueryComplexityLimits.newLimits()
                                        .maxDepth(MAX_DEPTH)
                                        .maxFieldsCount(MAX_FIELDS)
                                        .build()))
                .build();
    }
}
