package dev.rehearse.simulation.sandbox.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.rehearse.core.json.Json;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;

/** Counts on from a collection's highest id, in its style: 8 after 7, and A-010 after A-009. */
final class NewIds {

    private static final Comparator<JsonNode> BY_NUMBER = Comparator.comparing(id -> number(id.asText()));

    /** So that the id of a deleted row is not given to another. */
    private final Map<String, JsonNode> highestSeen = new ConcurrentHashMap<>();

    void remember(String collection, Rows rows) {
        rows.ids().max(BY_NUMBER).ifPresent(id -> highestSeen.merge(collection, id, BinaryOperator.maxBy(BY_NUMBER)));
    }

    JsonNode next(String collection, Rows rows) {
        remember(collection, rows);
        JsonNode highest = highestSeen.getOrDefault(collection, IntNode.valueOf(0));
        String id = highest.asText();
        String digits = digits(id);
        String counted = number(id).add(BigInteger.ONE).toString();
        String prefix = digits.isEmpty() ? "" : id.substring(0, id.length() - digits.length());
        String next = prefix + "0".repeat(Math.max(0, digits.length() - counted.length())) + counted;
        return highest.isNumber() ? Json.parseOrText(next) : TextNode.valueOf(next);
    }

    private static BigInteger number(String id) {
        return new BigInteger("0" + digits(id));
    }

    private static String digits(String id) {
        int start = id.length();
        while (start > 0 && id.charAt(start - 1) >= '0' && id.charAt(start - 1) <= '9') {
            start--;
        }
        return id.substring(start);
    }
}
