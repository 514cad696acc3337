package dev.rehearse.simulation.sandbox.api;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;

/** @param size about the bytes that the value takes as JSON */
record Extent(long size, int depth, boolean finite) {

    static Extent of(JsonNode value) {
        if (!value.isContainerNode()) {
            return new Extent(
                    value.asText().length() + 3L, 0, !value.isDouble() || Double.isFinite(value.doubleValue()));
        }
        long size = 2;
        int depth = 0;
        boolean finite = true;
        for (Map.Entry<String, JsonNode> member : value.properties()) {
            size += member.getKey().length() + 3L;
        }
        for (JsonNode child : value) {
            Extent inner = of(child);
            size += inner.size;
            depth = Math.max(depth, inner.depth);
            finite &= inner.finite;
        }
        return new Extent(size, depth + 1, finite);
    }
}
