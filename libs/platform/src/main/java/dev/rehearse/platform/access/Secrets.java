package dev.rehearse.platform.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rehearse.core.text.Hashes;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;

/** Makes and compares keys. They are long and random, so a plain hash is enough to store them by. */
public final class Secrets {
    private static final SecureRandom RANDOM = new SecureRandom();

    private Secrets() {}

    public static String newKey() {
        return "rh_" + HexFormat.of().formatHex(randomBytes(24));
    }

    public static String hash(String key) {
        return Hashes.sha256(key.strip().getBytes(UTF_8));
    }

    /** In constant time. */
    public static boolean same(String a, String b) {
        return MessageDigest.isEqual(a.getBytes(UTF_8), b.getBytes(UTF_8));
    }

    /** @throws IllegalStateException if the operator's secret is missing or short enough to guess */
    public static String strong(Optional<String> secret, String variable) {
        return secret.filter(value -> value.length() >= 32).orElseThrow(() -> weak(variable));
    }

    public static IllegalStateException weak(String variable) {
        return new IllegalStateException("Set " + variable + " to 32 or more random characters.");
    }

    static byte[] randomBytes(int count) {
        byte[] bytes = new byte[count];
        RANDOM.nextBytes(bytes);
        return bytes;
    }
}
