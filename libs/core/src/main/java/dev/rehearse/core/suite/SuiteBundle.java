package dev.rehearse.core.suite;

import static dev.rehearse.core.shape.Key.required;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.input.BadInput;
import dev.rehearse.core.input.Document;
import dev.rehearse.core.input.Field;
import dev.rehearse.core.input.TextFiles;
import dev.rehearse.core.json.MergePatch;
import dev.rehearse.core.repository.Cloning;
import dev.rehearse.core.repository.Snapshot;
import dev.rehearse.core.shape.Keys;
import dev.rehearse.core.shape.Shape;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A suite's file and the files that it names, so that a server never reads a path.
 *
 * @param files by the paths that the suite writes; the suite itself is under {@code file}
 */
public record SuiteBundle(String file, SortedMap<String, byte[]> files) {
    private static final Keys FILE = new Keys(
            "text_file", required("file", Shape.Plain.TEXT, "The file that holds the text, relative to the suite."));
    static final Shape TEXT_OR_FILE = new Shape.Either(Shape.Plain.TEXT, FILE);

    /** Files that do not exist are left out, for the loader to report at the line that names them. */
    public static SuiteBundle collect(Path suite) {
        String name = String.valueOf(suite.getFileName());
        SuiteBundle alone = of(name, TextFiles.read(suite));
        SortedMap<String, byte[]> files = new TreeMap<>(alone.files);
        alone.references().stream()
                .filter(path -> Files.isRegularFile(suite.resolveSibling(path)))
                .forEach(path -> files.computeIfAbsent(path, absent -> TextFiles.read(suite.resolveSibling(path))));
        alone.repositories()
                .forEach(named -> files.computeIfAbsent(
                        Snapshot.entry(named.repo(), named.ref()),
                        absent -> Cloning.snapshot(suite, named.repo(), named.ref())));
        if (files.values().stream().mapToLong(content -> content.length).sum() > TextFiles.MAX_BYTES) {
            throw new BadInput(
                    name,
                    0,
                    "with its files it is larger than the limit of " + (TextFiles.MAX_BYTES >> 20)
                            + " MB. Gzip the data files.");
        }
        return new SuiteBundle(name, files);
    }

    public static SuiteBundle of(String file, byte[] content) {
        return new SuiteBundle(file, new TreeMap<>(Map.of(file, content)));
    }

    /** The paths that the suite and its profiles name. */
    public List<String> references() {
        JsonNode root = document().value();
        return Stream.concat(Stream.of(root), root.path("profiles").valueStream())
                .flatMap(SuiteBundle::referencesIn)
                .filter(JsonNode::isTextual)
                .map(JsonNode::asText)
                .filter(path -> path.indexOf('\0') < 0)
                .distinct()
                .toList();
    }

    /** Refuses a suite that could only give errors, because its repository could not be cloned. */
    public SuiteBundle whollyCloned() {
        files.forEach((name, content) -> Optional.of(content)
                .filter(any -> Snapshot.isEntry(name))
                .flatMap(Snapshot::of)
                .map(Snapshot::failure)
                .ifPresent(log -> {
                    throw document().root().get("sandbox").get("repo").problem("cannot be cloned. " + log);
                }));
        return this;
    }

    private record Repository(String repo, @Nullable String ref) {}

    /** A profile may name another repository, or another commit of the suite's. */
    private Stream<Repository> repositories() {
        JsonNode root = document().value();
        JsonNode own = root.path("sandbox");
        return Stream.concat(
                        Stream.of(own),
                        root.path("profiles")
                                .valueStream()
                                .filter(profile -> profile.has("sandbox"))
                                .map(profile -> MergePatch.apply(own, profile.get("sandbox"))))
                .filter(sandbox -> sandbox.path("repo").isTextual()
                        && !sandbox.get("repo").asText().matches(SandboxReader.WITH_LOGIN))
                .map(sandbox -> new Repository(
                        sandbox.get("repo").asText().strip(),
                        sandbox.hasNonNull("ref") ? sandbox.get("ref").asText().strip() : null));
    }

    public Document document() {
        byte[] content = files.get(file);
        if (content == null) {
            throw new BadInput("The upload holds no file named '" + file + "'.");
        }
        return LastSuite.parse(file, content);
    }

    /** The text of one of its files. */
    public String text(String path) {
        return TextFiles.text(path, TextFiles.gunzipped(path, requireNonNull(files.get(path))));
    }

    byte[] content(Field path) {
        byte[] content = files.get(path.text());
        if (content == null) {
            throw path.problem(
                    "names '" + path.text() + "', and there is no such file. Paths are relative to the suite.");
        }
        return content;
    }

    /** The text itself, or that of {@code {file: PATH}}. */
    String textOrFile(Field field) {
        if (!field.value().isObject()) {
            return field.text();
        }
        Field path = FILE.check(field).get("file");
        String text = TextFiles.text(path.text(), content(path)).replace("\r\n", "\n");
        if (text.isBlank()) {
            throw path.problem("names '" + path.text() + "', which is empty.");
        }
        return text;
    }

    private static Stream<JsonNode> referencesIn(JsonNode suite) {
        return Stream.of(
                        Stream.of(suite.at("/agent/prompt/file"), suite.at("/judge/prompt/file")),
                        items(suite.at("/agent/documents")),
                        items(suite.at("/agent/team")).map(member -> member.at("/prompt/file")),
                        MockApi.references(suite.at("/sandbox/api")),
                        items(suite.at("/customer/personas")).map(persona -> persona.at("/prompt/file")),
                        suite.path("state_from").valueStream(),
                        items(suite.path("cases"))
                                .flatMap(entry -> Stream.of(entry.path("threads"), entry.path("file"))))
                .flatMap(Function.identity());
    }

    private static Stream<JsonNode> items(JsonNode list) {
        return list.isArray() ? list.valueStream() : Stream.of(list);
    }
}
