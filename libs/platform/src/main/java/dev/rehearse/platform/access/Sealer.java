package dev.rehearse.platform.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rehearse.core.text.Hashes;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.ProviderException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Authenticated encryption (AES-256-GCM) under a key that is derived for one purpose. */
public final class Sealer {
    private static final int NONCE_BYTES = 12;

    record Opened(String text, boolean byOldKey) {}

    private final SecretKeySpec key;
    private final List<SecretKeySpec> oldKeys;

    public Sealer(String secret, String purpose) {
        this(secret, List.of(), purpose);
    }

    /** @param oldSecrets these only open */
    Sealer(String secret, List<String> oldSecrets, String purpose) {
        key = derive(secret, purpose);
        oldKeys = oldSecrets.stream().map(old -> derive(old, purpose)).toList();
    }

    /** @param context must be the same to open it */
    public String seal(String text, String context) {
        byte[] nonce = Secrets.randomBytes(NONCE_BYTES);
        try {
            byte[] sealed = cipher(key, Cipher.ENCRYPT_MODE, nonce, context).doFinal(text.getBytes(UTF_8));
            return Base64.getUrlEncoder()
                    .withoutPadding()
                    .encodeToString(ByteBuffer.allocate(NONCE_BYTES + sealed.length)
                            .put(nonce)
                            .put(sealed)
                            .array());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JVM has AES-GCM", e);
        }
    }

    public Optional<String> open(String sealed, String context) {
        return inspect(sealed, context).map(Opened::text);
    }

    Optional<Opened> inspect(String sealed, String context) {
        return openWith(key, sealed, context)
                .map(text -> new Opened(text, false))
                .or(() -> oldKeys.stream()
                        .flatMap(old -> openWith(old, sealed, context).stream())
                        .findFirst()
                        .map(text -> new Opened(text, true)));
    }

    private static Optional<String> openWith(SecretKeySpec key, String sealed, String context) {
        try {
            byte[] bytes = Base64.getUrlDecoder().decode(sealed);
            return Optional.of(new String(
                    cipher(key, Cipher.DECRYPT_MODE, bytes, context)
                            .doFinal(bytes, NONCE_BYTES, bytes.length - NONCE_BYTES),
                    UTF_8));
        } catch (GeneralSecurityException | IllegalArgumentException | ProviderException notOurs) {
            return Optional.empty();
        }
    }

    private static SecretKeySpec derive(String secret, String purpose) {
        return new SecretKeySpec(
                HexFormat.of().parseHex(Hashes.sha256((purpose + "\n" + secret).getBytes(UTF_8))), "AES");
    }

    private static Cipher cipher(SecretKeySpec key, int mode, byte[] nonce, String context)
            throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(mode, key, new GCMParameterSpec(128, nonce, 0, NONCE_BYTES));
        cipher.updateAAD(context.getBytes(UTF_8));
        return cipher;
    }
}
