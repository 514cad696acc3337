package dev.rehearse.simulation.sandbox.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.rehearse.core.json.Json;
import graphql.GraphQLContext;
import graphql.execution.CoercedVariables;
import graphql.language.ArrayValue;
import graphql.language.BooleanValue;
import graphql.language.EnumValue;
import graphql.language.FloatValue;
import graphql.language.IntValue;
import graphql.language.ObjectValue;
import graphql.language.StringValue;
import graphql.language.Value;
import graphql.language.VariableReference;
import graphql.schema.Coercing;
import graphql.schema.CoercingParseLiteralException;
import java.util.Locale;
import java.util.Optional;

/** A schema's own scalars, such as DateTime and JSON, which pass through unchecked. */
final class AnyJson implements Coercing<Object, Object> {

    @Override
    public Object serialize(Object value, GraphQLContext context, Locale locale) {
        return value;
    }

    @Override
    public Object parseValue(Object value, GraphQLContext context, Locale locale) {
        return value;
    }

    @Override
    public Object parseLiteral(Value<?> literal, CoercedVariables variables, GraphQLContext context, Locale locale) {
        JsonNode value = json(literal, variables);
        Extent extent = Extent.of(value);
        if (!extent.finite() || extent.depth() > ApiRequest.MAX_BODY_DEPTH) {
            throw new CoercingParseLiteralException("it nests too deep, or holds a number that is too large");
        }
        return value;
    }

    private static JsonNode json(Value<?> literal, CoercedVariables variables) {
        return switch (literal) {
            case StringValue text -> TextNode.valueOf(text.getValue());
            case EnumValue word -> TextNode.valueOf(word.getName());
            case BooleanValue truth -> BooleanNode.valueOf(truth.isValue());
            case IntValue whole -> Json.parseOrText(whole.getValue().toString());
            case FloatValue number -> DoubleNode.valueOf(number.getValue().doubleValue());
            case VariableReference variable ->
                Optional.ofNullable(variables.get(variable.getName()))
                        .map(Json::tree)
                        .orElse(NullNode.getInstance());
            case ArrayValue list -> {
                ArrayNode items = Json.array();
                list.getValues().forEach(item -> items.add(json(item, variables)));
                yield items;
            }
            case ObjectValue object -> {
                ObjectNode members = Json.object();
                object.getObjectFields()
                        .forEach(member -> members.set(member.getName(), json(member.getValue(), variables)));
                yield members;
            }
            default -> NullNode.getInstance();
        };
    }
}
