package dev.rehearse.simulation.sandbox.api;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.suite.MockApi;
import graphql.GraphqlErrorBuilder;
import graphql.TypeResolutionEnvironment;
import graphql.execution.DataFetcherResult;
import graphql.schema.DataFetcher;
import graphql.schema.DataFetchingEnvironment;
import graphql.schema.GraphQLInterfaceType;
import graphql.schema.GraphQLNamedOutputType;
import graphql.schema.GraphQLObjectType;
import graphql.schema.GraphQLScalarType;
import graphql.schema.GraphQLTypeUtil;
import graphql.schema.GraphQLUnionType;
import graphql.schema.TypeResolver;
import graphql.schema.idl.FieldWiringEnvironment;
import graphql.schema.idl.InterfaceWiringEnvironment;
import graphql.schema.idl.ScalarInfo;
import graphql.schema.idl.ScalarWiringEnvironment;
import graphql.schema.idl.UnionWiringEnvironment;
import graphql.schema.idl.WiringFactory;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives every field of any schema its value: from its resolver, or else from the state or its parent. */
final class GraphQlWiring implements WiringFactory {

    private final Map<String, MockApi.Handler> resolvers;
    private final Handlers handlers;
    private final RootFields rootFields;
    private final Breakage breakage;

    GraphQlWiring(Map<String, MockApi.Handler> resolvers, Handlers handlers, Database database, Breakage breakage) {
        this.resolvers = resolvers;
        this.handlers = handlers;
        this.rootFields = new RootFields(database, breakage);
        this.breakage = breakage;
    }

    @Override
    public DataFetcher<?> getDefaultDataFetcher(FieldWiringEnvironment field) {
        String name = field.getParentType().getName() + "."
                + field.getFieldDefinition().getName();
        return environment -> fetch(name, environment);
    }

    @Override
    public boolean providesScalar(ScalarWiringEnvironment scalar) {
        return !ScalarInfo.isGraphqlSpecifiedScalar(
                scalar.getScalarTypeDefinition().getName());
    }

    @Override
    public GraphQLScalarType getScalar(ScalarWiringEnvironment scalar) {
        return GraphQLScalarType.newScalar()
                .name(scalar.getScalarTypeDefinition().getName())
                .coercing(new AnyJson())
                .build();
    }

    @Override
    public boolean providesTypeResolver(InterfaceWiringEnvironment type) {
        return true;
    }

    @Override
    public boolean providesTypeResolver(UnionWiringEnvironment type) {
        return true;
    }

    @Override
    public TypeResolver getTypeResolver(InterfaceWiringEnvironment type) {
        return environment -> concreteType(type.getInterfaceTypeDefinition().getName(), environment);
    }

    @Override
    public TypeResolver getTypeResolver(UnionWiringEnvironment type) {
        return environment -> concreteType(type.getUnionTypeDefinition().getName(), environment);
    }

    private @Nullable Object fetch(String name, DataFetchingEnvironment field) {
        GraphQlExecution execution = requireNonNull(field.getGraphQlContext().get(GraphQlExecution.class));
        if (field.getExecutionStepInfo().getPath().getLevel() == 1) {
            execution.reached(field.getField().getName());
        }
        if (!execution.admits(field.getOperationDefinition().getOperation())) {
            return null;
        }
        try {
            JsonNode value = resolve(name, field);
            if (GraphQLTypeUtil.isLeaf(field.getFieldType())) {
                execution.answered(value);
            }
            return plain(value);
        } catch (RuntimeException e) {
            Refusal refusal = e instanceof Refusal refused ? refused : breakage.refusal(name + " failed: " + e);
            return DataFetcherResult.newResult()
                    .error(GraphqlErrorBuilder.newError(field)
                            .message("%s", refusal.reason())
                            .extensions(Map.of("status", refusal.status()))
                            .build())
                    .build();
        }
    }

    private JsonNode resolve(String name, DataFetchingEnvironment field) {
        // A mutation's answer may lead back to the query type, whose fields stay root fields there.
        boolean root = field.getSource() == null
                || field.getParentType().equals(field.getGraphQLSchema().getQueryType());
        JsonNode parent = field.getSource() instanceof JsonNode source ? source : Json.object();
        MockApi.Handler resolver = resolvers.get(name);
        if (resolver == null && !root) {
            return parent.path(field.getField().getName());
        }
        ObjectNode args = (ObjectNode) Json.tree(field.getArguments());
        if (resolver == null) {
            return rootFields.resolve(name, field, args);
        }
        return handlers.run(resolver, root ? args : args.set(MockApi.GraphQl.PARENT, parent))
                .orElse(NullNode.getInstance());
    }

    /** As the library wants it. An object stays as it is, to be the parent of its fields. */
    private static @Nullable Object plain(JsonNode value) {
        return switch (value.getNodeType()) {
            case OBJECT -> value;
            case ARRAY -> value.valueStream().map(GraphQlWiring::plain).toList();
            case NUMBER -> value.numberValue();
            case BOOLEAN -> value.booleanValue();
            case STRING -> value.textValue();
            case NULL, MISSING, BINARY, POJO -> null;
        };
    }

    private @Nullable GraphQLObjectType concreteType(String name, TypeResolutionEnvironment value) {
        List<? extends GraphQLNamedOutputType> possible =
                value.getSchema().getType(name) instanceof GraphQLUnionType union
                        ? union.getTypes()
                        : requireNonNullElse(
                                value.getSchema().getImplementations((GraphQLInterfaceType)
                                        requireNonNull(value.getSchema().getType(name))),
                                List.of());
        String named = value.getObject() instanceof JsonNode object
                ? object.path("__typename").asText()
                : "";
        for (GraphQLNamedOutputType type : possible) {
            if (type.getName().equals(named) || (named.isEmpty() && possible.size() == 1)) {
                return (GraphQLObjectType) type;
            }
        }
        breakage.report(
                "a value of the GraphQL type " + name + " needs a __typename that says which of its types it is");
        return null;
    }
}
