package dev.rehearse.simulation.sandbox.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import graphql.language.OperationDefinition;
import graphql.schema.DataFetchingEnvironment;
import graphql.schema.GraphQLFieldsContainer;
import graphql.schema.GraphQLScalarType;
import graphql.schema.GraphQLTypeUtil;
import java.util.Optional;
import java.util.stream.Stream;

/** Answers a GraphQL query that has no resolver from the collection of its name. It never guesses what an argument means. */
final class RootFields {

    private final Database database;
    private final Breakage breakage;

    RootFields(Database database, Breakage breakage) {
        this.database = database;
        this.breakage = breakage;
    }

    JsonNode resolve(String name, DataFetchingEnvironment field, ObjectNode args) {
        if (field.getSource() == null
                && field.getOperationDefinition().getOperation() == OperationDefinition.Operation.MUTATION) {
            throw needsResolver(name, "it is a mutation");
        }
        JsonNode state = database.state();
        String own = field.getField().getName();
        String key = Stream.of(own, own + "s", own + "es", own.replaceFirst("y$", "ies"))
                .filter(state::has)
                .findFirst()
                .orElseThrow(() -> needsResolver(name, "the state has no '" + own + "'"));
        boolean many = GraphQLTypeUtil.isList(GraphQLTypeUtil.unwrapNonNull(field.getFieldType()));
        Optional<Rows> rows = database.rows(state, key);
        args.removeNulls();
        if (rows.isEmpty()
                || (!many && field.getFieldDefinition().getArguments().isEmpty())) {
            if (!args.isEmpty() || state.get(key).isArray() || !key.equals(own)) {
                throw needsResolver(name, "nothing says which part of '" + key + "' it gives");
            }
            return state.get(key);
        }
        args.fieldNames().forEachRemaining(argument -> {
            if (!(many && isControl(argument, field)) && !isField(argument, field, rows.get())) {
                throw needsResolver(name, "its argument '" + argument + "' is no field of " + key);
            }
        });
        ArrayNode found = RowQuery.select(rows.get(), args).rows();
        if (many) {
            return found;
        }
        return args.isEmpty() ? NullNode.getInstance() : found.path(0);
    }

    /** An enum such as PRICE_DESC is the schema's own way to sort. */
    private static boolean isControl(String argument, DataFetchingEnvironment field) {
        return RowQuery.CONTROLS.contains(argument)
                && GraphQLTypeUtil.unwrapAll(
                                requireNonNull(field.getFieldDefinition().getArgument(argument))
                                        .getType())
                        instanceof GraphQLScalarType;
    }

    private static boolean isField(String argument, DataFetchingEnvironment field, Rows rows) {
        return argument.equals(Rows.ID)
                || (GraphQLTypeUtil.unwrapAll(field.getFieldType()) instanceof GraphQLFieldsContainer type
                        && type.getFieldDefinition(argument) != null)
                || rows.stored().valueStream().anyMatch(row -> row.has(argument));
    }

    private Refusal needsResolver(String name, String why) {
        return breakage.refusal("the GraphQL field " + name + " needs a resolver: " + why);
    }
}
