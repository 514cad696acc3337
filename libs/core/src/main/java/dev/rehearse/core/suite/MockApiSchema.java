package dev.rehearse.core.suite;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rehearse.core.input.BadInput;
import dev.rehearse.core.input.Field;
import dev.rehearse.core.text.Words;
import graphql.GraphQLError;
import graphql.GraphQLException;
import graphql.language.SourceLocation;
import graphql.schema.GraphQLFieldDefinition;
import graphql.schema.GraphQLObjectType;
import graphql.schema.GraphQLSchema;
import graphql.schema.idl.SchemaParser;
import graphql.schema.idl.UnExecutableSchemaGenerator;
import graphql.schema.idl.errors.SchemaProblem;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Checks a suite's GraphQL schema. No other class here uses the library, so only a suite with a schema loads it. */
final class MockApiSchema {

    private final GraphQLSchema schema;

    MockApiSchema(Field written, String text) {
        try {
            schema = UnExecutableSchemaGenerator.makeUnExecutableSchema(new SchemaParser().parse(text));
        } catch (SchemaProblem e) {
            GraphQLError first = e.getErrors().getFirst();
            List<SourceLocation> places = requireNonNullElse(first.getLocations(), List.of());
            throw refusal(written, places.isEmpty() ? 0 : places.getFirst().getLine(), first.getMessage());
        } catch (GraphQLException e) {
            throw refusal(written, 0, String.valueOf(e.getMessage()));
        }
    }

    /** The Type.field that a resolver's name stands for. */
    String resolvedField(String name, Field resolver) {
        List<String> roots = Stream.of(schema.getQueryType(), schema.getMutationType())
                .filter(Objects::nonNull)
                .map(GraphQLObjectType::getName)
                .toList();
        Map<String, GraphQLFieldDefinition> fields = new LinkedHashMap<>();
        for (var type : schema.getAllTypesAsList()) {
            if (type instanceof GraphQLObjectType object && !object.getName().startsWith("__")) {
                object.getFields().forEach(field -> fields.put(object.getName() + "." + field.getName(), field));
            }
        }
        List<String> meant = (name.contains(".")
                        ? Stream.of(name)
                        : roots.stream().map(root -> root + "." + name))
                .filter(fields::containsKey)
                .toList();
        if (meant.isEmpty()) {
            List<String> known = fields.keySet().stream()
                    .map(field -> !name.contains(".") && roots.contains(typeOf(field))
                            ? field.substring(field.indexOf('.') + 1)
                            : field)
                    .toList();
            throw resolver.at("the schema has no field '" + name + "' to resolve. " + Words.hint(name, known));
        }
        if (meant.size() > 1) {
            throw resolver.at(
                    "'" + name + "' is both a query and a mutation. Write " + String.join(" or ", meant) + ".");
        }
        String field = meant.getFirst();
        if (!roots.contains(typeOf(field))
                && requireNonNull(fields.get(field)).getArgument(MockApi.GraphQl.PARENT) != null) {
            throw resolver.at(field + " has an argument named parent, which is where its resolver gets the "
                    + typeOf(field) + ".");
        }
        return field;
    }

    private static String typeOf(String field) {
        return field.substring(0, field.indexOf('.'));
    }

    private static BadInput refusal(Field written, int line, String message) {
        String cause = message.replaceAll(" ?\\[@-?\\d+:-?\\d+]", "")
                .replaceAll("\\s+", " ")
                .strip();
        return written.value().isObject()
                ? new BadInput(written.get("file").text(), line, "this is not a valid GraphQL schema: " + cause)
                : written.problem(
                        "is not a valid GraphQL schema" + (line > 0 ? ", in its line " + line : "") + ": " + cause);
    }
}
