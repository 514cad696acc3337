package dev.rehearse.core.repository;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.json.Json;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One commit of a repository, or a folder of it. In a suite's bundle it is a line of JSON and then a git pack.
 *
 * @param tree the id of the folder that becomes the workspace
 * @param failure git's log, where it could not be cloned. The ids are then empty
 * @param gaps what the workspace will lack that its owner may expect in it
 */
public record Snapshot(String commit, String tree, @Nullable String failure, List<String> gaps) {
    private static final String PREFIX = "git:";
    private static final String ID = "\\p{XDigit}{40}";

    /** Its name in a bundle. */
    public static String entry(String repo, @Nullable String ref) {
        return PREFIX + repo + "#" + requireNonNullElse(ref, "HEAD");
    }

    public static boolean isEntry(String name) {
        return name.startsWith(PREFIX);
    }

    /** Nothing, where the bytes are not a snapshot. */
    public static Optional<Snapshot> of(byte[] packed) {
        JsonNode head = Json.parseOrText(new String(packed, 0, headLength(packed), UTF_8));
        Snapshot read = new Snapshot(
                head.path("commit").asText(),
                head.path("tree").asText(),
                head.path("failure").textValue(),
                head.path("gaps").valueStream().map(JsonNode::asText).toList());
        return Optional.of(read).filter(it -> it.failure != null || (it.commit.matches(ID) && it.tree.matches(ID)));
    }

    public static byte[] packOf(byte[] packed) {
        return Arrays.copyOfRange(packed, Math.min(headLength(packed) + 1, packed.length), packed.length);
    }

    byte[] with(byte[] pack) {
        byte[] head = (Json.text(this) + "\n").getBytes(UTF_8);
        return ByteBuffer.allocate(head.length + pack.length)
                .put(head)
                .put(pack)
                .array();
    }

    private static int headLength(byte[] packed) {
        return IntStream.range(0, packed.length)
                .filter(index -> packed[index] == '\n')
                .findFirst()
                .orElse(packed.length);
    }
}
