package dev.rehearse.simulation.sandbox.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.json.JsonTrees;
import dev.rehearse.core.text.Words;
import dev.rehearse.simulation.sandbox.door.Request;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A request with its path and query decoded.
 *
 * @param method GET also for HEAD
 */
record ApiRequest(String method, List<String> segments, Map<String, List<String>> query, byte[] content) {

    static final int MAX_BODY_MB = 1;
    static final int MAX_BODY_DEPTH = 32;
    static final int MAX_URI_LENGTH = 16_384;
    private static final Pattern BAD_ESCAPE = Pattern.compile("%(?!\\p{XDigit}{2})");

    static ApiRequest of(Request request) {
        if (request.uri().length() > MAX_URI_LENGTH) {
            throw new Refusal(414, "The address is longer than " + Words.count(MAX_URI_LENGTH, "character") + ".");
        }
        if (tooLarge(request.body())) {
            throw new Refusal(413, "The body is larger than " + MAX_BODY_MB + " MB.");
        }
        Map<String, List<String>> query = new LinkedHashMap<>();
        for (String pair :
                parts(request.uri().substring(request.path().length()).replaceFirst("^\\?", ""), "&")) {
            String[] sides = pair.split("=", 2);
            query.computeIfAbsent(decoded(sides[0]), name -> new ArrayList<>())
                    .add(sides.length == 1 ? "" : decoded(sides[1]));
        }
        return new ApiRequest(methodOf(request), segmentsOf(request), query, request.body());
    }

    static boolean tooLarge(byte[] body) {
        return body.length > MAX_BODY_MB << 20;
    }

    static String methodOf(Request request) {
        return request.method().equals("HEAD") ? "GET" : request.method();
    }

    static List<String> segmentsOf(Request request) {
        // Only in a query does + stand for a space.
        return parts(request.path(), "/").stream()
                .map(segment -> decoded(segment.replace("+", "%2B")))
                .toList();
    }

    static List<String> parts(String text, String separator) {
        return Stream.of(text.split(separator, -1))
                .filter(part -> !part.isEmpty())
                .toList();
    }

    private static String decoded(String text) {
        String decoded = BAD_ESCAPE.matcher(text).find() ? null : URLDecoder.decode(text, UTF_8);
        // The decoder puts the replacement character where the bytes are not UTF-8.
        if (decoded == null || decoded.indexOf(0xFFFD) >= 0) {
            throw new Refusal(400, "'" + Words.shorten(text, 80) + "' in the address is not percent-encoded UTF-8.");
        }
        return decoded;
    }

    /** A name that was given several times has a list. */
    ObjectNode queryAsJson() {
        ObjectNode json = Json.object();
        query.forEach((name, values) ->
                json.set(name, values.size() == 1 ? TextNode.valueOf(values.getFirst()) : Json.tree(values)));
        return json;
    }

    Optional<String> parameter(String name) {
        return Optional.ofNullable(query.get(name)).map(List::getLast);
    }

    JsonNode body() {
        return json("The body", content);
    }

    ObjectNode objectBody() {
        if (body() instanceof ObjectNode object) {
            return object;
        }
        throw new Refusal(400, "The body must be a JSON object.");
    }

    static JsonNode json(String what, byte[] content) {
        try (JsonParser parser = JsonTrees.FACTORY.createParser(content)) {
            JsonNode value = JsonTrees.next(parser);
            if (value == null || parser.nextToken() != null) {
                throw new Refusal(
                        400,
                        what + (value == null ? " is empty, and must be JSON." : " has more after its JSON value."));
            }
            Extent extent = Extent.of(value);
            if (extent.depth() > MAX_BODY_DEPTH) {
                throw new Refusal(400, what + " nests deeper than " + MAX_BODY_DEPTH + " levels.");
            }
            if (!extent.finite()) {
                throw new Refusal(400, what + " holds a number that is too large.");
            }
            return value;
        } catch (IOException e) {
            throw new Refusal(
                    400,
                    what + " is not valid JSON: "
                            + (e instanceof JsonProcessingException problem
                                    ? JsonTrees.reason(problem)
                                    : e.getMessage()));
        }
    }
}
