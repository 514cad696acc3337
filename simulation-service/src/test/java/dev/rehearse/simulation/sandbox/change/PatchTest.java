package dev.rehearse.simulation.sandbox.change;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rehearse.core.run.ChangedFile;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class PatchTest {
    @Provide
    Arbitrary<List<String>> lines() {
        return Arbitraries.of(
                        "diff --git a/x b/x",
                        "@@ -1 +1 @@",
                        "++ b/x",
                        "new file mode 100644",
                        "é\r",
                        "GIT binary patch",
                        "")
                .list()
                .ofMinSize(1)
                .ofMaxSize(6);
    }

    @Property(seed = "1", tries = 200)
    void noContentIsTakenForAHeader(@ForAll("lines") List<String> lines) {
        String hunk = lines.stream().map(line -> "+" + line + "\n").collect(joining("", "@@ -0,0 +1 @@\n", ""));
        byte[] diff = ("diff --git a/a b/c b/a b/c\n--- a/a b/c\n+++ b/a b/c\n" + hunk
                        + "diff --git \"a/t\\tq\\\"\\\\a\\a\" \"b/t\\tq\\\"\\\\a\\a\"\ndeleted file mode 100644\n")
                .getBytes(UTF_8);

        Patch patch = Patch.of(diff);

        assertThat(patch.bytes()).isEqualTo(diff);
        assertThat(patch.paths()).containsExactly("a b/c", "t\tq\"\\a\007");
        assertThat(patch.files().getFirst().addedLines()).isEqualTo(lines);
        assertThat(patch.files())
                .extracting(ChangedFile::status)
                .containsExactly(ChangedFile.Status.MODIFIED, ChangedFile.Status.DELETED);
    }
}
