package dev.rehearse.platform.access;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Base64;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class SealerTest {
    private final Sealer sealer = new Sealer("a secret", "connections");

    @Test
    void opensOnlyWithTheSameKeyPurposeAndContext() {
        String sealed = sealer.seal("sk-123", "url");
        assertThat(sealer.open(sealed, "url")).contains("sk-123");
        assertThat(sealer.open(sealed, "another url")).isEmpty();
        assertThat(new Sealer("a secret", "sessions").open(sealed, "url")).isEmpty();
        assertThat(new Sealer("another secret", "connections").open(sealed, "url"))
                .isEmpty();
    }

    @Test
    void anOldKeyOpensButNeverSeals() {
        Sealer rotated = new Sealer("a new secret", List.of("an older secret", "a secret"), "connections");

        assertThat(rotated.inspect(sealer.seal("sk-123", "url"), "url")).contains(new Sealer.Opened("sk-123", true));
        assertThat(rotated.inspect(rotated.seal("sk-123", "url"), "url")).contains(new Sealer.Opened("sk-123", false));
        assertThat(sealer.open(rotated.seal("sk-123", "url"), "url")).isEmpty();
    }

    @Property(seed = "1", tries = 200)
    void anythingElseOpensToNothing(@ForAll byte[] bytes) {
        assertThat(sealer.open(Base64.getUrlEncoder().encodeToString(bytes), "url"))
                .isEmpty();
    }
}
