package dev.rehearse.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.calibration.LabelFile;
import dev.rehearse.core.formats.RunFiles;
import dev.rehearse.core.formats.Threads;
import dev.rehearse.core.input.BadInput;
import dev.rehearse.core.input.Document;
import dev.rehearse.core.input.Footprint;
import dev.rehearse.core.input.TextFiles;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.picture.Picture;
import dev.rehearse.core.run.Run;
import dev.rehearse.core.suite.Library;
import dev.rehearse.core.suite.Suite;
import dev.rehearse.core.suite.SuiteArchive;
import dev.rehearse.core.suite.SuiteBundle;
import dev.rehearse.core.suite.SuiteLoader;
import dev.rehearse.core.text.Words;
import dev.rehearse.testkit.Mutations;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever is done to a file, its reader gives a result or a {@link BadInput}. */
class ReadersFuzzTest {
    private static final Path SAMPLES = Shell.ROOT.resolve("system-tests/src/test/resources/fuzz");
    private static final Duration HUNG = Duration.ofSeconds(20);
    private static final String HELP_DESK = """
            Ticket ID;Author;Author Type;Body;Created At;Public
            A;Ann;End-User;"Two
            lines";31.01.2027 14:05;true
            A;Eve;Agent;Soon;31.01.2027 14:06;true
            """;

    private static final RunFiles.Sink STORING = new RunFiles.Sink() {
        @Override
        public void run(Run run) {
            Json.read(Json.bytes(run), Run.class).steps();
        }

        @Override
        public void broken(BadInput problem) {
            assertThat(problem).hasMessageContaining("runs");
        }
    };

    @ParameterizedTest
    @ValueSource(
            strings = {
                "examples/coupon-shop/suite.yaml",
                "examples/refunds/suite/suite.yaml",
                "examples/refunds-http/suite.yaml",
                "examples/refunds-mcp/suite.yaml",
                "system-tests/src/test/resources/fuzz/api.yaml"
            })
    void suites(String path) throws IOException {
        Path file = Shell.ROOT.resolve(path);
        Map<String, byte[]> files = SuiteBundle.collect(
                        file.startsWith(SAMPLES) ? Shell.ROOT.resolve("examples/coupon-shop/suite.yaml") : file)
                .files();
        Function<String, Consumer<byte[]>> named = name -> content -> {
            SuiteBundle bundle = new SuiteBundle(name, new TreeMap<>(files));
            bundle.files().put(name, content);
            bundle.references();
            Json.read(Json.bytes(new SuiteLoader(bundle, Library.NONE).validate()), Suite.class);
        };
        byte[] sample = Files.readAllBytes(file);
        JsonNode values = Document.parse("suite.yaml", sample).value();

        fuzzBytes(sample, named.apply("suite.yaml"), 50);
        fuzzValues(values, named.apply("suite.json"), 150);
    }

    @TestFactory
    Stream<DynamicTest> runFilesAndThreads() throws IOException {
        JsonNode formats = Document.parse("runs.yaml", Files.readAllBytes(SAMPLES.resolve("runs.yaml")))
                .value();
        return DynamicTest.stream(formats.propertyStream(), Map.Entry::getKey, format -> {
            assertThat(Threads.read("runs", Json.bytes(format.getValue()))).hasSize(1);
            fuzzValues(format.getValue(), ReadersFuzzTest::readRuns, 500);
            fuzzBytes(Json.bytes(format.getValue()), ReadersFuzzTest::readRuns, 200);
        });
    }

    @Test
    void helpDeskExports() throws IOException {
        fuzzBytes(HELP_DESK.getBytes(UTF_8), ReadersFuzzTest::readRuns, 500);

        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream gzip = new GZIPOutputStream(packed)) {
            gzip.write(HELP_DESK.getBytes(UTF_8));
        }
        fuzzBytes(packed.toByteArray(), ReadersFuzzTest::readRuns, 200);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "run,criterion,value\nr1,polite,true\n\"r2\",tone,4\n",
                "[{\"run\": \"r1\", \"criterion\": \"polite\", \"value\": true}]"
            })
    void labels(String sample) {
        fuzzBytes(sample.getBytes(UTF_8), content -> LabelFile.read("labels", content), 500);
    }

    @Test
    void archives() {
        byte[] sample = SuiteArchive.pack(SuiteBundle.collect(Shell.ROOT.resolve("examples/refunds/suite/suite.yaml")));
        fuzzBytes(
                sample,
                content -> {
                    Footprint.of(new ByteArrayInputStream(content), TextFiles.MAX_BYTES);
                    SuiteArchive.unpack("suite.yaml", content).references();
                },
                300);
    }

    @ParameterizedTest
    @ValueSource(strings = {"png", "jpeg"})
    void pictures(String format) throws IOException {
        ByteArrayOutputStream sample = new ByteArrayOutputStream();
        ImageIO.write(new BufferedImage(16, 16, BufferedImage.TYPE_INT_RGB), format, sample);
        fuzzBytes(sample.toByteArray(), content -> Picture.of(content).decode(), 300);
    }

    private static void readRuns(byte[] content) {
        Footprint.of(new ByteArrayInputStream(content), TextFiles.MAX_BYTES);
        RunFiles.read("runs", new ByteArrayInputStream(content), "", STORING);
        Threads.read("runs", content);
    }

    private static void fuzzBytes(byte[] sample, Consumer<byte[]> reader, int tries) {
        reader.accept(sample);
        fuzz(mutations -> mutations.ofBytes(sample), reader, tries);
    }

    private static void fuzzValues(JsonNode sample, Consumer<byte[]> reader, int tries) {
        fuzz(mutations -> Json.bytes(mutations.ofValues(sample)), reader, tries);
    }

    private static void fuzz(Function<Mutations, byte[]> damaged, Consumer<byte[]> reader, int tries) {
        Mutations mutations = new Mutations();
        Map<String, String> faults = new TreeMap<>();
        for (int left = Mutations.tries(tries); left > 0; left--) {
            byte[] content = damaged.apply(mutations);
            try {
                assertTimeoutPreemptively(HUNG, () -> reader.accept(content));
            } catch (BadInput refusal) {
                assertThat(refusal.getMessage()).isNotBlank();
            } catch (RuntimeException | StackOverflowError | AssertionError fault) {
                faults.computeIfAbsent(
                        fault.getClass().getSimpleName() + " at " + placeOf(fault),
                        first -> Words.shorten(String.valueOf(fault.getMessage()), 200) + " in " + saved(content));
            }
        }
        assertThat(faults).isEmpty();
    }

    private static String placeOf(Throwable fault) {
        return Stream.of(fault.getStackTrace())
                .filter(frame -> frame.getClassName().startsWith("dev.rehearse."))
                .limit(2)
                .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
                .toList()
                .toString();
    }

    private static Path saved(byte[] content) {
        try {
            return Files.write(Files.createTempFile("fuzz", null), content);
        } catch (IOException e) {
            throw new java.io.UncheckedIOException(e);
        }
    }
}
