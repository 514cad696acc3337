package dev.rehearse.simulation.sandbox.api;

import com.fasterxml.jackson.databind.JsonNode;
import graphql.language.OperationDefinition;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one GraphQL request has done so far. Its fields are resolved on one thread. */
final class GraphQlExecution {

    static final int MAX_ANSWER_MB = 16;

    private final ApiRequest request;
    private final Set<String> rootFields = new LinkedHashSet<>();
    private long answered;
    private @Nullable Refusal refusal;

    GraphQlExecution(ApiRequest request) {
        this.request = request;
    }

    /** Whether a further field may be resolved. */
    boolean admits(OperationDefinition.Operation operation) {
        if (operation == OperationDefinition.Operation.SUBSCRIPTION) {
            refusal = new Refusal(400, "The mock API has no subscriptions. Poll a query or a queue.");
        } else if (operation == OperationDefinition.Operation.MUTATION
                && request.method().equals("GET")) {
            refusal = Refusal.wrongMethod(request, List.of("POST"));
        }
        return refusal == null;
    }

    void reached(String rootField) {
        rootFields.add(rootField);
    }

    void answered(JsonNode leaf) {
        answered += Extent.of(leaf).size();
        if (answered > MAX_ANSWER_MB << 20) {
            refusal = new Refusal(400, "The answer would be larger than " + MAX_ANSWER_MB + " MB.");
        }
    }

    void checkAllowed() {
        if (refusal != null) {
            throw refusal;
        }
    }

    @Nullable
    String rootFields() {
        return rootFields.isEmpty() ? null : String.join(",", rootFields);
    }
}
